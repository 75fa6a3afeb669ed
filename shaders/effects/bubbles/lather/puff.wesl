// In a lather each bubble is a puff, which is a soft ball of foam.

struct Puff {
    // In model space, as are the next. The radius is zero for a bubble that is no part of the mass.
    center: vec3f,
    radius: f32,
    // The skin's, and how far the centre is above that.
    normal: vec3f,
    height: f32,
    // Two axes of its triangle: along an edge, and out of it. `size` and `rank` never change.
    along: vec3f,
    // Its radius when it is whole.
    size: f32,
    outward: vec3f,
    // The share of the bubbles that are larger.
    rank: f32,
    // The rest never change either. The quaternion that turns x and z into those axes at rest.
    rest_turn: vec4f,
    rest_position: vec3f,
    // The change in its lift, in its radii, that piles the lather into billows.
    billow: f32,
}

// A puff as one view sees it, in local space.
struct SeenPuff {
    center: vec3f,
    // The reciprocal of the distance across the ray at which it fades to nothing.
    per_reach: f32,
    normal: vec3f,
    height: f32,
    // The tiles that it may cover. See `overlaps`.
    tiles: vec2u,
    // How far it bulges toward the eye.
    radius: f32,
    // From 0 to 1. Far away, only some puffs are kept.
    presence: f32,
    // Turns directions near it to how they would be in the model at rest.
    rest_from_local: mat3x3f,
    rest_center: vec3f,
    // The length of a pixel there.
    pixel: f32,
}

// A run of WORKGROUP puffs that follow each other. They mostly lie together.
struct PuffRun {
    tiles: vec2u,
    // A typical radius there.
    unit: f32,
}

// As many as fit a bit each into a quarter of a workgroup's memory.
const MAX_PUFFS: u32 = 32768u;
// The side of a tile, in pixels. It has WORKGROUP of them.
const TILE: u32 = 16u;

// A range of tiles has a word for x and one for y: the first in the lower half, and the one after
// the last in the upper.
fn overlaps(range: vec2u, tile: vec2u) -> bool {
    return all(tile >= (range & vec2u(0xffffu))) && all(tile < (range >> vec2u(16u)));
}
