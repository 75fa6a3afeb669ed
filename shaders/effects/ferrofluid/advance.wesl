// The end of a substep. Each thread adds the magnets' pull and gravity to what `forces.wesl` found
// for one slot's particle, and moves it among the colliders and drains.

import package::gpu::workgroups::WORKGROUP;
import package::particles::colliders::barrier::moved_among_colliders;
import package::particles::colliders::collider::Surroundings;
import package::particles::colliders::touches::find_touches;
import package::particles::slot::{FREE, SPAWNED, Slot, at_wall_of, settled_state};
import package::particles::units::{MAX_POSITION, MAX_SPEED, STEP};
import package::solids::shape::{PackedShape, is_inside};
import package::support::noise::hash;
import package::support::vector::{limited, normalize_or_zero};
import super::contacts::{clinging, rooting, wetting_after};
import super::magnets::magnetism_at;
@publish import super::magnets::note_surface;
import super::recoil::{begin_recoil, end_recoil, push_back};

struct StepParams {
    gravity: vec3f,
    damping: f32,
    around: Surroundings,
    // How long before the end of the call the substep starts.
    ago: f32,
    slot_count: u32,
    magnetism: f32,
    magnet_count: u32,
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

fn advance(step: StepParams, slot: u32) {
    let own = slots[slot];
    let is_misplaced = find_touches(step.around, own.position, step.ago);
    if is_misplaced && own.is_taken == SPAWNED {
        slots[slot].is_taken = FREE;
        return;
    }
    let force = forces[slot];
    let magnetism = magnetism_at(own.position, step.magnet_count, step.magnetism);
    let acceleration = force.xyz + magnetism.pull + step.gravity;
    var velocity = step.damping * (own.velocity + STEP * acceleration);
    // No force can part particles in the very same place, so each gets a kick of its own.
    let shares_its_place = force.w > 1.5;
    if shares_its_place {
        velocity += unpack4x8snorm(hash(slot)).xyz;
    }
    let wetting = wetting_after(at_wall_of(own.is_taken).z, magnetism.wetting);
    let state = settled_state(rooting(wetting));
    velocity = clinging(velocity, wetting);
    let unpushed_speed = length(own.velocity + STEP * (magnetism.pull + step.gravity));
    velocity = limited(velocity, clamp(unpushed_speed, step.pushing_speed, MAX_SPEED));
    let motion = moved_among_colliders(own.position, velocity, step.ago);
    push_back(step, slot, own.position, magnetism);

    var is_drained = false;
    for (var index = 0u; index < step.drain_count; index++) {
        is_drained |= is_inside(drains[index], motion.position);
    }
    slots[slot].position = clamp(motion.position, vec3f(-MAX_POSITION), vec3f(MAX_POSITION));
    slots[slot].is_taken = select(state, FREE, is_drained);
    slots[slot].velocity = motion.velocity;
    // On a body it turns with the field at once, or the spikes on a spinning rock would lean.
    let along = normalize_or_zero(magnetism.moment);
    let turned = mix(own.moment, dot(own.moment, along) * along, magnetism.bristling);
    slots[slot].moment = mix(turned, magnetism.moment, RELAXATION);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let step = params;
    begin_recoil(lane);
    if thread.x < step.slot_count && slots[thread.x].is_taken != FREE {
        advance(step, thread.x);
    }
    end_recoil(lane);
}
