// The end of a substep. Each thread adds the magnets' pull and gravity to what `forces.wesl` found
// for one slot's particle, and moves it among the colliders and drains.

import package::gpu::workgroups::WORKGROUP;
import package::particles::slot::{CROWDING_SHIFT, CROWDING_STEP, FREE, SETTLED, SPAWNED, Slot};
import package::particles::units::{MAX_POSITION, MAX_SPEED, STEP};
import package::solids::ledger::{close_ledger, credit, open_ledger};
import package::solids::shape::{PackedShape, is_inside};
import package::support::noise::hash;
import package::support::vector::{limited, normalize_or_zero};
import super::collider::{arm_to, colliders};
import super::contacts::{clinging, crowding, moved_among_colliders};
import super::magnets::{
    MAX_MAGNETS, Magnetism, magnetism_at, magnets, pull_of, strongest_source, surface_count,
    surface_pulls,
};
import super::touches::{Surroundings, find_touches, touch_count, touches};

struct StepParams {
    around: Surroundings,
    gravity: vec3f,
    damping: f32,
    slot_count: u32,
    magnetism: f32,
    magnet_count: u32,
    drain_count: u32,
    // Neighbours push a particle to at most this: MAX_SPEED, except for a while after a skip.
    pushing_speed: f32,
    measures_impulses: u32,
}

var<uniform> params: StepParams;
var<storage, read> forces: array<vec4f>;
var<storage, read_write> slots: array<Slot>;
var<storage, read> drains: array<PackedShape>;

// The share of the way that a particle's moment goes toward the field's in a substep. Spikes then
// grow when a magnet is switched on, where they would otherwise burst. Tuned.
const RELAXATION: f32 = 0.025;

// Gives each collider and magnet the opposite of what it gave a particle.
fn push_back(step: StepParams, position: vec3f, magnetism: Magnetism, twist: vec3f) {
    // What a pull of 1 has added to the particle's velocity.
    let gain = STEP * step.damping * magnetism.share;
    let colliding = touch_count + surface_count;
    // The forces between moments turn the liquid, and the magnet that aligns those is turned back.
    var untwist = -STEP * step.damping * twist;
    // One loop, so that `credit` is compiled once.
    for (var turn = 0u; turn < colliding + step.magnet_count; turn++) {
        var account = turn - colliding;
        var push = vec3f(0.0);
        var arm = vec3f(0.0);
        if turn >= colliding {
            push = gain * pull_of(magnets[account], position, magnetism.induced, step.magnetism);
            arm = position - magnets[account].position;
        } else {
            var index = 0u;
            if turn < touch_count {
                index = touches[turn].collider;
                push = touches[turn].push;
            } else {
                index = surface_pulls[turn - touch_count].collider;
                push = gain * surface_pulls[turn - touch_count].pull;
            }
            account = MAX_MAGNETS + index;
            arm = arm_to(colliders[index], position, step.around.ago);
        }
        let aligns = account == strongest_source;
        credit(account, -push, cross(push, arm) + select(vec3f(0.0), untwist, aligns));
        untwist = select(untwist, vec3f(0.0), aligns);
    }
}

fn advance(step: StepParams, slot: u32) {
    let own = slots[slot];
    let is_misplaced = find_touches(step.around, own.position);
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
    let crowded = u32(crowding(magnetism.wetting) / CROWDING_STEP) << CROWDING_SHIFT;
    velocity = clinging(velocity, magnetism.wetting);
    let unpushed_speed = length(own.velocity + STEP * (magnetism.pull + step.gravity));
    velocity = limited(velocity, clamp(unpushed_speed, step.pushing_speed, MAX_SPEED));
    let motion = moved_among_colliders(own.position, velocity, step.around.ago);
    if step.measures_impulses != 0u {
        push_back(step, own.position, magnetism, forces[arrayLength(&forces) / 2u + slot].xyz);
    }

    var is_drained = false;
    for (var index = 0u; index < step.drain_count; index++) {
        is_drained |= is_inside(drains[index], motion.position);
    }
    slots[slot].position = clamp(motion.position, vec3f(-MAX_POSITION), vec3f(MAX_POSITION));
    slots[slot].is_taken = select(SETTLED | crowded, FREE, is_drained);
    slots[slot].velocity = motion.velocity;
    // On a body it turns with the field at once, or the spikes on a spinning rock would lean.
    let along = normalize_or_zero(magnetism.moment);
    let turned = mix(own.moment, dot(own.moment, along) * along, magnetism.bristling);
    slots[slot].moment = mix(turned, magnetism.moment, RELAXATION);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let step = params;
    if step.measures_impulses != 0u {
        open_ledger(lane);
    }
    if thread.x < step.slot_count && slots[thread.x].is_taken != FREE {
        advance(step, thread.x);
    }
    if step.measures_impulses != 0u {
        close_ledger(lane);
    }
}
