// The main mesh's knots. `src/effects/deform/skeleton.rs` is the same method on the CPU.

import package::effects::deform::change::Change;

struct SkeletonParams {
    // The lattice's.
    origin: vec3f,
    // The length that the net counts in.
    unit: f32,
    knot_count: u32,
    body_count: u32,
    vertex_count: u32,
    long_row_count: u32,
    // Of one of the solver's steps.
    stride: f32,
    momentum: f32,
    // 1 while the net settles around the rigid bodies, whose own knots then stay as they are.
    holds_bodies: u32,
}

struct Knot {
    position: vec3f,
    point: u32,
    // Among the ties: to the other ends of its edges, and to the rigid bodies near it.
    edges: vec2u,
    pulls: vec2u,
    is_rigid: u32,
}

// The field at a point.
struct Sample {
    change: Change,
    // How a small gap between two parts should change.
    gap_gradient: mat3x3f,
}

struct Tie {
    leader: u32,
    share: f32,
}

var<uniform> skeleton: SkeletonParams;
var<storage, read> knots: array<Knot>;
var<storage, read> ties: array<Tie>;
