// Finds the share of the velocity that may stay if confinement is to add no energy, so that it
// cannot run away. One workgroup adds up the accounts of `swirl.wesl`.

import package::gpu::sum::sum_lanes;
import package::gpu::workgroups::WORKGROUP;

var<storage, read> accounts: array<vec2f>;
var<storage, read_write> repaid_out: f32;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) lane: u32) {
    var own = vec2f(0.0);
    for (var index = lane; index < arrayLength(&accounts); index += WORKGROUP) {
        own += accounts[index];
    }
    let total = sum_lanes(lane, vec4f(own, 0.0, 0.0));
    if lane == 0u {
        repaid_out = sqrt(1.0 - saturate(total.x / max(total.y, 1e-20)));
    }
}
