// Adds up what pushes the gas at each cell's centre: confinement, buoyancy, turbulence and the
// emitters. The fourth channel gets the volume that flames and emitters make there.

import package::gpu::voxels::store_voxel;
import package::solids::obstacle::{obstacle_velocity, obstacles};
import super::cull::{find_near_shapes, next_near_shape};
import super::eddies::eddies_at;
import super::emitter::{emitter_cover, emitters, patchiness};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas, limit_speed};

// In a cell's volumes a step.
const MAX_EXPANSION: f32 = 4.0;
// Turbulence has a second octave, which is so much finer and so strong. Chosen by eye.
const SECOND_FINENESS: f32 = 2.0;
const SECOND_STRENGTH: f32 = 0.7;

var flow: texture_3d<f32>;
var contents: texture_3d<f32>;
var swirls: texture_3d<f32>;
var clamped: sampler;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    find_near_shapes(group, lane, 1.0);
    let cell = vec3i(thread);
    if any(cell >= gas.size) {
        return;
    }
    let center = vec3f(cell) + 0.5;
    let held = textureSampleLevel(contents, clamped, center / vec3f(gas.size), 0.0);
    var push = gas.buoyancy * (held.y - gas.smoke_weight * held.x);
    let unrest = gas.turbulence * length(push);
    if unrest > 0.0 {
        let finer = SECOND_STRENGTH * eddies_at(center, SECOND_FINENESS);
        push += unrest * (eddies_at(center, 1.0) + finer);
    }
    if gas.vorticity > 0.0 {
        push += textureLoad(swirls, cell, 0).xyz;
    }
    var expansion = gas.expansion * held.w;
    for (var at = next_near_shape(0u); at < gas.item_count; at = next_near_shape(at + 1u)) {
        let emitter = emitters[at];
        let cover = emitter_cover(at, center, 1.0);
        if cover > 0.0 {
            let wanted = limit_speed(emitter.jet + obstacle_velocity(obstacles[at], center));
            let velocity = textureLoad(flow, cell, 0).xyz + push;
            push += cover * (1.0 - exp(-emitter.drag)) * (wanted - velocity);
            expansion += cover * emitter.expansion * patchiness(emitter, center);
        }
    }
    store_voxel(cell, vec4f(limit_speed(push), clamp(expansion, -MAX_EXPANSION, MAX_EXPANSION)));
}
