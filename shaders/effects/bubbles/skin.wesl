// Where a bubble's anchor is on the posed mesh. `src/effects/bubbles/skin.rs` does the same on the
// CPU.

import package::layout::vertex::PosedVertex;
import package::support::vector::normalize_or_zero;

struct Anchor {
    // The shares of the triangle's second and third corners.
    shares: vec2f,
    // An index into `faces`, with HIDDEN_BIT.
    triangle: u32,
    radius: f32,
}

// Set where nobody can see or reach a bubble.
const HIDDEN_BIT: u32 = 0x80000000u;

struct Face {
    corners: vec3u,
    // The reciprocals of the longest edge, and of the area, down to which bubbles keep their size:
    // the upper half of each one's float.
    per_full_size: u32,
}

// On skin that has shrunk to this share of those, bubbles are gone.
const VANISHING_SHARE: f32 = 0.1;

// Only a part that shrinks against the rest of its pose counts, so edges are multiplied by this.
struct PoseScale {
    per_scale: f32,
}

var<uniform> pose_scale: PoseScale;
var<storage, read> anchors: array<Anchor>;
var<storage, read> faces: array<Face>;
var<storage, read> posed: array<PosedVertex>;

struct Spot {
    position: vec3f,
    // The bubble's whole radius here, which is zero on a part that is scaled to nothing.
    radius: f32,
    normal: vec3f,
    is_hidden: bool,
    // From the triangle's first corner to the others.
    edges: mat2x3f,
}

// Interpolates between the values at a triangle's corners.
fn blend(a: vec3f, b: vec3f, c: vec3f, shares: vec2f) -> vec3f {
    return a + (shares.x * (b - a) + shares.y * (c - a));
}

// Without vertex normals it takes the face's.
fn spot_of(bubble: u32) -> Spot {
    let anchor = anchors[bubble];
    let face = faces[anchor.triangle & ~HIDDEN_BIT];
    let a = posed[face.corners.x];
    let b = posed[face.corners.y];
    let c = posed[face.corners.z];
    let edges = mat2x3f(b.position - a.position, c.position - a.position);
    let normal = blend(a.normal, b.normal, c.normal, anchor.shares);
    let face_normal = cross(edges[0], edges[1]);

    let third = edges[1] - edges[0];
    let squares = vec3f(dot(edges[0], edges[0]), dot(edges[1], edges[1]), dot(third, third));
    let longest = sqrt(max(max(squares.x, squares.y), squares.z));
    let by_area = sqrt(0.5 * length(face_normal * bitcast<f32>(face.per_full_size << 16u)));
    let share = pose_scale.per_scale * min(longest * bitcast<f32>(face.per_full_size), by_area);
    let shrunk = max(share - VANISHING_SHARE, 0.0) / (1.0 - VANISHING_SHARE);
    return Spot(
        blend(a.position, b.position, c.position, anchor.shares),
        anchor.radius * select(shrunk, 1.0, share >= 1.0),
        normalize_or_zero(select(face_normal, normal, dot(normal, normal) > 1e-30)),
        anchor.triangle >= HIDDEN_BIT,
        edges,
    );
}
