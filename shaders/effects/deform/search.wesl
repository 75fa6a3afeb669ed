// One round of the search for how much of the shapers' strength folds nothing. Each thread tries
// the round's gain on one vertex. The gain that the search ends with has passed on all of them.

import package::gpu::workgroups::WORKGROUP;
import super::change::{Change, IDENTITY, cofactors, norm};
import super::field::{by_lattice, by_shapers};
import super::lattice::lattice;
import super::limits::{LEAST_THICKNESS, gain_before, sphere_gain};

// `FoldLimits`.
var<storage, read_write> limits: array<atomic<u32>, 2>;

// About how long the direction is left that is shortened most; negative if it is inside out.
fn thickness(change: Change) -> f32 {
    let jacobian = IDENTITY + change.gradient;
    return determinant(jacobian) / max(norm(cofactors(jacobian)), 1e-20);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let folds = atomicLoad(&limits[1]);
    let own_bit = 1u << lattice.stage;
    let is_settled = (folds & own_bit) != 0u || (lattice.stage > 0u && (folds & 1u) == 0u);
    let point = lattice.guide_start + thread.x;
    if is_settled || point >= lattice.point_count {
        return;
    }
    let before = by_lattice(point, sphere_gain(bitcast<f32>(atomicLoad(&limits[0]))));
    let gain = gain_before(folds, lattice.stage) + 1.0 / f32(own_bit);
    let after = by_shapers(point, before, gain);
    let is_sound = thickness(after) >= LEAST_THICKNESS * thickness(before);
    if !is_sound && thickness(before) > 0.0 {
        atomicOr(&limits[1], own_bit);
    }
}
