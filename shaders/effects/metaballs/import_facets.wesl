// Each thread turns one of a liquid's facets into the effect's space.

import package::gpu::workgroups::WORKGROUP;
import package::layout::facet::{Facet, facet_of, facet_parts, pack_facet};

struct FacetParams {
    // Without its scale.
    model_from_body: mat4x4f,
    // Where the first goes.
    first: u32,
    capacity: u32,
}

var<uniform> params: FacetParams;
var<storage, read> given: array<vec4u>;
var<storage, read_write> facets_out: array<vec4u>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < params.capacity {
        let axes = params.model_from_body;
        let turn = mat3x3f(axes[0].xyz, axes[1].xyz, axes[2].xyz);
        let facet = facet_of(facet_parts(given[thread.x]));
        let turned = Facet(turn * facet.tensor * transpose(turn), turn * facet.to_wall);
        facets_out[params.first + thread.x] = pack_facet(turned);
    }
}
