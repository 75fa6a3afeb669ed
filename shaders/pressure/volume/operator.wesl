// The matrix A of the pressure equation on level 0, applied from the stencils to a quad of four
// cells at a time. A quad is named by its place in its row, and that row's number.

import entry::load_quad;
import super::level::level;
import super::stencil::{conductances, outlets};

var<storage, read> stencils: array<vec4u>;

fn quad_count() -> u32 {
    return u32(level.quads_per_row * level.size.y * level.size.z);
}

// Beyond the field, any quad stands in, since no equation gives it any weight.
fn quad_index(quad: vec2i) -> i32 {
    return clamp(quad.x + quad.y * level.quads_per_row, 0, i32(quad_count()) - 1);
}

fn quad_of(index: u32) -> vec2i {
    return vec2i(i32(index) % level.quads_per_row, i32(index) / level.quads_per_row);
}

// Returns one quad of A times a field. It sums differences, which keep their precision where the
// field is large and smooth.
fn apply_operator(field: u32, quad: vec2i) -> vec4f {
    let words = stencils[quad_index(quad)];
    let own = load_quad(field, quad);
    let before = vec4f(load_quad(field, quad - vec2i(1, 0)).w, own.xyz);
    let after = vec4f(own.yzw, load_quad(field, quad + vec2i(1, 0)).x);
    return outlets(words) * own
        + conductances(words, 0u) * (own - before)
        + conductances(words, 1u) * (own - after)
        + conductances(words, 2u) * (own - load_quad(field, quad - vec2i(0, 1)))
        + conductances(words, 3u) * (own - load_quad(field, quad + vec2i(0, 1)))
        + conductances(words, 4u) * (own - load_quad(field, quad - vec2i(0, level.size.y)))
        + conductances(words, 5u) * (own - load_quad(field, quad + vec2i(0, level.size.y)));
}
