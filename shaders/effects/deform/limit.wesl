// Finds the most that the lattice shortens any direction at any vertex, if that is too much. Each
// thread takes one vertex, and `field.wesl` then scales the whole motion down.

import package::gpu::workgroups::WORKGROUP;
import super::change::{IDENTITY, rest};
import super::lattice::lattice;
import super::limits::MAX_SQUASH;
import super::motion::motion_at;

// `FoldLimits`. The bits of a float that is not negative order as it does.
var<storage, read_write> limits: array<atomic<u32>, 2>;

// The largest share by which a gradient shortens any direction. That is the largest eigenvalue of
// minus its strain, by the trigonometric formula for a symmetric 3x3 matrix.
fn squash_of(gradient: mat3x3f) -> f32 {
    let strain = (gradient + transpose(gradient)) * -0.5;
    let mean = (strain[0].x + strain[1].y + strain[2].z) / 3.0;
    let uneven = strain - IDENTITY * mean;
    let squares = dot(uneven[0], uneven[0]) + dot(uneven[1], uneven[1]) + dot(uneven[2], uneven[2]);
    let spread = max(sqrt(squares / 6.0), 1e-6);
    let cosine = clamp(determinant(uneven) / (2.0 * spread * spread * spread), -1.0, 1.0);
    return mean + 2.0 * spread * cos(acos(cosine) / 3.0);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let index = min(lattice.guide_start + thread.x, lattice.point_count - 1u);
    let own = squash_of(motion_at(rest[index].position).gradient);
    if own > MAX_SQUASH {
        atomicMax(&limits[0], bitcast<u32>(own));
    }
}
