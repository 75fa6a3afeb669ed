// A coarse cell's source: the residuals of the cells that belong to it, which are those of its
// block, and any lodgers from the six around it. The kernel supplies `residual_at(cell)`.

import package::support::cube::{cube_corner, side_step};
import entry::residual_at;
import super::level::{block_counts, is_block};
import super::parents::{LODGER, OWN_BLOCK, parent_code, parents};
import super::stencil::index_in;

// Eight fine cells make a coarse one, whose faces are four times as large and twice as far apart.
const COARSE_SHARE: f32 = 0.5;

// Beyond the level, a block has no lodgers.
fn codes_of(block: vec3i) -> u32 {
    let nearest = clamp(block, vec3i(0), block_counts() - 1);
    return parents[index_in(block_counts(), nearest)] * u32(is_block(block));
}

fn codes_beside(block: vec3i, step: i32) -> vec3u {
    return vec3u(
        codes_of(block + vec3i(step, 0, 0)),
        codes_of(block + vec3i(0, step, 0)),
        codes_of(block + vec3i(0, 0, step)),
    );
}

fn coarse_source(block: vec3i) -> f32 {
    var sum = 0.0;
    let own_codes = codes_of(block);
    let has_lodgers_near = any((codes_beside(block, -1) | codes_beside(block, 1)) != vec3u(0u));
    for (var child = 0u; child < 8u; child++) {
        let code = parent_code(own_codes, child);
        let is_own = code == 0u || code == LODGER + OWN_BLOCK;
        sum += f32(is_own) * residual_at(2 * block + cube_corner(child));
    }
    for (var side = 0u; side < 6u && has_lodgers_near; side++) {
        // Its lodgers name the side on which this block is to them.
        let other = block - side_step(side);
        let codes = codes_of(other);
        for (var child = 0u; child < 8u && codes != 0u; child++) {
            if parent_code(codes, child) == LODGER + side {
                sum += residual_at(2 * other + cube_corner(child));
            }
        }
    }
    return COARSE_SHARE * sum;
}
