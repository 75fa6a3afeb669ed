// The few colliders that matter to one particle in a substep, found once and then kept. The
// kernel's `note_surface` is told of each that is near.

import package::particles::units::STEP;
import super::collider::{
    Contact, PARTICLE_RADIUS, Surroundings, collider_tree, colliders, contact, is_vessel, next_near,
};
import entry::note_surface;

struct Touch {
    contact: Contact,
    collider: u32,
    // How much it has changed the particle's velocity.
    push: vec3f,
}

// So many are found at first, and the rest are left for those met on the way.
const FOUND_TOUCHES: u32 = 6u;
const MAX_TOUCHES: u32 = 9u;
// Surfaces that are nearer to each other than this are one, as are speeds that differ by less.
const SEAM_WIDTH: f32 = 0.005;

var<private> touches: array<Touch, MAX_TOUCHES>;
var<private> touch_count: u32 = 0u;

// The gap that is left after a substep, if the particle stands still.
fn coming_gap(touch: Contact) -> f32 {
    return touch.gap - STEP * max(dot(touch.velocity, touch.normal), 0.0);
}

// Keeps a contact if it is among the nearest, which are kept in order. Those behind it are passed
// on from hand to hand, since Mesa 22's OpenGL miscompiles the usual loop from the back.
fn note_touch(touch: Contact, collider: u32) {
    var carried = Touch(touch, collider, vec3f(0.0));
    for (var place = 0u; place < touch_count; place++) {
        let held = touches[place];
        if coming_gap(touch) < coming_gap(held.contact) {
            touches[place] = carried;
            carried = held;
        }
    }
    touches[touch_count] = carried;
    touch_count = min(touch_count + 1u, FOUND_TOUCHES);
}

// Whether a contact is with the edge of a tile in the same flat surface as a nearer one. Its
// slanted normal would make a bump of the seam.
fn is_seam(touch: Contact, nearer: Contact) -> bool {
    let to_edge = (touch.gap + PARTICLE_RADIUS) * touch.normal;
    let height = nearer.gap + PARTICLE_RADIUS - dot(to_edge, nearer.normal);
    return abs(height) < SEAM_WIDTH && distance(touch.velocity, nearer.velocity) < SEAM_WIDTH;
}

// Finds the colliders near a particle. A vessel counts only for the liquid in it; for a particle
// that is in none, the nearest does. Returns whether the particle is where no liquid may be.
fn find_touches(around: Surroundings, position: vec3f, ago: f32) -> bool {
    var is_held = around.vessel_count == 0u;
    var is_buried = false;
    var nearest_vessel = Touch(Contact(-1e30, vec3f(0.0), vec3f(0.0)), 0u, vec3f(0.0));
    var leaf = next_near(around, 0u, position, around.reach);
    // First the tree, and then if need be each vessel. One loop, so that `contact` is compiled
    // once.
    let first_vessel = 2u * around.leaf_count + around.plane_count;
    var vessel = 0u;
    while leaf != 0u || (!is_held && vessel < around.vessel_count) {
        let index = collider_tree[select(leaf, first_vessel + vessel, leaf == 0u)].item;
        let collider = colliders[index];
        let touch = contact(collider, position, ago);
        let is_beyond = touch.gap < -PARTICLE_RADIUS;
        if is_vessel(collider) && is_beyond {
            if touch.gap > nearest_vessel.contact.gap {
                nearest_vessel = Touch(touch, index, vec3f(0.0));
            }
        } else {
            is_held |= is_vessel(collider);
            is_buried |= is_beyond;
            note_surface(collider, index, touch, position, ago);
            // A vessel has other walls than the nearest, and so always counts.
            if is_vessel(collider) || coming_gap(touch) < around.reach {
                note_touch(touch, index);
            }
        }
        if leaf == 0u {
            vessel++;
        } else {
            leaf = next_near(around, leaf, position, around.reach);
        }
    }
    if !is_held {
        note_touch(nearest_vessel.contact, nearest_vessel.collider);
    }
    return is_buried || !is_held;
}
