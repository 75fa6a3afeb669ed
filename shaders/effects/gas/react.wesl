// Does to each voxel what happens in its own place: emitters, burning and fading. With the feature
// `tint`, it does that to the colour instead: colour times smoke, and the smoke that has any.

@if(!tint) import package::support::cube::side_step;
import super::cull::{find_near_shapes, next_near_shape};
import super::emitter::{PackedGasEmitter, emitter_cover, emitters, patchiness};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas, voxel_center, voxel_counts};
import super::rounding::store_rounded;
@if(!tint) import super::status::status;
import super::surroundings::surroundings_of;

// Less smoke or fuel than the smallest normal half float is none, and so is less heat than this.
const LEAST_AMOUNT: f32 = 6.2e-5;
const LEAST_HEAT: f32 = 0.05;
const MAX_SMOKE: f32 = 1000.0;
const MAX_HEAT: f32 = 10000.0;

var contents: texture_3d<f32>;
@if(tint) var tints: texture_3d<f32>;

@if(!tint)
fn start_from(voxel: vec3i) -> vec4f {
    // `correct_voxels.wesl` sets it again if it finds anything.
    if all(voxel == vec3i(0)) {
        status.is_occupied = 0u;
    }
    return textureLoad(contents, voxel, 0);
}

// Returns the contents after an emitter has brought them this share of the way up to its amounts.
@if(!tint)
fn emitted(held: vec4f, voxel: vec3i, emitter: PackedGasEmitter, share: f32) -> vec4f {
    return vec4f(held.xyz + share * max(emitter.amounts - held.xyz, vec3f(0.0)), held.w);
}

// Fuel burns where it is hot enough, or the voxel beside it is. So a flame spreads by itself, but
// never through a wall, whose voxels are cold.
@if(!tint)
fn aged(held: vec4f, voxel: vec3i) -> vec4f {
    var hottest = held.y;
    for (var side = 0u; side < 6u && held.z > 0.0 && hottest < gas.ignition; side++) {
        let other = voxel + side_step(side);
        let beside = textureLoad(contents, clamp(other, vec3i(0), voxel_counts() - 1), 0);
        hottest = max(hottest, beside.y);
    }
    let flame = f32(hottest >= gas.ignition) * saturate(held.z / max(-gas.burn.z, LEAST_AMOUNT));
    let kept = vec3f(gas.kept.xy, select(gas.kept.z, 1.0, flame > 0.0));
    let left = min(kept * (held.xyz + flame * gas.burn), vec3f(MAX_SMOKE, MAX_HEAT, 1.0));
    let is_any = left >= vec3f(LEAST_AMOUNT, LEAST_HEAT, LEAST_AMOUNT);
    return vec4f(select(vec3f(0.0), left, is_any), flame);
}

@if(tint)
fn start_from(voxel: vec3i) -> vec4f {
    return textureLoad(tints, voxel, 0);
}

// The new smoke also takes the place of the old, so that an emitter can change its colour.
@if(tint)
fn emitted(held: vec4f, voxel: vec3i, emitter: PackedGasEmitter, share: f32) -> vec4f {
    let smoke = max(textureLoad(contents, voxel, 0).x, emitter.amounts.x);
    let own = f32(emitter.is_colored) * smoke * vec4f(emitter.color, 1.0);
    return mix(held, own, share * emitter.amounts.x / max(smoke, LEAST_AMOUNT));
}

@if(tint)
fn aged(held: vec4f, voxel: vec3i) -> vec4f {
    return held * gas.kept.x * f32(held.w >= LEAST_AMOUNT);
}

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let side = 1.0 / f32(gas.scale);
    find_near_shapes(group, lane, side);
    let voxel = vec3i(thread);
    if any(voxel >= voxel_counts()) {
        return;
    }
    let center = voxel_center(voxel);
    var held = start_from(voxel);
    for (var at = next_near_shape(0u); at < gas.item_count; at = next_near_shape(at + 1u)) {
        let cover = emitter_cover(at, center, side);
        if cover > 0.0 {
            var emitter = emitters[at];
            emitter.amounts *= cover * patchiness(emitter, center);
            held *= exp(-cover * emitter.erase);
            held = emitted(held, voxel, emitter, 1.0 - exp(-emitter.rate));
        }
    }
    let is_solid = surroundings_of(vec3i(center)) == 0u;
    store_rounded(voxel, select(aged(held, voxel), vec4f(0.0), is_solid));
}
