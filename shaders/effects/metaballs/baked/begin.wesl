// One thread starts a bake, if that is demanded.

import package::effects::metaballs::locate::grid;
import package::spatial::demand::is_demanded;
import super::tally::{bake, params};

@compute @workgroup_size(1)
fn main() {
    bake.is_baking = u32(is_demanded(params.ticket));
    if is_demanded(params.ticket) {
        bake.has_failed = u32(grid.level_count != 1u);
        atomicStore(&bake.candidates, 0u);
        atomicStore(&bake.bricks, 0u);
    }
}
