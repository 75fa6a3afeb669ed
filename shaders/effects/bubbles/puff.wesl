// What the lather's draw knows of each bubble: a puff, which is a soft ball of foam.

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
    // The 16 puffs that overlap it most, two to a word. Its own index fills any places left.
    neighbors: array<vec4u, 2>,
}

// In the texture, a puff is as many texels as it has vectors.
const PUFF_TEXELS: u32 = 8u;
const PUFFS_PER_ROW: u32 = 256u;
// The bits of a drawn puff's radius that hold its index.
const INDEX_MASK: u32 = 0xffffu;
