// Copies a cloud's voxels into the fine atlas, faded toward its open sides, and notes which parts
// of each brick hold anything. A thread takes the voxels of one coarse texel.

import package::gpu::voxels::store_voxel;
import package::support::cube::cube_corner;
import super::cloud::BRICK_SIDE;
import super::fire::{FireLook, extinctions};

struct CloudGatherParams {
    look: FireLook,
    // One over the width of the fade at the low sides and the high ones, or zero for none.
    low_fades: vec3f,
    contents_page: i32,
    high_fades: vec3f,
    tint_page: i32,
    // How far the march looks upstream for each unit of the flow.
    lag: f32,
}

// A voxel of less optical depth than this counts as clear.
const LEAST_DEPTH: f32 = 2e-5;
// The radius of the box's edges, in widths of the fade.
const ROUNDING: f32 = 2.0;

var<uniform> params: CloudGatherParams;
var contents: texture_3d<f32>;
var tints: texture_3d<f32>;
var flow: texture_3d<f32>;
var clamped: sampler;
// For each brick and each axis, four bits for the layers of texels that hold anything.
var<storage, read_write> bricks_out: array<u32>;

var<workgroup> layers_held: atomic<u32>;

// Returns the share of the contents that is shown. The box's edges and corners are rounded off, and
// the fade is steep enough to thin even thick smoke gradually.
fn edge_fade(place: vec3f, size: vec3f) -> f32 {
    let low = (1.0 - place * params.low_fades / ROUNDING) * sign(params.low_fades);
    let high = (1.0 - (size - place) * params.high_fades / ROUNDING) * sign(params.high_fades);
    let inside = ROUNDING * (1.0 - length(max(max(low, high), vec3f(0.0))));
    let eased = smoothstep(0.0, 1.0, inside);
    return eased * eased;
}

fn is_visible(held: vec4f) -> bool {
    return dot(extinctions(params.look, held), vec2f(1.0)) > LEAST_DEPTH;
}

@compute @workgroup_size(BRICK_SIDE, BRICK_SIDE, BRICK_SIDE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) brick: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    if lane == 0u {
        atomicStore(&layers_held, 0u);
    }
    workgroupBarrier();
    let counts = textureDimensions(contents);
    let size = vec3f(counts);
    var holds_any = false;
    for (var child = 0u; child < 8u; child++) {
        let voxel = 2u * thread + vec3u(cube_corner(child));
        if all(voxel < counts) {
            let fade = edge_fade(vec3f(voxel) + 0.5, size);
            let held = textureLoad(contents, voxel, 0) * vec4f(fade, 1.0, 1.0, fade);
            store_voxel(vec3i(voxel) + vec3i(0, 0, params.contents_page), held);
            if params.tint_page > 0 {
                let tint = fade * textureLoad(tints, voxel, 0);
                store_voxel(vec3i(voxel) + vec3i(0, 0, params.tint_page), tint);
            }
            holds_any = holds_any || is_visible(held);
        }
    }
    if params.lag > 0.0 && all(2u * thread < counts) {
        let middle = vec3f(2u * thread + 1u);
        let way = params.lag * textureSampleLevel(flow, clamped, middle / size, 0.0).xyz;
        let upstream = textureSampleLevel(contents, clamped, (middle - way) / size, 0.0);
        holds_any = holds_any || is_visible(upstream * edge_fade(middle, size));
    }
    if holds_any {
        atomicOr(&layers_held, dot(vec3u(1u) << local, vec3u(1u, 16u, 256u)));
    }
    workgroupBarrier();
    if lane == 0u {
        let bricks = (counts + 2u * BRICK_SIDE - 1u) / (2u * BRICK_SIDE);
        bricks_out[brick.x + bricks.x * (brick.y + bricks.y * brick.z)] = atomicLoad(&layers_held);
    }
}
