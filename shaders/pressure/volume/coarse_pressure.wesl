// The coarser level's solution, where a kernel before has left it in memory.

import super::level::block_counts;
import super::stencil::index_in;

var<storage, read> coarse_pressure: array<f32>;

fn coarse_pressure_at(block: vec3i) -> f32 {
    return coarse_pressure[index_in(block_counts(), block)];
}
