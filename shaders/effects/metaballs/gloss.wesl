// Reflections, averaged over the normals that one texel covers.
//
// On a ridge or a spike the normal turns far from one texel to the next, and a highlight is thinner
// than a texel. Taken at texels' centres alone, it would be a staircase or a row of dots.

import package::view::light::arriving::environment;
import package::view::reflection::{grazing_gain, spread_highlight};

// The normals of a texel's footprint.
struct Footprint {
    normal: vec3f,
    // How the normal changes from one texel to the next, to the right and down.
    turn: mat2x3f,
}

// A light's lobe is widened by this share of a texel's turn, after which its samples add up to
// about the same wherever it lies among the texels. Tuned.
const LOBE_SPREAD: f32 = 0.75;
// The cosine to the eye is kept from zero by this share of its change over a texel. Tuned.
const GRAZING_SPREAD: f32 = 0.6;
// Eight places that share a tent filter's weight equally. Each has a row and a column to itself.
const TAPS: u32 = 8u;
const TAP_OFFSETS = array(-0.646, -0.388, -0.209, -0.065, 0.065, 0.209, 0.388, 0.646);
// A tap is blurred over this share of a texel's turn, which closes the gaps between taps. Tuned.
const TAP_BLUR: f32 = 0.35;
// One tap will do while the turn is less than this share of the lobe's width, plus this many
// radians. Tuned.
const UNSEEN_TURN_SHARE: f32 = 0.3;
const UNSEEN_TURN: f32 = 0.002;

// At a silhouette the reflectance soars within a fraction of a texel, and would sparkle.
fn mean_grazing_gain(footprint: Footprint, to_eye: vec3f) -> f32 {
    let cosine = saturate(dot(footprint.normal, to_eye));
    return grazing_gain(length(vec3f(cosine, GRAZING_SPREAD * (to_eye * footprint.turn))));
}

fn mean_highlight(footprint: Footprint, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    let spread = LOBE_SPREAD * footprint.turn;
    return spread_highlight(footprint.normal, to_eye, to_light, roughness, spread);
}

fn mean_environment(footprint: Footprint, to_eye: vec3f, roughness: f32) -> vec3f {
    let turn = length(vec2f(length(footprint.turn[0]), length(footprint.turn[1])));
    // A lobe's width is the square of its roughness, and widths add up as variances do.
    let width = roughness * roughness;
    let blurred = min(sqrt(length(vec2f(width, TAP_BLUR * turn))), 1.0);
    let is_seen = turn > UNSEEN_TURN_SHARE * width + UNSEEN_TURN;
    let count = select(1u, TAPS, is_seen);
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < count; tap++) {
        let offset = f32(is_seen) * vec2f(TAP_OFFSETS[tap], TAP_OFFSETS[(3u * tap + 2u) % TAPS]);
        let normal = normalize(footprint.normal + footprint.turn * offset);
        sum += environment(reflect(-to_eye, normal), blurred);
    }
    return sum / f32(count);
}
