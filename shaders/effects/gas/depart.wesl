// Gives each site the velocity that is to be carried: its own, after the pushes, viscosity, the
// wind and the early part of the pressure. The fourth channel passes on its cell's expansion.

import package::support::cube::{axis_step, side_step};
import super::faces::faces_at;
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, X, Y, Z, gas, limit_speed, nearest_cell};
import super::rounding::store_rounded;
import super::slope::early_slope;
import super::surroundings::{open_faces, surroundings_of};

var pushes: texture_3d<f32>;
var<storage, read> repaid: f32;
// Each side's velocity, and 1 if the gas sticks to it.
var<storage, read> sides: array<vec4f, 6>;

fn push_in(cell: vec3i) -> vec4f {
    return textureLoad(pushes, nearest_cell(cell), 0);
}

// Returns the sum of the differences to the six faces around each of a site's own.
fn laplacian(site: vec3i, own: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var side = 0u; side < 6u; side++) {
        let along = axis_step(side / 2u);
        let other = site + side_step(side);
        let is_beyond = dot(other, along) < 0 || dot(other - gas.size, along) >= 0;
        // A side is half as far away as a neighbour. Faces across it lie on it, and need no help.
        let to_side = 2.0 * sides[side].w * (sides[side].xyz - own);
        sum += select(faces_at(other) - own, to_side, vec3(is_beyond) & (along == vec3i(0)));
    }
    return sum;
}

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec3i(thread);
    if any(site > gas.size) {
        return;
    }
    let own = faces_at(site);
    let push = push_in(site);
    let push_before = vec3f(push_in(site - X).x, push_in(site - Y).y, push_in(site - Z).z);
    var velocity = own + 0.5 * (push.xyz + push_before);
    if gas.viscosity > 0.0 {
        velocity += gas.viscosity * laplacian(site, own);
    }
    let left = (1.0 - gas.wind_share) * select(1.0, repaid, gas.vorticity > 0.0);
    velocity = gas.wind + left * (velocity - gas.wind) - early_slope(site);
    let is_open = open_faces(site, surroundings_of(site));
    store_rounded(site, vec4f(select(own, limit_speed(velocity), is_open), push.w));
}
