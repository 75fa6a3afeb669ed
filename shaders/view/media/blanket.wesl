// A blanket is a medium that lies over a rectangle, such as ground fog. An effect describes it in a
// few flat pictures, its pages, and the march raises those into a volume.
//
// In box space, xy run from 0 to 1 across the rectangle, and z upward in the blanket's nominal
// heights. Local space is world space with its origin at the view's pivot.

import package::support::ray_box::span_in_box;

// Above the ground, its top; its density; how much of its height billows may take; and from 0 to 1
// how much it is a cloud's side, which they eat into further.
const SHEET_PAGE: u32 = 0u;
// How far the flow has shifted the noise, in tiles: for each of two layers that take turns.
const SHIFT_PAGE: u32 = 1u;
// The optical depth toward the sun from the ground and from halfway up; that which other parts lay
// on its top; and the height of the walls' shadow.
const SUN_PAGE: u32 = 2u;
// How high it reaches within each of CEILING_RADII: over the ground for the first, and as z for the
// others.
const CEILING_PAGE: u32 = 3u;
// How far its billows have moved since the view's last frame, in model units.
const MOTION_PAGE: u32 = 4u;
// The rest are optional. Colour times density, and density.
const DYE_PAGE: u32 = 5u;
// The ground's z, and its slope. Half floats are fine enough if z is zero near the eye.
const GROUND_PAGE: u32 = 6u;
// A tile for each lamp, with the height of the walls' shadow.
const WALL_PAGE: u32 = 7u;
const PAGES: u32 = 8u;

const CEILING_SIDE: u32 = 64u;
// In texels of that page.
const CEILING_RADII: vec4f = vec4f(1.0, 2.0, 6.0, 18.0);
const WALL_TILES_PER_ROW: u32 = 8u;
// It goes on this far below the ground, which may not be quite where the host draws it.
const DEPTH_BELOW_GROUND: f32 = 1.0;
// The noise is a cube that repeats: one tile. A blanket cuts it at this slant, so that it meets the
// same billows only every few tiles, and a shift by NOISE_TILES changes nothing.
const NOISE_SLANT: vec2f = vec2f(0.25, 0.375);
const NOISE_TILES: f32 = 8.0;
// The noise holds slopes up to this, for each tile.
const MAX_DENT_SLOPE: f32 = 16.0;

struct PackedBlanket {
    box_from_local: mat4x4f,
    // A unit of box space in model units, and the extinction per model unit at density 1.
    size: vec3f,
    extinction: f32,
    color: vec3f,
    anisotropy: f32,
    emission: vec3f,
    bounce: f32,
    // Where the box's corner lies in the noise, and how far a model unit goes in it.
    noise_corner: vec3f,
    noise_frequency: f32,
    detail: f32,
    softness: f32,
    shadow: f32,
    // Of the noise's second layer.
    second_share: f32,
    // The corners of a rectangle that is left to another blanket.
    hole: vec4f,
    // The least and the greatest z.
    heights: vec2f,
    // In local space: the size of the things that steps should resolve.
    feature_size: f32,
    // Each one's corner and size in the atlas, in texels.
    pages: array<vec4f, PAGES>,
}

// Returns the distances at which a ray in box space enters and leaves a box of these heights. It
// misses unless x < y.
fn span_in_blanket(heights: vec2f, start: vec3f, direction: vec3f) -> vec2f {
    let low = vec3f(0.0, 0.0, heights.x);
    return span_in_box(low - start, vec3f(1.0, 1.0, heights.y) - start, direction);
}

// The medium fades in smoothly over `fade` below its top. Returns how much of it lies above each of
// two depths, as a thickness at full density.
fn cover_above(depths: vec2f, fade: f32) -> vec2f {
    let faded = saturate(depths / max(fade, 1e-9));
    return fade * faded * faded * faded * (1.0 - 0.5 * faded) + max(depths - fade, vec2f(0.0));
}

// Returns the mean share of the full density on a straight way between two depths. It is exact, so
// a step of any length sees a layer however thin.
fn mean_cover(depths: vec2f, fade: f32) -> f32 {
    // On a way that is more level than this, the difference below would be mostly rounding.
    const LEVEL = 1e-3;
    let above = cover_above(depths, fade);
    let change = depths.y - depths.x;
    if abs(change) > LEVEL * abs(depths.x) {
        return (above.y - above.x) / change;
    }
    return smoothstep(0.0, 1.0, depths.x / max(fade, 1e-9));
}

// Returns the corner and the size, in box space, of what a lamp's tile of wall shadows covers.
fn wall_tile_area(box_from_local: mat4x4f, position: vec3f, range: f32) -> vec4f {
    let rows = transpose(box_from_local);
    let middle = (box_from_local * vec4f(position, 1.0)).xy;
    let radius = range * vec2f(length(rows[0].xyz), length(rows[1].xyz));
    let corner = saturate(middle - radius);
    return vec4f(corner, max(saturate(middle + radius) - corner, vec2f(1e-6)));
}
