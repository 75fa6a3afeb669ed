// Adds up the tiles' accounts in one workgroup, and works out how to repay them; see
// `confinement.wesl`.

import package::gpu::workgroups::WORKGROUP;
import super::confinement::{Account, as_terms, sum_accounts};

var<storage, read> accounts: array<Account>;
// The mean velocity less the wind, and the share of the difference to it that must go.
var<storage, read_write> repayment_out: array<vec4f>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) lane: u32) {
    var own = mat3x4f();
    for (var index = lane; index < arrayLength(&accounts); index += WORKGROUP) {
        own += as_terms(accounts[index]);
    }
    let total = sum_accounts(lane, own);
    // Energy counts from the mean velocity, so that a steady wind neither pays nor is slowed.
    let mean = total.velocity / max(total.faces, vec2f(1.0));
    let energy = total.energy - dot(mean, total.velocity);
    let by_push = total.by_push - 2.0 * dot(mean, total.push);
    // What forces add is not confinement's to repay.
    let gain = min(by_push, total.by_change - 2.0 * dot(mean, total.change));
    if lane == 0u {
        repayment_out[0] = vec4f(mean, 1.0 - sqrt(1.0 - saturate(gain / max(energy, 1e-30))), 0.0);
    }
}
