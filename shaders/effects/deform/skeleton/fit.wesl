// Each thread finds the rigid motion that best matches where one body's knots went: their mean
// shift, and the rotation in the polar decomposition of their covariance (Kabsch's method).
// `src/effects/deform/bodies.rs` is the same on the CPU.

import package::effects::deform::change::{
    Change, IDENTITY, cofactors, continued, norm, outer, plus,
};
import package::gpu::workgroups::WORKGROUP;
import super::knot::{knots, skeleton};

// Where each body's knots start among the samples, and then where the last one's end.
var<storage, read> body_starts: array<u32>;
var<storage, read> body_samples: array<u32>;
var<storage, read> changes: array<Change>;
var<storage, read_write> body_changes: array<Change>;

// A flat pane's covariance says nothing of its third axis, so a little of the gradient is added.
const STEADYING: f32 = 0.002;
// Newton's steps. Each averages the matrix with its inverse transpose, both scaled to one size.
const POLAR_STEPS: u32 = 10u;

fn in_units(knot: u32) -> vec3f {
    return (knots[knot].position - skeleton.origin) / skeleton.unit;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= skeleton.body_count {
        return;
    }
    let range = vec2u(body_starts[thread.x], body_starts[thread.x + 1u]);
    let share = 1.0 / f32(range.y - range.x);
    var center = vec3f(0.0);
    var mean = Change();
    for (var index = range.x; index < range.y; index++) {
        center += share * in_units(body_samples[index]);
        mean = plus(mean, share, changes[body_samples[index]]);
    }
    var covariance = mat3x3f();
    var spread = 0.0;
    var is_still = true;
    for (var index = range.x; index < range.y; index++) {
        let arm = in_units(body_samples[index]) - center;
        let shift = changes[body_samples[index]].shift;
        covariance += outer(arm + (shift - mean.shift) / skeleton.unit, arm) * share;
        spread += share * dot(arm, arm);
        is_still = is_still && all(shift == vec3f(0.0));
    }
    var rotation = covariance * (1.0 / max(spread, 1e-12)) + (IDENTITY + mean.gradient) * STEADYING;
    if is_still || determinant(rotation) <= 0.0 {
        body_changes[thread.x] = Change(mean.shift, mat3x3f());
        return;
    }
    for (var step = 0u; step < POLAR_STEPS; step++) {
        let inverse = cofactors(rotation);
        rotation = rotation * (1.0 / norm(rotation)) + inverse * (1.0 / norm(inverse));
    }
    let gradient = rotation * (sqrt(3.0) / norm(rotation)) - IDENTITY;
    body_changes[thread.x] = continued(Change(mean.shift, gradient), -skeleton.unit * center);
}
