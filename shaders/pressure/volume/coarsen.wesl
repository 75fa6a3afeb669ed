// Builds the next coarser level's equations, with a thread for each block; `parents.wesl` has the
// idea. A coarse face conducts the mean of its four fine ones, of which only those between members
// count. That is rounded up, so that no opening closes.

import package::support::cube::{cube_corner, side_step};
import super::level::{block_counts, is_block, is_cell, level, nearest_index};
import super::parents::{LODGER, NO_PARENT, OWN_BLOCK};
import super::stencil::{FACE_TO_AIR, OUTLET_SHIFT, diagonals, index_in, side_bits};
import super::tile::{
    TILE_DEPTH, TILE_HEIGHT, TILE_LANES, TILE_STRIDES, TILE_WIDTH, block_of, is_inside_halo,
};

// In fifteenths. A face that conducts less, such as a wall with a door in it, divides a block. At
// half of this, a house with a small door took twice the iterations.
const GOOD_CONNECTION: u32 = 9u;
// The stencil of a cell with six open faces and no outlet, and the members of a block of those.
const OPEN_CELL: u32 = 0xffffffu;
const ALL_MEMBERS: u32 = 0xffu;

var<storage, read> stencils: array<u32>;
var<storage, read_write> parents_out: array<u32>;
var<storage, read_write> coarse_stencils_out: array<u32>;

var<private> children: array<u32, 8>;
// For each block, a bit for each of its cells.
var<workgroup> members: array<u32, TILE_LANES>;

// Returns the piece that a cell is in. `links` has a bit for each cell that is well connected to
// the next along each axis.
fn piece_around(seed: u32, links: vec3u) -> u32 {
    var piece = seed;
    @unroll for (var round = 0u; round < 4u; round++) {
        piece |= ((piece & links.x) << 1u) | ((piece >> 1u) & links.x);
        piece |= ((piece & links.y) << 2u) | ((piece >> 2u) & links.y);
        piece |= ((piece & links.z) << 4u) | ((piece >> 4u) & links.z);
    }
    return piece;
}

fn largest_piece() -> u32 {
    var links = vec3u(0u);
    var left = 0u;
    @unroll for (var child = 0u; child < 8u; child++) {
        let word = children[child];
        let high = vec3u(side_bits(word, 1u), side_bits(word, 3u), side_bits(word, 5u));
        let is_linked = (high >= vec3u(GOOD_CONNECTION)) & (cube_corner(child) == vec3i(0));
        links |= vec3u(is_linked) << vec3u(child);
        left |= u32(word != 0u) << child;
    }
    let low_weights = diagonals(vec4u(children[0], children[1], children[2], children[3]));
    let high_weights = diagonals(vec4u(children[4], children[5], children[6], children[7]));
    var largest = 0u;
    var most = 0.0;
    while left != 0u {
        let piece = piece_around(left & (0u - left), links);
        let bits = vec4u(piece) >> vec4u(0u, 1u, 2u, 3u);
        let weight = dot(vec4f(bits & vec4u(1u)), low_weights)
            + dot(vec4f((bits >> vec4u(4u)) & vec4u(1u)), high_weights);
        largest = select(largest, piece, weight > most);
        most = max(most, weight);
        left &= ~piece;
    }
    return largest;
}

// Returns whether a cell's neighbour on a side is in another block.
fn leads_out(child: u32, side: u32) -> bool {
    return ((child >> (side / 2u)) & 1u) == side % 2u;
}

// Returns a cell's conductance on a side, if the neighbour there is a member of its block.
fn toward_member(lane: u32, child: u32, side: u32) -> u32 {
    let step = dot(side_step(side), vec3i(TILE_STRIDES)) * i32(leads_out(child, side));
    let is_member = (members[i32(lane) + step] >> (child ^ (1u << (side / 2u)))) & 1u;
    return is_member * side_bits(children[child], side);
}

// On a side of odd length the last block has one layer, and is nearer than a conductance can tell.
// Where air lies behind it, the cells before it get the rest as an outlet of their own.
fn past_last_layer(cell: vec3i, is_linked: vec3<bool>) -> u32 {
    const REST = 2u;
    var rest = 0u;
    @unroll for (var axis = 0u; axis < 3u; axis++) {
        let next = cell + side_step(2u * axis + 1u);
        if is_linked[axis] && next[axis] == level.size[axis] - 1 {
            let outlet = stencils[index_in(level.size, next)] >> OUTLET_SHIFT;
            rest += REST * u32(outlet >= FACE_TO_AIR);
        }
    }
    return rest;
}

fn is_among_whole_blocks(lane: u32) -> bool {
    let low = lane - TILE_STRIDES;
    let high = lane + TILE_STRIDES;
    let before = members[low.x] & members[low.y] & members[low.z];
    return (before & members[high.x] & members[high.y] & members[high.z]) == ALL_MEMBERS;
}

@compute @workgroup_size(TILE_WIDTH, TILE_HEIGHT, TILE_DEPTH)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let block = block_of(group, local);
    var is_open = true;
    @unroll for (var child = 0u; child < 8u; child++) {
        let cell = 2 * block + cube_corner(child);
        children[child] = select(0u, stencils[nearest_index(cell)], is_cell(cell));
        is_open &= children[child] == OPEN_CELL;
    }
    var own = ALL_MEMBERS;
    if !is_open {
        own = largest_piece();
    }
    members[lane] = own;
    workgroupBarrier();
    if !is_inside_halo(local) || !is_block(block) {
        return;
    }
    let index = index_in(block_counts(), block);
    // Only near walls and sides is there anything to work out.
    if is_open && is_among_whole_blocks(lane) && all(block < block_counts() - 2) {
        coarse_stencils_out[index] = OPEN_CELL;
        parents_out[index] = 0u;
        return;
    }
    var low = vec3u(0u);
    var high = vec3u(0u);
    var outlet = 0u;
    var parents = 0u;
    @unroll for (var child = 0u; child < 8u; child++) {
        let is_high = vec3u(cube_corner(child));
        if ((own >> child) & 1u) != 0u {
            let sides = vec3u(0u, 2u, 4u) + is_high;
            let outward = vec3u(
                toward_member(lane, child, sides.x),
                toward_member(lane, child, sides.y),
                toward_member(lane, child, sides.z),
            );
            low += outward * (1u - is_high);
            high += outward * is_high;
            outlet += children[child] >> OUTLET_SHIFT;
            let cell = 2 * block + cube_corner(child);
            outlet += past_last_layer(cell, (outward * is_high) != vec3u(0u));
        } else if children[child] != 0u {
            var code = NO_PARENT;
            var best = 0u;
            for (var side = 0u; side < 6u; side++) {
                let conductance = toward_member(lane, child, side);
                let its_code = LODGER + select(OWN_BLOCK, side, leads_out(child, side));
                code = select(code, its_code, conductance > best);
                best = max(best, conductance);
            }
            parents |= code << (4u * child);
        }
    }
    let pairs = ((low + 3u) / 4u) | (((high + 3u) / 4u) << vec3u(4u));
    let gains = select(vec3f(1.0), level.last_gains, block == block_counts() - 1);
    let to_air = u32(ceil(0.25 * f32(outlet) * max(gains.x, max(gains.y, gains.z))));
    let bytes = vec4u(pairs, min(to_air, 255u)) << vec4u(0u, 8u, 16u, OUTLET_SHIFT);
    coarse_stencils_out[index] = bytes.x | bytes.y | bytes.z | bytes.w;
    parents_out[index] = parents;
}
