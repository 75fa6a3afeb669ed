// Reading the fog's dye from the host's textures, which may hold anything.

import package::support::finite::{LARGEST_HALF_FLOAT, finite_or_zero};
import super::bank::{bank, clamped};

// The fog goes on this many of the flow's texels into a wall. A wall's cells stick out of the mesh
// that they stand for, and would otherwise show as stairs beside it.
const INTO_WALLS: i32 = 2;

// Density is in b, and openness in a.
var flow: texture_2d<f32>;
var dye: texture_2d<f32>;

// Returns the openness at a place, and in the second column its colour times density, and density.
fn texel_at(place: vec2f) -> mat2x4f {
    let cell = vec2u(clamp(place, vec2f(0.0), vec2f(0.99999)) * vec2f(textureDimensions(flow)));
    let own = max(finite_or_zero(textureLoad(flow, cell, 0)), vec4f(0.0));
    var value = own.bbbb;
    if bank.has_dye != 0u {
        value = max(finite_or_zero(textureSampleLevel(dye, clamped, place, 0.0)), vec4f(0.0));
    }
    return mat2x4f(saturate(own.aaaa), value);
}

// Returns the dye in a wall: the thinnest that is near, so that none shows on a clear side.
fn dye_in_wall(place: vec2f) -> vec4f {
    const SIDE = 2 * INTO_WALLS + 1;
    let cells = vec2f(textureDimensions(flow));
    var thinnest = vec4f(vec3f(0.0), 2.0 * LARGEST_HALF_FLOAT);
    for (var index = 0; index < SIDE * SIDE; index++) {
        let offset = vec2f(vec2i(index % SIDE, index / SIDE) - INTO_WALLS);
        let other = texel_at((floor(place * cells) + 0.5 + offset) / cells);
        thinnest = select(thinnest, other[1], other[0].x >= 0.5 && other[1].a < thinnest.a);
    }
    return select(vec4f(0.0), thinnest, thinnest.a <= LARGEST_HALF_FLOAT);
}

// Returns as much of a shift from a place as crosses no wall.
fn unblocked(place: vec2f, shift: vec2f) -> vec2f {
    const PARTS = 6.0;
    var reached = 0.0;
    while reached < PARTS && texel_at(place + (reached + 1.0) / PARTS * shift)[0].x >= 0.5 {
        reached += 1.0;
    }
    return reached / PARTS * shift;
}

// Interpolates the dye between the texels that are open.
fn dye_at(place: vec2f) -> vec4f {
    let size = vec2f(select(textureDimensions(flow), textureDimensions(dye), bank.has_dye != 0u));
    let texel = place * size - 0.5;
    var sum = vec4f(0.0);
    var openness = 0.0;
    @unroll for (var corner = 0u; corner < 4u; corner++) {
        let side = vec2u(corner % 2u, corner / 2u);
        let weights = select(1.0 - fract(texel), fract(texel), side == vec2u(1u));
        let other = texel_at((floor(texel) + vec2f(side) + 0.5) / size);
        sum += weights.x * weights.y * f32(other[0].x > 0.0) * other[1];
        openness += weights.x * weights.y * other[0].x;
    }
    if openness < 0.5 {
        return dye_in_wall(place);
    }
    return min(sum / openness, vec4f(LARGEST_HALF_FLOAT));
}
