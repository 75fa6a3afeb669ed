// Finds where a swipe's rays meet the skin. Each thread tests one triangle against all rays, from
// either side, by Moeller and Trumbore's method. `SkinRay::meet` does the same on the CPU.

import package::gpu::workgroups::WORKGROUP;
import package::layout::vertex::PosedVertex;
import package::support::ordered::ordered_bits;

struct CastParams {
    // The rays are in touch space: see `brush.wesl`.
    touch_from_model: mat4x4f,
    triangle_count: u32,
    ray_count: u32,
}

struct OpenRay {
    origin: vec3f,
    // A float that is not negative, whose bits sort as it does.
    distance: atomic<u32>,
    direction: vec3f,
}

struct OpenRays {
    // The most of each coordinate of any hit, and of its negative, as `ordered_bits`.
    bounds: array<atomic<u32>, 8>,
    list: array<OpenRay>,
}

var<uniform> params: CastParams;
var<storage, read> triangles: array<array<u32, 3>>;
var<storage, read> posed: array<PosedVertex>;
var<storage, read_write> rays: OpenRays;

// Each triangle is grown by this share of its size, so that no ray slips between two.
const OVERLAP: f32 = 1e-5;

var<workgroup> origins: array<vec3f, WORKGROUP>;
var<workgroup> directions: array<vec3f, WORKGROUP>;

fn corner_at(vertex: u32) -> vec3f {
    return (params.touch_from_model * vec4f(posed[vertex].position, 0.0)).xyz;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    origins[lane] = rays.list[lane].origin;
    directions[lane] = rays.list[lane].direction;
    let corners = triangles[min(thread.x, params.triangle_count - 1u)];
    let a = corner_at(corners[0]);
    let first_edge = corner_at(corners[1]) - a;
    let second_edge = corner_at(corners[2]) - a;
    let normal = cross(first_edge, second_edge);
    workgroupBarrier();
    for (var index = 0u; index < params.ray_count; index++) {
        let offset = origins[index] - a;
        let facing = -dot(directions[index], normal);
        let swept = cross(offset, directions[index]);
        // The shares of the two edges and the distance along the ray, each times abs(facing).
        let found = sign(facing)
            * vec3f(dot(swept, second_edge), -dot(swept, first_edge), dot(offset, normal));
        let slack = OVERLAP * abs(facing);
        if min(found.x, found.y) >= -slack
            && found.x + found.y <= abs(facing) + slack
            && found.z >= 0.0
            && abs(facing) > 1e-30
        {
            let distance = abs(found.z / facing);
            atomicMin(&rays.list[index].distance, bitcast<u32>(distance));
            let hit = ordered_bits(origins[index] + distance * directions[index]);
            for (var axis = 0; axis < 3; axis++) {
                atomicMax(&rays.bounds[axis], hit[axis]);
                atomicMax(&rays.bounds[4 + axis], ~hit[axis]);
            }
        }
    }
}
