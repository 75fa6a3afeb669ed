// How the liquid clings to the colliders that it touches.

import package::particles::colliders::collider::colliders;
import package::particles::colliders::touches::{Touch, touch_count, touches};
import package::particles::units::STEP;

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
