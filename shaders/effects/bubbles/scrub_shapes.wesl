// Each thread holds one target against every shape, all along the way that those have come.

import package::gpu::workgroups::WORKGROUP;
import package::solids::shape::{PackedShape, shape_clearance, shape_distance};
import super::scrub::{params, target_sphere, touch};

var<storage, read> shapes: array<PackedShape>;

// The way is tried in strides as long as the gap to the shape, but in at most this many.
const MAX_STRIDES: u32 = 32u;

// Moving the shape back is the same as moving the sphere on.
fn has_met(shape: PackedShape, sphere: vec4f) -> bool {
    let way = length(params.travel);
    if shape_clearance(shape, sphere.xyz) > sphere.w + way {
        return false;
    }
    var share = 0.0;
    for (var stride = 0u; stride <= MAX_STRIDES; stride++) {
        let gap = shape_distance(shape, sphere.xyz + share * params.travel) - sphere.w;
        if gap <= 0.0 || gap > (1.0 - share) * way {
            return gap <= 0.0;
        }
        share = min(share + max(gap / way, 1.0 / f32(MAX_STRIDES)), 1.0);
    }
    return false;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let sphere = target_sphere(thread.x);
    for (var index = 0u; index < select(0u, params.tool_count, sphere.w >= 0.0); index++) {
        if has_met(shapes[index], sphere) {
            touch(thread.x);
            return;
        }
    }
}
