// What the flow carries along for the fog, on a grid over the flow's rectangle.
//
// The billows are noise, which is looked up where its air came from. That stretches it without end,
// so there are two layers, each of which starts anew while the other is shown. Both leave out the
// flow's mean velocity, which moves the noise as a whole. So in a steady wind they are the same,
// and the billows keep their shape.

struct Carried {
    // How far the air here has come since each layer's start, in model units.
    travel: vec4f,
    // How hard it has lately been squeezed, which throws it up.
    heave: f32,
}

struct MeanFlow {
    velocity: vec2f,
    // How far that has taken the noise, in tiles.
    shift: vec2f,
}

// All of the noise repeats after this many tiles.
const PATCH_TILES: f32 = 16.0;

var<storage, read> carried: array<Carried>;

// Interpolates it at a place from 0 to 1. Beyond, it goes on as at the rim.
fn carried_at(place: vec2f, size: vec2u) -> Carried {
    let texel = clamp(place * vec2f(size) - 0.5, vec2f(0.0), vec2f(size - 1u));
    var sum = Carried();
    @unroll for (var corner = 0u; corner < 4u; corner++) {
        let side = vec2u(corner % 2u, corner / 2u);
        let node = min(vec2u(texel) + side, size - 1u);
        let weights = select(1.0 - fract(texel), fract(texel), side == vec2u(1u));
        let its = carried[node.x + node.y * size.x];
        sum.travel += weights.x * weights.y * its.travel;
        sum.heave += weights.x * weights.y * its.heave;
    }
    return sum;
}
