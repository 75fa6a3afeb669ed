// Unites runs with those beside them, and with the open air; see `pocket.wesl`.

import package::gpu::workgroups::WORKGROUP;
import package::spatial::union_find::unite;
import super::pocket::{OUTSIDE, label_of, stencil_at, strides};
@publish import super::pocket::{lower_parent, parent_of};
import super::stencil::{OUTLET_SHIFT, side_bits};

// Returns whether a cell is open toward -X, -Y, -Z and the air.
fn openings(index: u32) -> vec4<bool> {
    let word = stencil_at(index);
    let sides = vec3u(side_bits(word, 0u), side_bits(word, 2u), side_bits(word, 4u));
    return vec4u(sides, word >> OUTLET_SHIFT) != vec4u(0u);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = thread.x;
    let own = openings(index);
    let others = index - strides();
    // Two runs need uniting only once, so a cell leaves that to the one before it where it can.
    let go_on = vec4(lane > 0u, openings(others.y).x, openings(others.z).x, true);
    let is_left = vec4(own.x) & go_on & vec4(true, openings(others.x).yzw);
    let due = vec4u(own & !is_left) << vec4u(0u, 1u, 2u, 3u);
    let partners = vec4u(label_of(others.x), label_of(others.y), label_of(others.z), OUTSIDE);
    for (var left = due.x | due.y | due.z | due.w; left != 0u; left &= left - 1u) {
        unite(label_of(index), partners[firstTrailingBit(left)]);
    }
}
