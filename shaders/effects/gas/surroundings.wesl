// Where the walls are, as seen from each cell: a word with a bit for each of the 27 cells around
// it, which is set if gas can get there without leaving the box between the two. So a cell behind a
// wall, or behind the edge where two wall cells meet, does not count. A solid cell's word is zero.
// Beyond the grid, the nearest cell stands in.

import package::pressure::volume::stencil::index_in;
import super::grid::{are_open, gas, nearest_cell};

const NO_WALLS: u32 = 0x7ffffffu;

var<storage, read> surroundings: array<u32>;

fn surroundings_of(cell: vec3i) -> u32 {
    if gas.obstacle_count == 0u {
        return NO_WALLS;
    }
    return surroundings[index_in(gas.size, nearest_cell(cell))];
}

fn can_reach(around: u32, offset: vec3i) -> bool {
    let bit = dot(clamp(offset, vec3i(-1), vec3i(1)) + 1, vec3i(1, 3, 9));
    return ((around >> u32(bit)) & 1u) != 0u;
}

// Returns which of a site's faces exist and let gas through, from its nearest cell's word.
fn open_faces(site: vec3i, around: u32) -> vec3<bool> {
    let is_last = site == gas.size;
    let is_face = !(is_last.yzx | is_last.zxy);
    let is_low_reached = ((vec3u(around) >> vec3u(12u, 10u, 4u)) & vec3u(1u)) != vec3u(0u);
    let is_low_open = is_low_reached & ((site > vec3i(0)) | are_open(0u));
    return is_face & select(is_low_open, are_open(1u) & vec3(around != 0u), is_last);
}
