// A mesh's triangles in a tree of boxes (see `spatial/box_tree.wesl`). Lengths are in voxels.

// How many triangles a leaf holds.
const LEAF_TRIANGLES: u32 = 4u;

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
}

struct Corners {
    a: vec3f,
    b: vec3f,
    c: vec3f,
}

// What the triangles below a node look like from afar.
struct Bunch {
    low: vec3f,
    area: f32,
    high: vec3f,
    // The sums, by area, of their normals and of their centres.
    facing: vec3f,
    center_sum: vec3f,
}

var<uniform> params: FieldParams;

fn no_bunch() -> Bunch {
    return Bunch(vec3f(1e18), 0.0, vec3f(-1e18), vec3f(0.0), vec3f(0.0));
}

fn joined(a: Bunch, b: Bunch) -> Bunch {
    let low = min(a.low, b.low);
    let high = max(a.high, b.high);
    return Bunch(low, a.area + b.area, high, a.facing + b.facing, a.center_sum + b.center_sum);
}

// The normal, as long as twice the area.
fn doubled_facing(triangle: Corners) -> vec3f {
    return cross(triangle.b - triangle.a, triangle.c - triangle.a);
}
