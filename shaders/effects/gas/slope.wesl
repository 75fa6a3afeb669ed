// The pressure's slope across a site's faces.

import package::pressure::volume::stencil::index_in;
import super::grid::{X, Y, Z, gas, nearest_cell};

// Carrying the velocity and then projecting it loses energy wherever the flow turns. So half of the
// last step's slope acts before the velocity is carried, and is given back where it arrives, for
// the projection to find again. That has the effect of advection-reflection (Zehnder, Narain and
// Thomaszewski, 2018) without its second solve.
const EARLY_SHARE: f32 = 0.5;

var<storage, read> pressure: array<f32>;

fn pressure_at(cell: vec3i) -> f32 {
    return pressure[index_in(gas.size, nearest_cell(cell))];
}

// Returns the pressure before each face, and behind it. That is zero on an open side, so it is
// mirrored beyond.
fn pressures_across(site: vec3i) -> mat2x3f {
    let before = vec3f(pressure_at(site - X), pressure_at(site - Y), pressure_at(site - Z));
    let behind = vec3f(pressure_at(site));
    return mat2x3f(
        select(before, -before, site == vec3i(0)),
        select(behind, -behind, site == gas.size),
    );
}

fn early_slope(site: vec3i) -> vec3f {
    let across = pressures_across(site);
    // A cell that a wall has just left has no pressure yet.
    let is_known = (across[0] != vec3f(0.0)) & (across[1] != vec3f(0.0));
    return select(vec3f(0.0), EARLY_SHARE * (across[1] - across[0]), is_known);
}
