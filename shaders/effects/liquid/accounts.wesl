// Each collider has two accounts in the ledger, in the grid's units.

import package::particles::colliders::collider::{arm_to, colliders};
import super::grid::{CELL, from_cells};
import super::substep::params;

fn impulse_account(collider: u32) -> u32 {
    return 2u * collider;
}

// For each substep: the wet area that faces along each axis, and its second moments.
fn wetting_account(collider: u32) -> u32 {
    return 2u * collider + 1u;
}

fn arm_in_cells(collider: u32, place: vec3f) -> vec3f {
    return arm_to(colliders[collider], from_cells(place), params.ago) / CELL;
}
