// Storing half floats without a bias. Rounded to the nearest, a slow fade would never move, and
// some GPUs round toward zero, which would drain the flow. So a value goes up or down at random, as
// often as makes it right on average.

import package::gpu::voxels::store_voxel;
import package::support::noise::hash;
import super::grid::gas;

// The bits of an f32 that a half float lacks.
const LOST_BITS: u32 = 0x1fffu;

fn store_rounded(voxel: vec3i, value: vec4f) {
    let bits = bitcast<vec4u>(value);
    // The value counts too, so that the kernels of one step do not all round the same way.
    let place = dot(vec3u(voxel), vec3u(1u, 1u << 11u, 1u << 22u));
    let random = hash(hash(place + gas.seed) ^ bits.x ^ bits.y);
    let nudges = (vec4u(random) >> vec4u(0u, 6u, 12u, 19u)) & vec4u(LOST_BITS);
    store_voxel(voxel, bitcast<vec4f>((bits + nudges) & vec4u(~LOST_BITS)));
}
