// Sampling voxels beside a wall.

import package::support::cube::cube_corner;
import super::grid::{cell_at, gas, voxel_center, voxel_counts};
import super::surroundings::can_reach;

// Blends only the voxels that gas at a place can reach, so that nothing comes from behind a wall,
// and the wall's own emptiness thins nothing. `around` is that of the place's cell.
fn reachable_blend(voxels: texture_3d<f32>, place: vec3f, around: u32) -> vec4f {
    let among = clamp(place * f32(gas.scale) - 0.5, vec3f(0.0), vec3f(voxel_counts() - 1));
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let offset = vec3u(cube_corner(corner));
        let voxel = min(vec3i(among) + vec3i(offset), voxel_counts() - 1);
        let shares = select(1.0 - fract(among), fract(among), offset == vec3u(1u));
        let is_reached = can_reach(around, vec3i(voxel_center(voxel)) - cell_at(place));
        let weight = shares.x * shares.y * shares.z * f32(is_reached);
        sum += weight * textureLoad(voxels, voxel, 0);
        total += weight;
    }
    return sum / max(total, 1e-6);
}
