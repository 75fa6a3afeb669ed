// A mesh's triangles in a tree of boxes (see `spatial/box_tree.wesl`). Lengths are in voxels.

import package::spatial::box_tree::TreeBox;

// How many triangles a leaf holds.
const LEAF_TRIANGLES: u32 = 4u;

// Only samples this near look for their nearest triangle, and the rest learn of it from those. From
// the middle of a ball, a search would have to try every triangle.
const SEARCH_RANGE: f32 = 3.5;

struct FieldParams {
    // Where the first sample is, in the mesh's units.
    origin: vec3f,
    per_voxel: f32,
    counts: vec3u,
    triangle_count: u32,
    leaf_count: u32,
    // The first node, or layer of samples, that a dispatch works on; or the step of a flood.
    first: u32,
    is_hollow: u32,
    is_animated: u32,
    // Whether the pose has turned the triangles inside out.
    is_mirrored: u32,
}

struct Corners {
    a: vec3f,
    b: vec3f,
    c: vec3f,
}

var<uniform> params: FieldParams;

fn empty_box() -> TreeBox {
    return TreeBox(vec3f(1e18), 0u, vec3f(-1e18));
}

fn joined(a: TreeBox, b: TreeBox) -> TreeBox {
    return TreeBox(min(a.low, b.low), 0u, max(a.high, b.high));
}

// The normal, as long as twice the area.
fn doubled_facing(triangle: Corners) -> vec3f {
    return cross(triangle.b - triangle.a, triangle.c - triangle.a);
}
