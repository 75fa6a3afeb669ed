// A cloud is a medium that fills a box, such as smoke or fire. An effect gives its voxels, and each
// view copies them into an atlas, since a kernel can bind only a few textures. A second atlas has a
// texel for each 2x2x2 voxels, with the light and the flow there.
//
// Lengths are in voxels, from the box's corner, and times in the effect's steps.

import super::fire::FireLook;

// The side of a brick in coarse texels. One workgroup copies and lights it.
const BRICK_SIDE: u32 = 4u;
// The furthest that detail displaces a sample along each axis.
const MAX_DISPLACEMENT: f32 = 3.5;

struct PackedCloud {
    voxels_from_local: mat4x4f,
    look: FireLook,
    size: vec3f,
    // The length of a step through it.
    step: f32,
    // The layer at which each page starts: contents and tint in the fine atlas, and light and flow
    // in the coarse one. A tint at zero is none.
    pages: vec4f,
    // Two layers of noise take turns to ride the flow. Each has the place of the box's corner in
    // the noise, and for how long it has ridden.
    first_layer: vec4f,
    second_layer: vec4f,
    second_share: f32,
    noise_frequency: f32,
    detail: f32,
    // How long ago the effect's last step ended, and the view's last frame.
    lag: f32,
    frame_time: f32,
    anisotropy: f32,
    bounce: f32,
    shadow: f32,
    // Multiplies the fire's light on the smoke.
    glow_color: vec3f,
    // In local space. A host's lamp that stands for the fire would show as a bright dot in it, so
    // lamps grow no brighter within this distance.
    bulb: f32,
    // Detail rides no faster, or the flow's shear would draw it out into speckle.
    fastest_ride: f32,
}

fn coarse_size(size: vec3f) -> vec3f {
    return ceil(0.5 * size);
}

// Returns where a place in a page of some size is in its atlas, in texels.
fn in_page(place: vec3f, size: vec3f, first_layer: f32) -> vec3f {
    return clamp(place, vec3f(0.5), size - 0.5) + vec3f(0.0, 0.0, first_layer);
}
