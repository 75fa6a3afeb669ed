// Carries the velocity one step along itself, and adds the forces. A thread traces back from each
// of one site's two faces; `grid.wesl` explains sites.

import super::faces::faces;
import super::grid::{OPEN, TILE, are_open, dye_index, grid, index_of, is_site, limit_speed, wrap};
import super::links::{clearance_at, links_at, through_face};
import super::trace::{
    CUBIC_CLEARANCE, Spot, component_at, cubic_taps, cubic_weights, path_to, shares_from_outside,
    travel,
};

var<storage, read> dye: array<vec4f>;
var<storage, read_write> faces_out: array<vec4f>;

// Returns four faces' velocities along an axis in the first column, and what the last projection
// took from them in the second.
fn row_of(indices: vec4i, axis: u32) -> mat2x4f {
    let row = transpose(mat4x4f(
        faces[indices.x],
        faces[indices.y],
        faces[indices.z],
        faces[indices.w],
    ));
    return mat2x4f(row[axis], row[2u + axis]);
}

// Interpolates the velocity along an axis at a spot, and what the last projection took from it. The
// velocity is clamped to the four nearest, since a new extreme would grow from step to step.
fn cubic_component(spot: Spot, axis: u32) -> vec2f {
    let normal = vec2i(vec2(axis == 0u, axis == 1u));
    let within = spot.offset - 0.5 * vec2f(normal.yx);
    let base = spot.cell + vec2i(floor(within));
    let counts = grid.size + normal * vec2i(grid.periodic == vec2u(0u));
    let columns = cubic_taps(base.x, counts.x, grid.periodic.x != 0u);
    let rows = cubic_taps(base.y, counts.y, grid.periodic.y != 0u) * grid.stride;
    let weights = cubic_weights(fract(within.x));
    let below = row_of(columns + rows.y, axis);
    let above = row_of(columns + rows.z, axis);
    let by_row = mat4x2f(
        weights * row_of(columns + rows.x, axis),
        weights * below,
        weights * above,
        weights * row_of(columns + rows.w, axis),
    );
    let value = by_row * cubic_weights(fract(within.y));
    let low = min(below[0].yz, above[0].yz);
    let high = max(below[0].yz, above[0].yz);
    return vec2f(clamp(value.x, min(low.x, low.y), max(high.x, high.y)), value.y);
}

// Returns the velocity along an axis that the flow brings to the face at `start`.
//
// Pressure acts all along a path, and not only at its end. So half of the last step's is applied
// where the path starts, and taken off again where it ends; without that, vortices run down.
fn carried(start: Spot, face: i32, axis: u32) -> f32 {
    let path = path_to(start, 1.0);
    let by = path.way_back;
    let source = travel(start, by);
    var value: f32;
    if clearance_at(source.cell) >= CUBIC_CLEARANCE {
        let there = cubic_component(source, axis);
        let by_pressure = 0.5 * (faces[face][2u + axis] - there.y);
        // Pressure that bends the path changes less than the velocity. More was a passing jolt.
        value = there.x + clamp(by_pressure, -path.change, path.change);
    } else {
        value = component_at(source, axis);
    }

    let across = vec2(axis == 1u, axis == 0u);
    let unblocked = vec2f(start.cell) + start.offset + by;
    let shares = shares_from_outside(source, unblocked, 0.5 * vec2f(across), 1.0);
    let is_open = grid.edge_kinds == vec4u(OPEN);
    // Air comes in at the wind's velocity. An inflow has none along its edge.
    let from_air = saturate(dot(shares, vec4f(is_open)));
    let from_inflow = saturate(dot(shares, vec4f(!is_open & across.xxyy)));
    return (value + from_air * (grid.wind[axis] - value)) * (1.0 - from_inflow);
}

// Returns the density at a cell's centre, as the mean of the dye's texels on either side of it.
fn density_at(cell: vec2i) -> f32 {
    let first = cell * grid.dye_scale;
    let before = dye[dye_index(first + (grid.dye_scale - 1) / 2)].w;
    let after = dye[dye_index(first + grid.dye_scale / 2)].w;
    return 0.5 * (before + after);
}

// Returns the new velocity of a site's face along an axis.
fn advance(site: vec2i, axis: u32) -> f32 {
    let home = wrap(site);
    let cell = min(home, grid.size - 1);
    let start = Spot(cell, vec2f(home - cell) + 0.5 * vec2f(vec2(axis == 1u, axis == 0u)));
    var speed = carried(start, index_of(site), axis) * grid.velocity_kept;
    speed += grid.wind_share * (grid.wind[axis] - speed) + grid.gravity[axis];
    if grid.buoyancy[axis] != 0.0 {
        let behind = select(through_face(cell, 2u * axis), cell, any(cell != home));
        let density = 0.5 * (density_at(cell) + density_at(behind));
        speed += grid.buoyancy[axis] * (density - grid.ambient.w);
    }
    return speed;
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec2i(thread.xy);
    if !is_site(site) {
        return;
    }
    let open = are_open(links_at(site));
    var face = faces[index_of(site)];
    if open.x {
        face.x = advance(site, 0u);
    }
    if open.y {
        face.y = advance(site, 1u);
    }
    faces_out[index_of(site)] = vec4f(limit_speed(face.xy), face.zw);
}
