// What the two kernels that carry the velocity share; `trace.wesl` has the method.

import package::support::cube::axis_step;
import super::grid::gas;
import super::trace::{scratch_at, scratch_range};

fn face_center(site: vec3i, axis: u32) -> vec3f {
    return vec3f(site) + 0.5 * vec3f(1 - axis_step(axis));
}

// Samples one component of the velocity in a scratch texture.
fn component_at(scratch: texture_3d<f32>, place: vec3f, axis: u32) -> f32 {
    let along = axis_step(axis);
    return dot(scratch_at(scratch, place + 0.5 * vec3f(along), gas.size + along).xyz, vec3f(along));
}

// Returns the least and the most of what that blends.
fn component_range(scratch: texture_3d<f32>, place: vec3f, axis: u32) -> vec2f {
    let along = axis_step(axis);
    let range = scratch_range(scratch, place + 0.5 * vec3f(along), gas.size + along);
    return vec4f(vec3f(along), 0.0) * range;
}
