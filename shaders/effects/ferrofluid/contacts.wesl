// What touching colliders does to a particle.
//
// A convex solid lies wholly behind the tangent plane at its nearest point; a particle that does
// not cross that plane in a substep cannot tunnel, at any speed. A field may be concave, so there
// the particle's path is also followed, and any wall that it meets adds a plane of its own.

import package::particles::units::{MAX_SPEED, STEP};
import package::solids::shape::is_field;
import package::support::vector::limited;
import super::collider::{PARTICLE_RADIUS, colliders, contact, is_vessel, way_back_in};
import super::touches::{MAX_TOUCHES, Touch, is_seam, touch_count, touches};

// The gap, in particle spacings, at which adhesion has faded to nothing. Tuned.
const ADHESION_RANGE: f32 = 2.0;
// A magnet holds the first layer of liquid on its body with this pull, which ends at FILM_RANGE.
// That keeps a film between the spikes. All of these are tuned on a coat of under two layers.
const FILM_ADHESION: f32 = 15.0;
const FILM_RANGE: f32 = 1.15;
// The body adds this to the density of that layer, which would otherwise pack in all of the liquid.
// It fades between these gaps, where no layer rests: that would keep it trembling.
const FILM_CROWDING: f32 = 0.5;
const CROWDING_GAPS: vec2f = vec2f(0.2, 0.6);
// The first two layers are drawn as part of the film, or a lone particle on it would float as a
// tip.
const ROOT_GAPS: vec2f = vec2f(1.6, 2.4);
// The share of its motion against the body that the film loses in a substep.
const FILM_DRAG: f32 = 0.06;
// The share of its hold that it loses in each substep, once the magnet is off.
const FILM_FADE: f32 = 0.016;
// How fast a particle leaves a solid that it finds itself in. Tuned.
const ESCAPE_SPEED: f32 = 2.0;
// The fastest that a collider shoves a particle, in multiples of MAX_SPEED. Tuned.
const MAX_SHOVE: f32 = 8.0;
// Rounds of all planes, for the corners where colliders meet; and of following the path.
const PLANE_ROUNDS: u32 = 3u;
const PATH_ROUNDS: u32 = 3u;
// The most samples of a path, and the least distance between them.
const PATH_SAMPLES: u32 = 12u;
const LEAST_STRIDE: f32 = 0.2;
// A particle may sink this far into a field before that counts as meeting another wall, so that the
// facets between voxels do not.
const GRAZE: f32 = 0.05;
// One whose centre has got into a field is put back at this gap, in up to so many moves.
const RESCUE_GAP: f32 = -0.3;
const RESCUE_ROUNDS: u32 = 6u;

// How firmly a particle is held as part of a film, from 0 to 1.
struct Wetting {
    by_magnets: f32,
    // What is left of a hold that they no longer have.
    lingering: f32,
}

// A film is squeezed, and would spray away if it were let go at once. `last_film` is from
// `rooting`.
fn wetting_after(last_film: f32, by_magnets: f32) -> Wetting {
    return Wetting(by_magnets, max(last_film - FILM_FADE - by_magnets, 0.0));
}

// A collider that is not sticky takes no new film.
fn film_on(touch: Touch, wetting: Wetting) -> f32 {
    return wetting.by_magnets * min(colliders[touch.collider].adhesion, 1.0) + wetting.lingering;
}

// What the colliders add to a particle's density, how far it is part of a spike's root, and how
// firmly any of them holds a film.
fn rooting(wetting: Wetting) -> vec3f {
    let near = vec2f(CROWDING_GAPS.x, ROOT_GAPS.x);
    let far = vec2f(CROWDING_GAPS.y, ROOT_GAPS.y);
    var most = vec3f(0.0);
    for (var place = 0u; place < touch_count; place++) {
        let within = saturate((far - touches[place].contact.gap) / (far - near));
        most = max(most, film_on(touches[place], wetting) * vec3f(within, 1.0));
    }
    return vec3f(FILM_CROWDING, 1.0, 1.0) * most;
}

// A collider's pull on a particle, and in y the share of their relative motion that it takes away.
fn hold_of(touch: Touch, wetting: Wetting) -> vec2f {
    let nearness = saturate(1.0 - touch.contact.gap / vec3f(ADHESION_RANGE, FILM_RANGE, 1.0));
    let own = vec2f(colliders[touch.collider].adhesion, colliders[touch.collider].grip);
    let of_film = film_on(touch, wetting) * vec2f(FILM_ADHESION, FILM_DRAG);
    return own * nearness.xz + of_film * nearness.yx;
}

// The velocity after adhesion and friction. Of each only the strongest counts, so that a floor
// holds no better for being made of many colliders.
fn clinging(velocity: vec3f, wetting: Wetting) -> vec3f {
    // Adhesion in x, and friction in y.
    var strongest = vec2f(0.0);
    var places = vec2u(0u);
    for (var place = 0u; place < touch_count; place++) {
        let hold = hold_of(touches[place], wetting);
        places = select(places, vec2u(place), hold > strongest);
        strongest = max(strongest, hold);
    }
    let normal = touches[places.x].contact.normal;
    // So does the strongest on the opposite side of a gap, or the liquid would prise the two apart.
    var opposed = 0.0;
    var opposite = 0u;
    for (var place = 0u; place < touch_count && touch_count > 1u; place++) {
        let pull = -dot(touches[place].contact.normal, normal) * hold_of(touches[place], wetting).x;
        opposite = select(opposite, place, pull > opposed);
        opposed = max(opposed, pull);
    }
    let pull = -STEP * strongest.x * normal;
    let opposite_pull = -STEP * opposed * touches[opposite].contact.normal;
    let rubbed = touches[places.y].contact;
    let relative = velocity - rubbed.velocity;
    // Friction only slows sliding, but a film is damped every way.
    let film = film_on(touches[places.y], wetting);
    let undamped = (1.0 - film) * dot(relative, rubbed.normal) * rubbed.normal;
    let drag = -strongest.y * (relative - undamped);
    touches[places.x].push += pull;
    touches[opposite].push += opposite_pull;
    touches[places.y].push += drag;
    return velocity + pull + opposite_pull + drag;
}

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

// Follows a particle's path past a field that it touches, and adds the first wall that it meets.
fn add_wall_ahead(touch: Touch, position: vec3f, velocity: vec3f, ago: f32) {
    let collider = colliders[touch.collider];
    let way = STEP * distance(velocity, touch.contact.velocity);
    let deepest = min(touch.contact.gap, 0.0) - GRAZE;
    var gap = touch.contact.gap;
    var share = 0.0;
    for (var sample = 0u; sample < PATH_SAMPLES && gap - (1.0 - share) * way < deepest; sample++) {
        // No stride takes the particle's centre into the solid.
        share = min(share + max(gap + PARTICLE_RADIUS, LEAST_STRIDE) / way, 1.0);
        let time = share * STEP;
        var wall = contact(collider, position + time * velocity, ago - time);
        gap = wall.gap;
        if gap < deepest {
            // The same plane, as it is at the start of the substep.
            wall.gap -= time * dot(velocity - wall.velocity, wall.normal);
            touches[touch_count] = Touch(wall, touch.collider, vec3f(0.0));
            touch_count++;
            return;
        }
    }
}

// The velocity nearest to the given one with which a particle does not end inside a collider.
fn unblocked(position: vec3f, given: vec3f, ago: f32) -> vec3f {
    let found = touch_count;
    var velocity = given;
    for (var round = 0u; round <= PATH_ROUNDS; round++) {
        velocity = behind_planes(velocity);
        let known = touch_count;
        for (var place = 0u; place < found && round < PATH_ROUNDS; place++) {
            if is_field(colliders[touches[place].collider].shape) && touch_count < MAX_TOUCHES {
                add_wall_ahead(touches[place], position, velocity, ago);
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
