// Adds the coarser level's correction to the pressure, in place. A thread takes a quad, which is a
// row of two blocks.

import package::gpu::workgroups::WORKGROUP;
@publish import super::coarse_pressure::coarse_pressure_at;
import super::correction::row_correction;
import super::level::level;
import super::operator::{quad_count, quad_of};

var<storage, read_write> pressure: array<vec4f>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < quad_count() {
        let quad = quad_of(thread.x);
        let first = vec3i(4 * quad.x, quad.y % level.size.y, quad.y / level.size.y);
        pressure[thread.x] += vec4f(row_correction(first), row_correction(first + vec3i(2, 0, 0)));
    }
}
