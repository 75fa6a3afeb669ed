// Slows the carried flow by the energy that confinement gave it; see `confinement.wesl`. A thread
// takes one site's two faces.

import super::grid::{TILE, are_open, grid, index_of, is_site};
import super::links::links_at;

var<storage, read> repayment: array<vec4f>;
var<storage, read_write> carried: array<vec4f>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = vec2i(thread.xy);
    if is_site(site) {
        let face = carried[index_of(site)];
        let slowed = face.xy - repayment[0].z * (face.xy - grid.wind - repayment[0].xy);
        carried[index_of(site)] = vec4f(select(face.xy, slowed, are_open(links_at(site))), face.zw);
    }
}
