// The sizes and bounds of balls. They are sorted into classes by size, four to a doubling.

import package::gpu::workgroups::WORKGROUP;
import package::layout::ball::{Ball, reach};

struct BinParams {
    ball_count: u32,
    // A power of two.
    cell_capacity: u32,
    entry_capacity: u32,
    writes_entries: u32,
    ticket: u32,
    // How many threads share the rows of cells that one ball reaches.
    team: u32,
}

struct Bounds {
    low: vec3f,
    high: vec3f,
}

// A radius shifted by this leaves its exponent and the top two of its 23 bits of fraction.
const CLASS_SHIFT: u32 = 21u;
// What that leaves of 2^-31, where class 0 starts. No visible ball is so small, so class 0 counts
// the balls that were refused.
const FIRST_CLASS_BITS: u32 = (127u - 31u) << 2u;
// A ball is listed this many times as far as it reaches, which covers rays' rounding.
const LISTED_REACH: f32 = 1.02;
// No ball lies more of its listed radii than this from the origin, since positions there are too
// coarse for smaller cells: 2^19.
const MAX_RADII_FROM_ORIGIN: f32 = 524288.0;

var<uniform> params: BinParams;

// The radius within which cells list a ball: a little over its reach, or more far from the origin.
fn listed_radius(ball: Ball) -> f32 {
    let distance = abs(ball.center);
    let from_origin = max(distance.x, max(distance.y, distance.z));
    return max(LISTED_REACH * reach(ball), from_origin / MAX_RADII_FROM_ORIGIN);
}

fn class_of(radius: f32) -> u32 {
    return (bitcast<u32>(radius) >> CLASS_SHIFT) - FIRST_CLASS_BITS;
}

// The radius at which a class ends, just above the largest in it.
fn class_size(size_class: u32) -> f32 {
    return bitcast<f32>((size_class + 1u + FIRST_CLASS_BITS) << CLASS_SHIFT);
}

var<workgroup> lane_bounds: array<Bounds, WORKGROUP>;

fn merge(a: Bounds, b: Bounds) -> Bounds {
    return Bounds(min(a.low, b.low), max(a.high, b.high));
}

// Returns the bounds of all lanes to each. Every lane of the workgroup must call it.
fn merge_lanes(lane: u32, own: Bounds) -> Bounds {
    lane_bounds[lane] = own;
    for (var half = WORKGROUP / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if lane < half {
            lane_bounds[lane] = merge(lane_bounds[lane], lane_bounds[lane + half]);
        }
    }
    workgroupBarrier();
    return lane_bounds[0];
}
