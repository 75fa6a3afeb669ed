// How the surface is curved, from the levels.

import super::fullness::level_beside;
import super::grid::block_step;

// A drop that is smaller than a cell is not resolved.
const MAX_CURVATURE: f32 = 2.0;

// The sum of the two curvatures between a cell of liquid and one of air: positive on a drop.
fn curvature_between(inner: vec3i, outer: vec3i) -> f32 {
    var slope = vec3f(0.0);
    // The second derivatives: along each axis, and across the other two.
    var bends = vec3f(0.0);
    var twists = vec3f(0.0);
    for (var neighbor = 0u; neighbor < 27u; neighbor++) {
        let step = block_step(neighbor);
        let level = min(level_beside(inner, step), 1.0) + max(level_beside(outer, step), 0.0);
        // Each derivative is blurred along the axes that it does not follow.
        let blur = select(vec3f(0.25), vec3f(0.5), step == vec3i(0));
        let first = 0.5 * vec3f(step);
        let second = select(vec3f(1.0), vec3f(-2.0), step == vec3i(0));
        slope += level * first * blur.yzx * blur.zxy;
        bends += level * second * blur.yzx * blur.zxy;
        twists += level * blur * first.yzx * first.zxy;
    }
    // Within a thin sheet there is next to no slope.
    let steepness = max(length(slope), 0.2);
    let normal = slope / max(length(slope), 1e-6);
    let across = dot(bends, 1.0 - normal * normal) - 2.0 * dot(twists, normal.yzx * normal.zxy);
    return clamp(-across / steepness, -MAX_CURVATURE, MAX_CURVATURE);
}
