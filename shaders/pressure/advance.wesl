// Takes one step of conjugate gradients; `steps.wesl` has the algebra. Each workgroup finds the
// step's direction and length from the dot products, and each thread then updates its share of the
// quads.

import package::gpu::workgroups::WORKGROUP;
@if(!in_3d) import super::planar::level::level;
@if(!in_3d) import super::planar::operator::{apply_operator, quad_count, quad_of};
@if(in_3d) import super::volume::level::level;
@if(in_3d) import super::volume::operator::{apply_operator, quad_count, quad_of};
import super::steps::{
    CONJUGATE, Dots, WARM_START, applied, direction, partials, proposal, residual, sum_dots,
};
@publish import super::steps::load_quad;

var<storage, read_write> pressure: array<vec4f>;

// Divides, or returns zero unless the denominator is safely above zero.
fn quotient(numerator: f32, denominator: f32) -> f32 {
    return select(0.0, numerator / max(denominator, 1e-30), denominator > 1e-30);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    var own = Dots();
    for (var index = lane; index < level.partials; index += WORKGROUP) {
        let curvatures = own.curvatures + partials[index].curvatures;
        let slopes = own.slopes + partials[index].slopes;
        own = Dots(curvatures, slopes);
    }
    let dots = sum_dots(lane, own);
    let beta = quotient(dots.curvatures.y, dots.curvatures.z);
    // r.d and d.Ad for the new direction.
    let slope = dots.slopes.x - beta * dots.slopes.y;
    let curvature = dots.curvatures.x - beta * dots.curvatures.y;
    // Unclamped, rounding makes a converged solve drift away again.
    let length = clamp(quotient(slope, curvature), 0.0, level.max_step);
    for (var index = thread.x; index < quad_count(); index += WORKGROUP * level.partials) {
        if level.stage == WARM_START {
            residual[index] -= length * applied[index];
            pressure[index] *= length;
            continue;
        }
        var d = proposal[index];
        var q = apply_operator(0u, quad_of(index));
        if level.stage == CONJUGATE {
            d -= beta * direction[index];
            q -= beta * applied[index];
        }
        direction[index] = d;
        applied[index] = q;
        residual[index] -= length * q;
        pressure[index] += length * d;
    }
}
