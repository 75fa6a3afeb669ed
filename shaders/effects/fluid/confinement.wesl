// What the three kernels of vorticity confinement share. Its push around each eddy feeds on the
// spin that it has made, and would speed the fluid up without end. So `confine` pushes,
// `confine_total` adds up the energy that this made, and `confine_repay` takes all of it out of the
// whole flow again that does not just make up for what advection has lost.

import package::gpu::sum::sum_lanes;

// Sums over the open faces of each axis. Velocities are less the wind, which keeps them small.
struct Account {
    faces: vec2f,
    velocity: vec2f,
    // What confinement added to the velocity, and what the whole step did besides fading it.
    push: vec2f,
    change: vec2f,
    // The squared velocity, and what those two added to it.
    energy: f32,
    by_push: f32,
    by_change: f32,
}

fn as_terms(account: Account) -> mat3x4f {
    let energies = vec4f(account.energy, account.by_push, account.by_change, 0.0);
    let velocities = vec4f(account.faces, account.velocity);
    return mat3x4f(velocities, vec4f(account.push, account.change), energies);
}

// Returns the sum of all lanes' terms to each. Every lane of the workgroup must call it.
fn sum_accounts(lane: u32, terms: mat3x4f) -> Account {
    let velocities = sum_lanes(lane, terms[0]);
    let added = sum_lanes(lane, terms[1]);
    let energies = sum_lanes(lane, terms[2]);
    return Account(
        velocities.xy,
        velocities.zw,
        added.xy,
        added.zw,
        energies.x,
        energies.y,
        energies.z,
    );
}
