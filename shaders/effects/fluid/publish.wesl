// Writes the flow and dye textures, and keeps the dye for the next step. A thread takes one cell,
// and all of the dye's texels in it.
//
// A frame seldom ends with a step. The textures show the dye carried on to the frame's end, as the
// next step will carry it, so that it moves in every frame and is never late.

import super::carried_dye::dye_after;
import super::faces::center_velocity;
import super::grid::{MAX_DYE, TILE, dye_index, grid, in_grid};
import super::links::is_fluid;
import super::sample_dye::dye;

struct PublishParams {
    keeps_dye: u32,
    // The part of a step that has passed since the last, and what fading leaves in that time.
    steps_ahead: f32,
    dye_kept: f32,
}

var<uniform> params: PublishParams;
var<storage, read_write> kept_out: array<vec4f>;
var flow_out: texture_storage_2d<rgba16float, write>;
var dye_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec2i(thread.xy);
    if !in_grid(cell) {
        return;
    }
    let parts = grid.dye_scale * grid.dye_scale;
    var density = 0.0;
    for (var part = 0; part < parts; part++) {
        let texel = cell * grid.dye_scale + vec2i(part % grid.dye_scale, part / grid.dye_scale);
        var value = dye[dye_index(texel)];
        if params.keeps_dye != 0u {
            kept_out[dye_index(texel)] = value;
        }
        if params.steps_ahead > 0.0 {
            value = dye_after(texel, params.steps_ahead, params.dye_kept);
        }
        textureStore(dye_out, texel, value);
        density += value.w;
    }
    let velocity = center_velocity(cell);
    let mean_density = min(density / f32(parts), MAX_DYE);
    textureStore(flow_out, cell, vec4f(velocity, mean_density, f32(is_fluid(cell))));
}
