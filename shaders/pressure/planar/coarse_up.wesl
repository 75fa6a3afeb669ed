// The V-cycle's way up through a coarse level: adds the next level's correction, then sweeps twice,
// black first, to mirror the way down. A workgroup takes a tile, and a thread 2x2 cells; see
// `coarse_tile.wesl`.

import super::coarse_tile::{load_family, relax_color, store_family, tile};
import super::correct::corrected;
import super::level::TILE_BLOCKS;

@compute @workgroup_size(TILE_BLOCKS, TILE_BLOCKS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let own = load_family(group.xy, thread.xy);
    // Black cells need no starting value, since they are solved for first.
    tile[own.ee.place] = corrected(own.ee.site);
    tile[own.oo.place] = corrected(own.oo.site);
    @unroll for (var sweep = 0; sweep < 2; sweep++) {
        relax_color(own.oe, own.eo);
        relax_color(own.ee, own.oo);
    }
    store_family(own);
}
