// Each thread finds how the field alone would move one point.

import package::effects::deform::change::{IDENTITY, cofactors};
import package::effects::deform::field::{by_lattice, by_shapers};
import package::effects::deform::lattice::lattice;
import package::effects::deform::limits::{FoldLimits, shaper_gain, sphere_gain};
import package::gpu::workgroups::WORKGROUP;
import super::knot::Sample;

var<storage, read> limits: FoldLimits;
var<storage, read_write> free: array<Sample>;

// It keeps a point that is all but flattened from making a gap huge.
const LEAST_VOLUME: f32 = 0.05;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= lattice.point_count {
        return;
    }
    let unshaped = by_lattice(thread.x, sphere_gain(limits.squash));
    let change = by_shapers(thread.x, unshaped, shaper_gain(limits.folds));
    // Spheres shear, which would slide a raised tile over its roof. So a gap follows the mean of
    // their Jacobian and its inverse transpose at the same volume, which is nearly free of shear.
    // What the shapers do is meant, and is kept whole.
    let for_normals = cofactors(IDENTITY + unshaped.gradient);
    let volume = max(determinant(IDENTITY + unshaped.gradient), LEAST_VOLUME);
    let undoing = transpose(for_normals) * for_normals * pow(volume, -4.0 / 3.0) - IDENTITY;
    free[thread.x] = Sample(change, change.gradient + (IDENTITY + change.gradient) * undoing * 0.5);
}
