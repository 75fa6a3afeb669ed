// Half a sweep of red-black Gauss-Seidel, in place and without tiles. A thread takes a quad, and
// changes its two cells of one colour, which depend only on cells of the other.

import package::gpu::workgroups::WORKGROUP;
import super::level::{BLACK, FROM_ZERO, OVER_RELAXATION, level};
import super::operator::{apply_operator, quad_count, quad_index, quad_of, stencils};
import super::stencil::diagonals;

var<storage, read> sources: array<vec4f>;
var<storage, read_write> pressure: array<vec4f>;

// Returns a quad of the pressure, for `apply_operator`.
fn load_quad(field: u32, quad: vec2i) -> vec4f {
    return pressure[quad_index(quad)];
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let index = thread.x;
    if index >= quad_count() {
        return;
    }
    let quad = quad_of(index);
    var own = vec4f(0.0);
    var residual = sources[index];
    if level.start != FROM_ZERO {
        own = pressure[index];
        residual -= apply_operator(0u, quad);
    }
    let words = stencils[index];
    let first = quad.y % level.size.y + quad.y / level.size.y + i32(level.start == BLACK);
    let is_changed = (vec4i(first) + vec4i(0, 1, 0, 1)) % 2 == vec4i(0);
    let relaxed = own + OVER_RELAXATION * residual / max(diagonals(words), vec4f(1e-3));
    pressure[index] = select(select(own, relaxed, is_changed), vec4f(0.0), words == vec4u(0u));
}
