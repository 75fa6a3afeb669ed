// Each workgroup takes one block through all the steps of the sort that stay within it. The first
// such dispatch makes the keys, and the last puts the bubbles in order.

import package::gpu::workgroups::WORKGROUP;
import package::support::ordered::ordered_bits;
import super::sort::{BLOCK, bubbles, exchange, is_before, keys, params, sorted_out};

// Stands in for the keys past the count.
const GREATEST_KEY: u32 = 0xffffffffu;

var<workgroup> block: array<vec2u, BLOCK>;

// A place's key: made from its bubble in the first dispatch, and read back in the later ones.
fn key_at(index: u32) -> vec2u {
    if index >= params.count {
        return vec2u(GREATEST_KEY);
    }
    if params.run > BLOCK {
        return keys[index];
    }
    let offset = bubbles[index].center - params.eye;
    let is_perspective = params.is_perspective != 0u;
    let center_nearness = select(dot(offset, params.toward_eye), -length(offset), is_perspective);
    let nearness = abs(bubbles[index].radius) + center_nearness;
    return vec2u(ordered_bits(vec3f(nearness)).x, index);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = group.x * BLOCK;
    for (var own = lane; own < BLOCK; own += WORKGROUP) {
        block[own] = key_at(first + own);
    }
    workgroupBarrier();
    for (var run = select(2u, params.run, params.run > BLOCK); run <= params.run; run *= 2u) {
        for (var gap = min(run, BLOCK) / 2u; gap > 0u; gap /= 2u) {
            for (var number = lane; number < BLOCK / 2u; number += WORKGROUP) {
                let places = exchange(number, run, gap);
                let pair = vec4u(block[places.x], block[places.y]);
                if is_before(pair.zw, pair.xy) {
                    block[places.x] = pair.zw;
                    block[places.y] = pair.xy;
                }
            }
            workgroupBarrier();
        }
    }
    for (var own = lane; own < BLOCK && first + own < params.count; own += WORKGROUP) {
        keys[first + own] = block[own];
        if params.run >= params.count {
            sorted_out[first + own] = bubbles[block[own].y];
        }
    }
}
