// Finds the dot products for one step of conjugate gradients; `steps.wesl` has the algebra. Each
// workgroup writes their sums over its share of the quads. A warm start also keeps A z for
// `advance`.

import package::gpu::workgroups::WORKGROUP;
@if(!in_3d) import super::planar::level::level;
@if(!in_3d) import super::planar::operator::{apply_operator, quad_count, quad_of};
@if(in_3d) import super::volume::level::level;
@if(in_3d) import super::volume::operator::{apply_operator, quad_count, quad_of};
import super::steps::{
    CONJUGATE, Dots, WARM_START, applied, direction, partials, proposal, residual, sum_dots,
};
@publish import super::steps::load_quad;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    var dots = Dots();
    for (var index = thread.x; index < quad_count(); index += WORKGROUP * level.partials) {
        let z = proposal[index];
        let r = residual[index];
        let w = apply_operator(0u, quad_of(index));
        dots.curvatures.x += dot(z, w);
        dots.slopes.x += dot(r, z);
        if level.stage == WARM_START {
            applied[index] = w;
        } else if level.stage == CONJUGATE {
            let z_dot_q = dot(z, applied[index]);
            let d_dot_q = dot(direction[index], applied[index]);
            dots.curvatures += vec4f(0.0, z_dot_q, d_dot_q, 0.0);
            dots.slopes.y += dot(r, direction[index]);
        }
    }
    let sum = sum_dots(lane, dots);
    if lane == 0u {
        partials[group.x] = sum;
    }
}
