// Following the flow, and interpolating it, without ever crossing a wall.

import package::pressure::planar::stencil::{EAST, MAY_WRAP, NORTH, SOUTH, WEST};
import super::faces::faces;
import super::grid::{MAX_CELLS_PER_STEP, OPEN, grid, index_of, wrap};
import super::links::{clearance_at, links_at, through_face};

// A point that knows its cell, and so its side of any wall.
struct Spot {
    cell: vec2i,
    // From 0 to 1 across the cell.
    offset: vec2f,
}

// Returns the spot `by` cells from `start`, sliding along any wall or edge on the way.
fn travel(start: Spot, by: vec2f) -> Spot {
    let end = start.offset + by;
    let forward = by > vec2f(0.0);
    let signs = select(vec2i(-1), vec2i(1), forward);
    let to_cross = vec2i(select(-floor(end), ceil(end) - 1.0, forward));
    // The faces still to be crossed along each axis.
    var left = clamp(to_cross, vec2i(0), vec2i(i32(MAX_CELLS_PER_STEP) + 1));
    let to_edge = select(start.cell, grid.size - 1 - start.cell, forward);
    left = select(min(left, to_edge), left, grid.periodic != vec2u(0u));
    var moved = signs * left;
    if max(left.x, left.y) >= clearance_at(start.cell) {
        // One face at a time, in the order that the line crosses them.
        let sides = select(vec2u(WEST, SOUTH), vec2u(EAST, NORTH), forward);
        let per_cell = 1.0 / max(abs(by), vec2f(1e-12));
        var crossings = select(start.offset, 1.0 - start.offset, forward) * per_cell;
        moved = vec2i(0);
        while any(left != vec2i(0)) {
            let along_x = left.y == 0 || (left.x != 0 && crossings.x <= crossings.y);
            let axis = vec2i(vec2(along_x, !along_x));
            if (links_at(wrap(start.cell + moved)) & dot(sides, vec2u(axis))) == 0u {
                left *= axis.yx;
            } else {
                moved += signs * axis;
                crossings += per_cell * vec2f(axis);
                left -= axis;
            }
        }
    }
    return Spot(wrap(start.cell + moved), saturate(end - vec2f(moved)));
}

// Interpolates 2x2 values in row order. It adds differences, so equal values come back exactly.
fn bilinear(values: vec4f, weights: vec2f) -> f32 {
    let pairs = values.xz + weights.x * (values.yw - values.xz);
    return pairs.x + weights.y * (pairs.y - pairs.x);
}

// Interpolates the velocity along an axis at a spot. A closed face leads back to the spot's own
// cell, so a wall neither drags the flow along it nor shows what is behind it.
fn component_at(spot: Spot, axis: u32) -> f32 {
    let offset = select(spot.offset, spot.offset.yx, axis == 1u);
    let own = index_of(spot.cell);
    let other = index_of(through_face(spot.cell, 2u * (1u - axis) + u32(offset.y > 0.5)));
    let next = select(1, grid.stride, axis == 1u);
    let values = vec4f(
        faces[own][axis],
        faces[own + next][axis],
        faces[other][axis],
        faces[other + next][axis],
    );
    return bilinear(values, vec2f(offset.x, abs(offset.y - 0.5)));
}

fn velocity_at(spot: Spot) -> vec2f {
    return vec2f(component_at(spot, 0u), component_at(spot, 1u));
}

// How the fluid at a spot came there in the last step.
struct Path {
    // From the spot to where that fluid was, in cells.
    way_back: vec2f,
    // How much its velocity changed over the second half of the way.
    change: f32,
}

// Traces the fluid at a spot back through a step or a part of one, by the midpoint rule.
fn path_to(spot: Spot, steps: f32) -> Path {
    let cells_per_speed = steps * grid.cells_per_speed;
    let here = velocity_at(spot);
    let halfway = velocity_at(travel(spot, -0.5 * cells_per_speed * here));
    return Path(-cells_per_speed * halfway, distance(here, halfway));
}

// Returns the weights at `t` of Lagrange's cubic through four values, of which the second is at 0
// and the third at 1.
fn cubic_weights(t: f32) -> vec4f {
    let f = t - vec4f(-1.0, 0.0, 1.0, 2.0);
    return f.yxxx * f.zzyy * f.wwwz * vec4f(-1.0 / 6.0, 0.5, -0.5, 1.0 / 6.0);
}

// The clearance that a cubic needs, since its taps reach two cells from the spot's own.
const CUBIC_CLEARANCE: i32 = 3;

// Returns the indices of the four values around `base`, along an axis that has `count` of them.
fn cubic_taps(base: i32, count: i32, is_periodic: bool) -> vec4i {
    let taps = base + vec4i(-1, 0, 1, 2);
    if MAY_WRAP && is_periodic {
        return (taps + 2 * count) % count;
    }
    return clamp(taps, vec4i(0), vec4i(count - 1));
}

// Returns how much of what is at `point` has come in over each edge. `point` is where a trace would
// end if nothing blocked it, and `reached` where it did end. `margin` is how far inside the edges
// the outermost values lie, and `scale` how many there are to a cell.
fn shares_from_outside(reached: Spot, point: vec2f, margin: vec2f, scale: f32) -> vec4f {
    let outside = vec4f(-point.x, point.x - f32(grid.size.x), -point.y, point.y - f32(grid.size.y));
    let beyond = outside * scale + margin.xxyy;
    let at_edge = reached.cell.xxyy == vec4i(0, grid.size.x - 1, 0, grid.size.y - 1);
    return select(vec4f(0.0), saturate(beyond), at_edge & (grid.edge_kinds >= vec4u(OPEN)));
}
