// Where the surface may lie in a stretch through a liquid, for all of the beam's rays at once.

import package::effects::metaballs::field::{EMPTY_SPAN, closeness, cubed};
import super::beam::LANES;
import super::cluster::Cluster;
import super::gather::Stretch;
import super::kept::member_of;

// A stretch is cut into this many slices, for a bound on the field in each.
const SLICES: u32 = 32u;
// 1 in the fixed point of those bounds.
const SLICE_ONE: f32 = 65536.0;

var<workgroup> slice_bounds: array<atomic<u32>, SLICES>;
// A bit for each slice in which the surface may lie.
var<workgroup> open_slices: atomic<u32>;

// The most that a ball adds to the field in the slice between two distances.
fn peak_in_slice(four: u32, member: u32, stretch: Stretch, ends: vec2f) -> f32 {
    let ball = member_of(four, member);
    let along = clamp(dot(ball.center, stretch.direction), ends.x, ends.y);
    let gap = distance(ball.center, along * stretch.direction) - stretch.radius;
    return cubed(closeness(ball, gap));
}

// Adds a lane's share of the balls to the bound of one slice.
fn bound_slice(stretch: Stretch, count: u32, lane: u32) {
    let slice = lane % SLICES;
    let ends = vec2f(f32(slice), f32(slice + 1u)) * (stretch.length / f32(SLICES));
    var sum = 0.0;
    for (var four = lane / SLICES; 4u * four < count; four += LANES / SLICES) {
        sum += peak_in_slice(four, 0u, stretch, ends) + peak_in_slice(four, 1u, stretch, ends);
        sum += peak_in_slice(four, 2u, stretch, ends) + peak_in_slice(four, 3u, stretch, ends);
    }
    let own = u32(ceil(min(sum, 1.0) * SLICE_ONE));
    if f32(own + atomicAdd(&slice_bounds[slice], own)) >= SLICE_ONE {
        atomicOr(&open_slices, 1u << slice);
    }
}

// All the balls, from the first open slice to the last.
fn open_cluster(stretch: Stretch, count: u32) -> Cluster {
    let open = atomicLoad(&open_slices);
    let slices = vec2f(f32(firstTrailingBit(open)), f32(firstLeadingBit(open) + 1u));
    let span = slices * (stretch.length / f32(SLICES));
    return Cluster(select(span, EMPTY_SPAN, open == 0u), 0u, count, 0u);
}
