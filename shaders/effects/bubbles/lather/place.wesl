// Each thread turns one bubble into a puff of lather, or into a large clear bubble that lies on it.
// `Puff::place` does the same on the CPU.

import package::effects::bubbles::bubble::{Bubble, RANDOM_MASK, marked};
import package::effects::bubbles::skin::{anchors, spot_of};
import package::gpu::workgroups::WORKGROUP;
import package::support::vector::normalize_or_zero;
import super::puff::Puff;

struct PuffParams {
    bubble_count: u32,
    // With the free ones.
    drawn_count: u32,
    lift: f32,
    large_share: f32,
}

var<uniform> params: PuffParams;
var<storage, read> bubbles: array<Bubble>;
var<storage, read_write> puffs: array<Puff>;
var<storage, read_write> spheres_out: array<Bubble>;

// A large bubble's centre is so many of its puff's radii higher than that would be, and its radius
// is so many of them. Chosen by eye.
const LARGE_LIFT: f32 = 0.85;
const LARGE_SIZE: f32 = 1.15;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let index = thread.x;
    if index >= params.bubble_count {
        if index < params.drawn_count {
            spheres_out[index] = bubbles[index];
        }
        return;
    }
    let spot = spot_of(index);
    let puff = &puffs[index];
    let is_large = (*puff).rank < params.large_share;
    let radius = (*puff).size * bubbles[index].radius / anchors[index].radius;
    let height = radius * (params.lift + (*puff).billow + LARGE_LIFT * f32(is_large));
    let center = spot.position + height * spot.normal;
    let along = normalize_or_zero(spot.edges[0]);
    (*puff).center = center;
    (*puff).radius = select(radius, 0.0, is_large);
    (*puff).normal = spot.normal;
    (*puff).height = height;
    (*puff).along = along;
    (*puff).outward = normalize_or_zero(cross(along, normalize_or_zero(spot.edges[1])));
    let drawn = radius * select(1.0, -LARGE_SIZE, is_large);
    let random = bitcast<u32>(bubbles[index].radius);
    spheres_out[index] = Bubble(center, marked(drawn, random, RANDOM_MASK));
}
