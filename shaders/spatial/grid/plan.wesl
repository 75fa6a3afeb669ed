// One workgroup chooses the grid's levels. Lane n tries cells n size classes larger than those that
// are fastest to march. The smallest cells for which the lists provably fit their buffer win, so no
// ball is ever left out.

import package::gpu::workgroups::WORKGROUP;
import package::spatial::demand::is_demanded;
import super::levels::{GridLevel, GridLevels, MAX_CELL, TIER_SHIFT};
import super::report::report;
import super::sizes::{Bounds, class_size, merge_lanes, params};

var<storage, read> bounds: array<Bounds>;
var<storage, read_write> class_counts: array<u32, WORKGROUP>;
var<storage, read_write> grid: GridLevels;

// A level spans this many classes more than its first: radii of 3.5 to 1.
const LEVEL_SPAN: u32 = 7u;
// So few balls cannot crowd a cell, and get no finer level of their own.
const FEW_BALLS: u32 = 64u;
// A ball's width in radii: just under 2, since `bin.wesl` lists balls a little short.
const BINNED_DIAMETER: f32 = 1.999;
// A level that is more than 2^this cells long gets marks even if it does not wrap. Tuned.
const MAX_UNMARKED_BITS: u32 = 8u;
// How many marks there are for each cell of the tables: half a word.
const MARKS_PER_CELL: u32 = 16u;

var<workgroup> counts: array<u32, WORKGROUP>;
var<workgroup> first_class: atomic<u32>;
var<workgroup> last_class: atomic<u32>;
var<workgroup> ball_count: atomic<u32>;
var<workgroup> first_fitting_lane: atomic<u32>;

// For each level, the largest size class that it holds, and the class that is its cells' size.
struct Levels {
    count: u32,
    last_classes: vec4u,
    cell_classes: vec4u,
}

// Groups the size classes from `first` to `last`, which hold `total` balls, into up to four levels.
// A level's cells are about as wide as its mean ball's radius.
fn group_classes(first: u32, last: u32, total: u32) -> Levels {
    var levels = Levels();
    var size_class = first;
    while size_class <= last {
        // The first level takes in the few smallest balls as well.
        var start = size_class;
        var balls = counts[start];
        while balls == 0u || (levels.count == 0u && balls <= min(FEW_BALLS, total / 4u)) {
            start++;
            balls += counts[start];
        }
        let end = select(min(start + LEVEL_SPAN, last), last, levels.count == 3u);
        var above_start = 0u;
        var top = start;
        for (size_class = start + 1u; size_class <= end; size_class++) {
            balls += counts[size_class];
            above_start += counts[size_class] * (size_class - start);
            top = select(top, size_class, counts[size_class] > 0u);
        }
        let is_this = vec4u(0u, 1u, 2u, 3u) == vec4u(levels.count);
        let mean = start + (above_start + balls / 2u) / balls;
        levels.last_classes = select(levels.last_classes, vec4u(end), is_this);
        // The larger of the mean, and LEVEL_SPAN under the top class.
        let cell_class = max(mean + LEVEL_SPAN, top) - LEVEL_SPAN;
        levels.cell_classes = select(levels.cell_classes, vec4u(cell_class), is_this);
        levels.count++;
    }
    return levels;
}

// An upper bound on the length of all lists together, wherever the balls are.
fn most_entries(levels: Levels, first: u32, last: u32) -> f32 {
    var entries = 0.0;
    var level = 0u;
    for (var size_class = first; size_class <= last; size_class++) {
        level += u32(size_class > levels.last_classes[level]);
        let radius = class_size(size_class) / class_size(levels.cell_classes[level]);
        let across = ceil(BINNED_DIAMETER * radius) + 1.0;
        // The cells that a sphere meets lie inside it grown by a cell each way. Steiner's formula
        // gives that volume as 8 + 24 r + 6 pi r^2 + 4/3 pi r^3, which is rounded up here.
        let grown_volume = 8.0 + radius * (24.0 + radius * (18.9 + radius * 4.2));
        entries += f32(counts[size_class]) * min(across * across * across, grown_volume);
    }
    return entries;
}

// Shapes one level's table to the balls' extent, halving its longest side until it fits its share.
fn lay_out(levels: Levels, index: u32, extent: vec3f) -> GridLevel {
    // The table has at least 15 bits, so a side that wraps is longer than any ball, and no list
    // holds a ball twice.
    let table_bits = firstLeadingBit(params.cell_capacity) - min(levels.count - 1u, 2u);
    let cell_size = class_size(levels.cell_classes[index]);
    let needed = firstLeadingBit(vec3u(min(extent / cell_size, vec3f(MAX_CELL))) + 1u) + 1u;
    var bits = needed;
    while bits.x + bits.y + bits.z > table_bits {
        let longest = bits == vec3u(max(bits.x, max(bits.y, bits.z)));
        bits -= vec3u(vec3(longest.x, longest.y && !longest.x, !longest.x && !longest.y));
    }
    let longest = max(needed.x, max(needed.y, needed.z));
    let has_marks = any(bits != needed) || longest > MAX_UNMARKED_BITS;
    let tiers = max((longest - 2u) / TIER_SHIFT, 1u);
    return GridLevel(
        bits,
        index << table_bits,
        cell_size,
        1.0 / cell_size,
        select(0u, tiers * TIER_SHIFT, has_marks),
        levels.last_classes[index],
    );
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        grid.is_building = u32(is_demanded(params.ticket));
    }
    if !is_demanded(params.ticket) {
        return;
    }
    if lane == 0u {
        atomicStore(&first_class, WORKGROUP);
        atomicStore(&last_class, 0u);
        atomicStore(&ball_count, 0u);
        atomicStore(&first_fitting_lane, WORKGROUP - 1u);
    }
    counts[lane] = class_counts[lane];
    class_counts[lane] = 0u;
    let whole = merge_lanes(lane, bounds[lane]);
    if lane > 0u && counts[lane] > 0u {
        atomicMin(&first_class, lane);
        atomicMax(&last_class, lane);
        atomicAdd(&ball_count, counts[lane]);
    }
    workgroupBarrier();
    var levels = group_classes(
        atomicLoad(&first_class),
        atomicLoad(&last_class),
        atomicLoad(&ball_count),
    );
    levels.cell_classes += lane;
    let entries = most_entries(levels, atomicLoad(&first_class), atomicLoad(&last_class));
    if entries <= f32(params.entry_capacity) {
        atomicMin(&first_fitting_lane, lane);
    }
    workgroupBarrier();
    if lane == atomicLoad(&first_fitting_lane) {
        grid.low = whole.low;
        grid.high = whole.high;
        grid.level_count = levels.count;
        grid.mark_mask = MARKS_PER_CELL * params.cell_capacity - 1u;
        for (var index = 0u; index < levels.count; index++) {
            grid.levels[index] = lay_out(levels, index, whole.high - whole.low);
        }
        atomicStore(&report.balls, atomicLoad(&ball_count));
        atomicStore(&report.ignored, counts[0]);
        atomicStore(&report.longest_list, 0u);
        atomicStore(&report.overflowing_cells, 0u);
        atomicStore(&report.abandoned_rays, 0u);
    }
}
