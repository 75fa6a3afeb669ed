// Fills a few levels of the tree above the level that starts at node `params.first`. Each thread
// joins all of that level's nodes that lie below its own.

import package::gpu::workgroups::WORKGROUP;
import package::spatial::box_tree::TreeBox;
import super::tree::{empty_box, joined, params};

const LEVELS_AT_ONCE: u32 = 4u;

var<storage, read_write> nodes: array<TreeBox>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let node = thread.x;
    let done = params.first;
    if node < max(done >> LEVELS_AT_ONCE, 1u) || node >= done {
        return;
    }
    let levels = firstLeadingBit(done) - firstLeadingBit(node);
    var bounds = empty_box();
    for (var below = node << levels; below < (node + 1u) << levels; below++) {
        bounds = joined(bounds, nodes[below]);
    }
    nodes[node] = bounds;
}
