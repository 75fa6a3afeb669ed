// Finds the pockets within each tile, and tallies each at one of its cells; see `pocket.wesl`. A
// workgroup takes a tile, and a thread one cell.

import package::pressure::planar::stencil::{SIDES, SOUTH, WEST};
import super::faces::faces;
import super::grid::{FLUID, OPEN, TILE, grid, in_grid, index_of};
import super::links::{links, links_at};
import super::pocket::{FIXED_ONE, HAS_OUTLET, inflows, label_of, params};
import package::spatial::union_find::{root_of, unite};

var<storage, read> swell: array<f32>;
var<storage, read_write> labels_out: array<u32>;
// The inflow that pressure cannot change, and the count of cells.
var<storage, read_write> tallies_out: array<vec2u>;

// For each row, a bit for each cell that is open to its west neighbour in the tile.
var<workgroup> joins_west: array<atomic<u32>, TILE>;
var<workgroup> parents: array<atomic<u32>, TILE * TILE>;
var<workgroup> sums: array<atomic<i32>, TILE * TILE>;
var<workgroup> counts: array<atomic<u32>, TILE * TILE>;

// Returns a cell's parent, for `union_find.wesl`. Within a tile, a cell's label is its lane.
fn parent_of(lane: u32) -> u32 {
    return atomicLoad(&parents[lane]);
}

fn lower_parent(lane: u32, parent: u32) -> u32 {
    return atomicMin(&parents[lane], parent);
}

// Adds to a root's tally the inflow of a cell that pressure cannot change: its swell, and what its
// walls push in. Also marks the pocket if the cell is at an open edge.
fn tally(cell: vec2i, root: u32) {
    let index = index_of(cell);
    let is_closed = (vec4u(links[index]) & SIDES) == vec4u(0u);
    var fixed = params.swell_share * swell[index];
    if any(is_closed) {
        let through = inflows(faces[index].xy, faces[index + 1].x, faces[index + grid.stride].y);
        fixed += dot(vec4f(is_closed), through);
    }
    if fixed != 0.0 {
        atomicAdd(&sums[root], i32(round(fixed * FIXED_ONE)));
    }
    let at_edge = cell.xxyy == vec4i(0, grid.size.x - 1, 0, grid.size.y - 1);
    if any(at_edge & (grid.edge_kinds == vec4u(OPEN))) {
        atomicOr(&counts[root], HAS_OUTLET);
    }
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let cell = vec2i(thread.xy);
    let own = select(0u, links_at(min(cell, grid.size)), in_grid(cell));
    atomicStore(&sums[lane], 0);
    atomicStore(&counts[lane], 0u);
    if lane < TILE {
        atomicStore(&joins_west[lane], 0u);
    }
    workgroupBarrier();
    if (own & WEST) != 0u && local.x > 0u {
        atomicOr(&joins_west[local.y], 1u << local.x);
    }
    workgroupBarrier();
    // Each run of cells in a row starts out as one set.
    let row = atomicLoad(&joins_west[local.y]);
    let into_run = countLeadingZeros(~(row << (31u - local.x)));
    atomicStore(&parents[lane], lane - into_run);
    workgroupBarrier();
    // Unite with the row below, unless the pair of cells to the west unites the same two runs.
    if (own & SOUTH) != 0u
        && local.y > 0u
        && ((row & atomicLoad(&joins_west[local.y - 1u])) & (1u << local.x)) == 0u
    {
        unite(lane, lane - TILE);
    }
    workgroupBarrier();
    let root = root_of(lane);
    if (own & FLUID) != 0u {
        tally(cell, root);
        // A run's first cell counts all of it.
        if into_run == 0u {
            atomicAdd(&counts[root], 1u + countTrailingZeros(~(row >> (local.x + 1u))));
        }
    }
    workgroupBarrier();
    if in_grid(cell) {
        let root_cell = vec2i(thread.xy - local.xy + vec2u(root % TILE, root / TILE));
        labels_out[index_of(cell)] = label_of(root_cell);
        tallies_out[index_of(cell)] = vec2u(
            bitcast<u32>(atomicLoad(&sums[lane])),
            atomicLoad(&counts[lane]),
        );
    }
}
