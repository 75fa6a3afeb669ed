// The end of a substep. Each thread adds the magnets' pull and gravity to what `forces.wesl` found
// for one slot's particle, and moves it among the colliders and drains.

import package::gpu::workgroups::WORKGROUP;
import package::particles::slot::Slot;
import package::particles::units::{MAX_POSITION, MAX_SPEED, STEP};
import package::solids::shape::{PackedShape, shape_distance};
import package::support::noise::hash;
import package::support::vector::limited;
import super::collider::{colliders, way_back_in};
import super::contacts::{clinging, unblocked};
import super::magnets::magnetism_at;

struct StepParams {
    gravity: vec3f,
    damping: f32,
    slot_count: u32,
    magnetism: f32,
    magnet_count: u32,
    first_collider: u32,
    collider_count: u32,
    drain_count: u32,
    // Neighbours push a particle to at most this: MAX_SPEED, except for a while after a skip.
    pushing_speed: f32,
}

var<uniform> params: StepParams;
var<storage, read> forces: array<vec4f>;
var<storage, read_write> slots: array<Slot>;
var<storage, read> drains: array<PackedShape>;

// The share of the way that a particle's moment goes toward the field's in a substep. Spikes then
// grow when a magnet is switched on, where they would otherwise burst. Tuned.
const RELAXATION: f32 = 0.025;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let step = params;
    if thread.x >= step.slot_count || slots[thread.x].is_taken == 0u {
        return;
    }
    let own = slots[thread.x];
    let force = forces[thread.x];
    var position = own.position;
    let magnetism = magnetism_at(position, step.magnet_count, step.magnetism);
    let acceleration = force.xyz + magnetism.pull + step.gravity;
    var velocity = step.damping * (own.velocity + STEP * acceleration);
    // No force can part particles in the very same place, so each gets a kick of its own.
    let shares_its_place = force.w > 1.5;
    if shares_its_place {
        velocity += unpack4x8snorm(hash(thread.x)).xyz;
    }

    let end = step.first_collider + step.collider_count;
    for (var index = step.first_collider; index < end; index++) {
        velocity = clinging(colliders[index], position, velocity);
    }
    let unpushed_speed = length(own.velocity + STEP * (magnetism.pull + step.gravity));
    velocity = limited(velocity, clamp(unpushed_speed, step.pushing_speed, MAX_SPEED));
    // Twice, for the corners where colliders meet.
    for (var turn = 0u; turn < 2u * step.collider_count; turn++) {
        let index = step.first_collider + turn % step.collider_count;
        velocity = unblocked(colliders[index], position, velocity);
    }
    position += STEP * velocity;
    for (var index = step.first_collider; index < end; index++) {
        let way = way_back_in(colliders[index], position);
        position += way;
        velocity += limited(way / STEP, length(velocity));
    }

    var is_drained = false;
    for (var index = 0u; index < step.drain_count; index++) {
        is_drained |= shape_distance(drains[index], position) < 0.0;
    }
    slots[thread.x].position = clamp(position, vec3f(-MAX_POSITION), vec3f(MAX_POSITION));
    slots[thread.x].is_taken = u32(!is_drained);
    slots[thread.x].velocity = velocity;
    slots[thread.x].moment = mix(own.moment, magnetism.moment, RELAXATION);
}
