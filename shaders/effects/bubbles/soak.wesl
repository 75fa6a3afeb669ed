// Each thread works out one vertex's soap and wetness. `Soaking::update` does the same on the CPU.

import package::gpu::workgroups::WORKGROUP;
import super::coat::Coat;
import super::life::soap_at;

struct SoakParams {
    vertex_count: u32,
    // The wetness that is lost since the last time.
    drying: f32,
}

// The bubbles that are nearest to a vertex, and how much of its soap each is.
struct SoapSources {
    bubbles: vec4u,
    weights: vec4f,
}

var<uniform> params: SoakParams;
var<storage, read> sources: array<SoapSources>;
var<storage, read> lives: array<f32>;
var<storage, read_write> coat: array<Coat>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < params.vertex_count {
        let near = sources[thread.x];
        var soap = 0.0;
        for (var index = 0; index < 4; index++) {
            soap += near.weights[index] * soap_at(lives[near.bubbles[index]]);
        }
        soap = min(soap, 1.0);
        coat[thread.x] = Coat(soap, max(coat[thread.x].wetness - params.drying, soap));
    }
}
