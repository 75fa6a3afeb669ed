// The matrix A of the pressure equation on level 0. It is never stored, but applied from the
// stencils, to a quad of four cells at a time.

import super::level::level;
import super::rows::{load_row, stencils_of};
import super::stencil::{EAST, NORTH, OUTLET, SOUTH, WEST};

// Returns one quad of A times a field. It sums differences, which keep their precision where the
// field is large and smooth.
fn apply_operator(field: u32, quad: vec2i) -> vec4f {
    let own = load_row(field, quad);
    let faces = stencils_of(quad);
    let west = vec4f(load_row(field, quad - vec2i(1, 0)).w, own.xyz);
    let east = vec4f(own.yzw, load_row(field, quad + vec2i(1, 0)).x);
    return through(faces, WEST, own - west) + through(faces, EAST, own - east)
        + through(faces, SOUTH, own - load_row(field, quad - vec2i(0, 1)))
        + through(faces, NORTH, own - load_row(field, quad + vec2i(0, 1)))
        + 2.0 * vec4f(faces / OUTLET) * own;
}

// Returns the difference for each cell whose face on that side is open, and zero for the others.
fn through(faces: vec4u, side: u32, difference: vec4f) -> vec4f {
    return select(vec4f(0.0), difference, (faces & vec4u(side)) != vec4u(0u));
}

// Returns the quad at an index: the inverse of `quad_index`.
fn quad_of(thread: u32) -> vec2i {
    return vec2i(i32(thread) % level.quads_per_row, i32(thread) / level.quads_per_row);
}

fn quad_count() -> u32 {
    return u32(level.quads_per_row * level.size.y);
}
