// The end of a substep. Each thread gives one particle its new velocity from the faces, and moves
// it among the colliders, the drains and the box's sides.

import package::gpu::workgroups::WORKGROUP;
import package::particles::colliders::barrier::moved_among_colliders;
import package::particles::colliders::collider::{
    Contact, PARTICLE_RADIUS, PackedCollider, colliders,
};
import package::particles::colliders::touches::{find_touches, touch_count, touches};
import package::particles::slot::{FREE, SPAWNED};
import package::particles::units::STEP;
import package::solids::ledger::{close_ledger, credit, open_ledger};
import package::solids::shape::{PackedShape, is_inside};
import package::support::halves::packed_halves;
import package::support::noise::hash;
import package::support::vector::limited;
import super::accounts::{arm_in_cells, impulse_account};
import super::flow::{Flow, flow_at};
import super::fullness::level_at;
import super::grid::{
    CELL, PARTICLES_IN_CELL, TOP_SPEED, are_open, from_cell_speed, from_cells, is_in_box,
    to_cell_speed, to_cells,
};
import super::parcel::{MAX_CHURN, Parcel, SEASONED};
import super::sight::sight_from;
@publish import super::substep::params;

var<storage, read_write> slots: array<Parcel>;
var<storage, read> drains: array<PackedShape>;

// The share of what a particle's velocity differs from the grid's that it keeps in a substep: FLIP.
// More is livelier, and noisier. It is halved at the viscosity below.
const KEPT_DETAIL: f32 = 0.8;
const CALMING_VISCOSITY: f32 = 0.02;
// Steeper slopes than this, for each cell, cannot be followed in one substep.
const MAX_SLOPE: f32 = 2.0;
// A particle at a lower level than this is above the surface, and sinks back at up to this share
// of the wave speed.
const STRAY_LEVEL: f32 = 0.55;
const SINKING_RATE: f32 = 0.3;
// A particle at a higher level than this may share its very place with others, and is shaken.
const PILE_LEVEL: f32 = 2.0;
const SHAKE: f32 = 0.1;
// The share of its sliding that a particle on a side of the box loses in a substep, as on a
// collider of the default friction.
const SIDE_GRIP: f32 = 0.009;
// A particle that is nearer to a surface than this rubs on it, in the pool's units.
const RUBBING_GAP: f32 = 0.2;
// Churn is how a particle's velocity differs from the grid's, and this share of how that changes
// over a cell. A particle keeps the second share of its churn in a substep.
const SHEAR_SHARE: f32 = 0.25;
const LASTING_CHURN: f32 = 0.8;

// For `find_touches`. A liquid feels nothing of a surface that it does not touch.
fn note_surface(collider: PackedCollider, index: u32, touch: Contact, position: vec3f, ago: f32) {}

// The way back into the liquid for a particle above its surface, the longer the higher that is. The
// faces there are held up with the liquid, so gravity alone would leave it there.
fn way_back(flow: Flow, level: f32) -> vec3f {
    let support = flow.velocity - flow.carried - params.grid.gravity;
    let inward = -limited(support / max(length(params.grid.gravity), 1e-9), 1.0);
    return f32(flow.is_at_edge) * saturate(1.0 - level / STRAY_LEVEL) * inward;
}

// How far a particle moves besides its velocity.
fn drift_of(flow: Flow, level: f32, back: vec3f, place: vec3f, slot: u32) -> vec3f {
    if level > PILE_LEVEL {
        let seed = hash(slot) + bitcast<u32>(place.x + place.y + place.z);
        return flow.shift + SHAKE * unpack4x8snorm(hash(seed)).xyz;
    }
    return flow.shift + SINKING_RATE * params.grid.wave_speed * back;
}

// Gravity also slows such a particle's rise, which could otherwise balance its drift for ever.
fn braked(velocity: vec3f, back: vec3f) -> vec3f {
    let rise = max(-dot(velocity, back), 0.0);
    return velocity + min(rise, length(back) * length(params.grid.gravity)) * back;
}

// A velocity after the colliders that stopped the particle have taken their part of it.
fn after_touches(given: vec3f, place: vec3f) -> vec3f {
    var velocity = given;
    for (var turn = 0u; turn < touch_count; turn++) {
        let touch = touches[turn];
        let is_stopped = any(touch.push != vec3f(0.0));
        if is_stopped || touch.contact.gap < RUBBING_GAP {
            let normal = select(touch.contact.normal, normalize(touch.push), is_stopped);
            let sliding = velocity - to_cell_speed(touch.contact.velocity);
            let parting = dot(sliding, normal);
            let stop = clamp(-parting, 0.0, length(to_cell_speed(touch.push)));
            let rub = colliders[touch.collider].grip * (sliding - parting * normal);
            let change = stop * normal - rub;
            let push = -change / PARTICLES_IN_CELL;
            let moment = cross(arm_in_cells(touch.collider, place), push);
            credit(impulse_account(touch.collider), push, moment);
            velocity += change;
        }
    }
    return velocity;
}

fn advance(slot: u32) {
    var parcel = slots[slot];
    let start = to_cells(parcel.position);
    let size = vec3f(params.grid.size);
    let place = clamp(start, vec3f(0.0), size);
    let sight = sight_from(place);
    let flow = flow_at(sight, place);
    let level = level_at(sight, place);
    let back = way_back(flow, level);
    let besides = drift_of(flow, level, back, place, slot);
    let travel = from_cell_speed(limited(flow.velocity + besides, TOP_SPEED));
    var around = params.around;
    around.reach += STEP * length(travel) + RUBBING_GAP;
    let is_misplaced = find_touches(around, parcel.position, params.ago);
    let is_new = parcel.is_taken != SEASONED;
    if (is_misplaced && parcel.is_taken == SPAWNED) || (is_new && !is_in_box(start)) {
        slots[slot].is_taken = FREE;
        return;
    }
    let detail = to_cell_speed(parcel.velocity) - flow.carried;
    let kept = KEPT_DETAIL / (1.0 + params.viscosity / CALMING_VISCOSITY);
    var velocity = braked(limited(flow.velocity + kept * detail, TOP_SPEED), back);

    // The sides come first, so that they cannot press a particle into a collider.
    let margin = PARTICLE_RADIUS / CELL;
    let low = select(vec3f(margin), vec3f(-1e9), are_open(false));
    let high = select(size - margin, vec3f(1e9), are_open(true));
    let wanted = start + to_cell_speed(travel);
    let allowed = clamp(wanted, low, high);
    let stopped = allowed - wanted;
    velocity += clamp(-velocity, min(stopped, vec3f(0.0)), max(stopped, vec3f(0.0)));
    let is_rubbing = any(min(allowed - low, high - allowed) < vec3f(RUBBING_GAP / CELL));
    velocity *= 1.0 - SIDE_GRIP * f32(is_rubbing);

    let way = travel + from_cell_speed(stopped);
    let moved = moved_among_colliders(parcel.position, way, params.ago).position;
    velocity = limited(after_touches(velocity, start), TOP_SPEED);
    let position = clamp(moved, from_cells(low), from_cells(high));
    var is_gone = !is_in_box(to_cells(position));
    for (var index = 0u; index < params.drain_count; index++) {
        is_gone |= is_inside(drains[index], position);
    }

    let drift = limited((position - parcel.position) / CELL - velocity, TOP_SPEED);
    let steepness = vec3f(length(flow.slopes[0]), length(flow.slopes[1]), length(flow.slopes[2]));
    let stirring = (length(detail) + SHEAR_SHARE * length(steepness)) / params.grid.wave_speed;
    parcel.position = position;
    parcel.is_taken = select(SEASONED, FREE, is_gone);
    parcel.velocity = from_cell_speed(velocity);
    parcel.along_x = packed_halves(vec4f(limited(flow.slopes[0], MAX_SLOPE), drift.x));
    parcel.along_y = packed_halves(vec4f(limited(flow.slopes[1], MAX_SLOPE), drift.y));
    parcel.along_z = packed_halves(vec4f(limited(flow.slopes[2], MAX_SLOPE), drift.z));
    parcel.churn = min(mix(stirring, parcel.churn, LASTING_CHURN), MAX_CHURN);
    slots[slot] = parcel;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    open_ledger(lane);
    if thread.x < params.slot_count && slots[thread.x].is_taken != FREE {
        advance(thread.x);
    }
    close_ledger(lane);
}
