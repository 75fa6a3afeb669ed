// Gives the pressure solver its sources: what flows into each cell, and the volume made in it.

import package::pressure::volume::stencil::index_in;
import super::faces::{faces_at, high_faces};
import super::grid::{GAS_TILE_SIDE, GAS_TILE_WIDTH, gas};

var departed: texture_3d<f32>;
var<storage, read> stencils: array<u32>;
var<storage, read_write> residual_out: array<f32>;

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = vec3i(thread);
    if all(cell < gas.size) {
        let index = index_in(gas.size, cell);
        let inflow = dot(faces_at(cell) - high_faces(cell), vec3f(1.0));
        let expansion = textureLoad(departed, cell, 0).w;
        residual_out[index] = select(0.0, inflow + expansion, stencils[index] != 0u);
    }
}
