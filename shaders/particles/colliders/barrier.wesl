// Keeping a particle out of the colliders that it touches.
//
// A convex solid lies wholly behind the tangent plane at its nearest point; a particle that does
// not cross that plane in a substep cannot tunnel, at any speed. A field may be concave, so there
// the particle's path is also followed, and any wall that it meets adds a plane of its own.

import package::particles::units::{MAX_SPEED, STEP};
import package::solids::shape::is_field;
import package::support::vector::limited;
import super::collider::{Contact, PARTICLE_RADIUS, colliders, contact, is_vessel, way_back_in};
import super::touches::{MAX_TOUCHES, Touch, is_seam, touch_count, touches};

// How fast a particle leaves a solid that it finds itself in. Tuned.
const ESCAPE_SPEED: f32 = 2.0;
// The fastest that a collider shoves a particle, in multiples of MAX_SPEED. Tuned.
const MAX_SHOVE: f32 = 8.0;
// Rounds of all planes, for the corners where colliders meet; and of following the path.
const PLANE_ROUNDS: u32 = 3u;
const PATH_ROUNDS: u32 = 3u;
// The most samples of a path, and the least distance between them.
const PATH_SAMPLES: u32 = 32u;
const LEAST_STRIDE: f32 = 0.2;
// A particle may sink this far into a field before that counts as meeting another wall, so that the
// facets between voxels do not.
const GRAZE: f32 = 0.05;
// One whose centre has got into a field is put back at this gap, in up to so many moves.
const RESCUE_GAP: f32 = -0.3;
const RESCUE_ROUNDS: u32 = 6u;

// The velocity nearest to the given one with which a particle crosses none of the planes.
fn behind_planes(given: vec3f) -> vec3f {
    var velocity = given;
    for (var turn = 0u; turn < select(1u, PLANE_ROUNDS, touch_count > 1u) * touch_count; turn++) {
        let place = turn % touch_count;
        let touch = touches[place].contact;
        if place == 0u || !is_seam(touch, touches[0].contact) {
            let shove = min(dot(touch.velocity, touch.normal), MAX_SHOVE * MAX_SPEED);
            let least = min(-touch.gap / STEP, ESCAPE_SPEED) + shove;
            let push = max(least - dot(velocity, touch.normal), 0.0) * touch.normal;
            touches[place].push += push;
            velocity += push;
        }
    }
    return velocity;
}

// Where a particle's path past a field ends.
struct Path {
    // The share of it that is known to be free.
    free_share: f32,
    // If that is under 1: the plane of the wall after it, as that is at the start of the substep.
    wall: Contact,
}

fn path_past(touch: Touch, position: vec3f, velocity: vec3f, ago: f32) -> Path {
    let collider = colliders[touch.collider];
    let way = STEP * distance(velocity, touch.contact.velocity);
    let deepest = min(touch.contact.gap, 0.0) - GRAZE;
    var path = Path(0.0, touch.contact);
    var gap = touch.contact.gap;
    for (var sample = 0u; sample < PATH_SAMPLES; sample++) {
        if gap - (1.0 - path.free_share) * way >= deepest {
            return Path(1.0, touch.contact);
        }
        // No stride takes the particle's centre into the solid.
        let share = min(path.free_share + max(gap + PARTICLE_RADIUS, LEAST_STRIDE) / way, 1.0);
        let time = share * STEP;
        var wall = contact(collider, position + time * velocity, ago - time);
        gap = wall.gap;
        if gap < deepest {
            wall.gap -= time * dot(velocity - wall.velocity, wall.normal);
            return Path(path.free_share, wall);
        }
        path.free_share = share;
    }
    return path;
}

// The velocity nearest to the given one with which a particle does not end inside a collider.
fn unblocked(position: vec3f, given: vec3f, ago: f32) -> vec3f {
    let found = touch_count;
    var velocity = given;
    for (var round = 0u; round <= PATH_ROUNDS; round++) {
        velocity = behind_planes(velocity);
        let known = touch_count;
        for (var place = 0u; place < found; place++) {
            let touch = touches[place];
            if !is_field(colliders[touch.collider].shape) {
                continue;
            }
            let path = path_past(touch, position, velocity, ago);
            if path.free_share == 1.0 {
                continue;
            } else if round < PATH_ROUNDS && touch_count < MAX_TOUCHES {
                touches[touch_count] = Touch(path.wall, touch.collider, vec3f(0.0));
                touch_count++;
            } else if distance(velocity, touch.contact.velocity) > MAX_SPEED {
                // A curved wall can use up all planes before the path has met the next. A slower
                // particle cannot get half-way through that, and is rescued.
                velocity = mix(touch.contact.velocity, velocity, path.free_share);
            }
        }
        if touch_count == known {
            break;
        }
    }
    return velocity;
}

// Where a particle goes that a field has swallowed: one that changes shape can, however it is kept
// out. It slides along the other colliders, so that a foot does not press it through the floor.
fn rescued(place: u32, start: vec3f, end: vec3f, ago: f32) -> vec3f {
    let index = touches[place].collider;
    var position = end;
    for (var round = 0u; round < RESCUE_ROUNDS; round++) {
        let touch = contact(colliders[index], position, ago);
        if touch.gap >= -PARTICLE_RADIUS {
            break;
        }
        position += (RESCUE_GAP - touch.gap) * touch.normal;
        for (var other = 0u; other < touch_count; other++) {
            let plane = touches[other].contact;
            let gap = plane.gap + dot(position - start - STEP * plane.velocity, plane.normal);
            if touches[other].collider != index {
                position += max(min(RESCUE_GAP, plane.gap) - gap, 0.0) * plane.normal;
            }
        }
    }
    return position;
}

struct Motion {
    position: vec3f,
    velocity: vec3f,
}

// Moves a particle through a substep that starts `ago` before the end of the call.
fn moved_among_colliders(start: vec3f, given: vec3f, ago: f32) -> Motion {
    let found = touch_count;
    var velocity = unblocked(start, given, ago);
    var position = start + STEP * velocity;
    for (var place = 0u; place < found; place++) {
        let collider = colliders[touches[place].collider];
        if is_field(collider.shape) {
            let travel = distance(position, start + STEP * touches[place].contact.velocity);
            if touches[place].contact.gap < travel + PARTICLE_RADIUS {
                position = rescued(place, start, position, ago - STEP);
            }
        } else if is_vessel(collider) {
            let way = way_back_in(collider, position, ago - STEP);
            let push = limited(way / STEP, length(velocity));
            position += way;
            velocity += push;
            touches[place].push += push;
        }
    }
    return Motion(position, velocity);
}
