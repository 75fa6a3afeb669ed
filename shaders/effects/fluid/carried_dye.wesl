// The dye as it will be a step, or a part of a step, from now.

import super::grid::grid;
import super::links::{clearance_at, is_fluid};
import super::sample_dye::{dye, linear_dye};
import super::trace::{
    CUBIC_CLEARANCE, Spot, cubic_taps, cubic_weights, path_to, shares_from_outside, travel,
};

// Interpolates the dye at a spot from 4x4 texels. The result is clamped to the four nearest, since
// a new extreme would grow from step to step.
fn cubic_dye(spot: Spot) -> vec4f {
    let within = spot.offset * f32(grid.dye_scale) - 0.5;
    let base = spot.cell * grid.dye_scale + vec2i(floor(within));
    let size = grid.size * grid.dye_scale;
    let columns = cubic_taps(base.x, size.x, grid.periodic.x != 0u);
    let rows = cubic_taps(base.y, size.y, grid.periodic.y != 0u) * size.x;
    let weights = cubic_weights(fract(within.x));
    let below = row_of(columns + rows.y);
    let above = row_of(columns + rows.z);
    let by_row = mat4x4f(
        row_of(columns + rows.x) * weights,
        below * weights,
        above * weights,
        row_of(columns + rows.w) * weights,
    );
    let value = by_row * cubic_weights(fract(within.y));
    let low = min(min(below[1], below[2]), min(above[1], above[2]));
    let high = max(max(below[1], below[2]), max(above[1], above[2]));
    return clamp(value, low, high);
}

// Returns four texels of the dye, one in each column.
fn row_of(indices: vec4i) -> mat4x4f {
    return mat4x4f(dye[indices.x], dye[indices.y], dye[indices.z], dye[indices.w]);
}

// Returns the dye that the flow brings to `start`, with any that came in over an edge.
fn carried(start: Spot, steps: f32) -> vec4f {
    let by = path_to(start, steps).way_back;
    let source = travel(start, by);
    var value: vec4f;
    if clearance_at(source.cell) >= CUBIC_CLEARANCE {
        value = cubic_dye(source);
    } else {
        value = linear_dye(source);
    }
    let unblocked = vec2f(start.cell) + start.offset + by;
    let shares = shares_from_outside(source, unblocked, vec2f(0.5), f32(grid.dye_scale));
    let total = dot(shares, vec4f(1.0));
    return value * saturate(1.0 - total) + grid.edge_dyes * shares / max(total, 1.0);
}

// Returns a texel's dye after so many steps, at most one. Their fading leaves `kept` of it.
fn dye_after(texel: vec2i, steps: f32, kept: f32) -> vec4f {
    let cell = texel / grid.dye_scale;
    if !is_fluid(cell) {
        return vec4f(0.0);
    }
    let offset = (vec2f(texel - cell * grid.dye_scale) + 0.5) / f32(grid.dye_scale);
    let value = carried(Spot(cell, offset), steps);
    return max(grid.ambient + kept * (value - grid.ambient), vec4f(0.0));
}
