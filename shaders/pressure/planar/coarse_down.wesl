// The V-cycle's way down through a coarse level: two sweeps from zero, whose residual becomes the
// next level's source. A workgroup takes a tile, and a thread 2x2 cells; see `coarse_tile.wesl`.

import super::coarse::{membership, parents};
import super::coarse_tile::{
    Child, load_child, load_family, relax_color, relaxed, store_family, tile,
};
import super::level::{TILE_BLOCKS, coarse_index};
import super::site::coarse_diagonals;
import super::slots::widen;

var<storage, read_write> coarse_sources_out: array<vec4f>;

// Returns a red cell's residual, sorted into its parents' slots. Black cells have none, since they
// have just been solved for.
fn handed_down(red: Child) -> vec4f {
    let residual = (relaxed(red) - tile[red.place]) * coarse_diagonals[red.site.index];
    let by_parent = membership(parents[red.site.index]) * widen(residual);
    return select(vec4f(0.0), by_parent, red.is_kept);
}

@compute @workgroup_size(TILE_BLOCKS, TILE_BLOCKS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let own = load_family(group.xy, thread.xy);
    // The first red half of a sweep, in which all neighbours are still zero.
    tile[own.ee.place] = own.ee.site.source * own.ee.site.weight;
    tile[own.oo.place] = own.oo.site.source * own.oo.site.weight;
    // Black, red and black. Written out, compilers keep all four children's couplings unpacked
    // between them, which takes more registers than there are.
    for (var turn = 1u; turn < 4u; turn++) {
        let shift = turn % 2u;
        let lower = load_child(own.coarse, thread.xy, vec2u(shift, 0u));
        relax_color(lower, load_child(own.coarse, thread.xy, vec2u(1u - shift, 1u)));
    }
    workgroupBarrier();
    store_family(own);
    if own.ee.is_kept {
        coarse_sources_out[coarse_index(own.coarse)] = handed_down(own.ee) + handed_down(own.oo);
    }
}
