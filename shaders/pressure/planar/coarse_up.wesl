// The V-cycle's way up through a coarse level: adds the next level's correction, then sweeps twice,
// black first, to mirror the way down. A workgroup takes a tile, and a thread 2x2 cells; see
// `coarse_tile.wesl`.

import super::coarse_tile::{Family, load_family, relax_color, store_family, tile};
import super::correct::corrected;
import super::level::TILE_BLOCKS;

fn sweep(own: Family) {
    relax_color(own.oe, own.eo);
    relax_color(own.ee, own.oo);
}

@if(two_slots)
fn sweep_twice(own: Family) {
    sweep(own);
    sweep(own);
}

// Written out, four slots' couplings would take more registers than there are.
@if(!two_slots)
fn sweep_twice(own: Family) {
    for (var count = 0; count < 2; count++) {
        sweep(own);
    }
}

@compute @workgroup_size(TILE_BLOCKS, TILE_BLOCKS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let own = load_family(group.xy, thread.xy);
    // Black cells need no starting value, since they are solved for first.
    tile[own.ee.place] = corrected(own.ee.site);
    tile[own.oo.place] = corrected(own.oo.site);
    sweep_twice(own);
    store_family(own);
}
