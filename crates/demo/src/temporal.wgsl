// A plain temporal resolve: each pixel follows its motion vector into the last picture, holds what
// it finds to the colours around it now, and mixes a little of this frame in. Where it finds
// something that moved at another speed, it has just come out from behind that, and starts anew.

@group(0) @binding(0) var colors: texture_2d<f32>;
@group(0) @binding(1) var depths: texture_2d<f32>;
@group(0) @binding(2) var vectors: texture_2d<f32>;
// With the speed of each pixel in alpha.
@group(0) @binding(3) var history: texture_2d<f32>;
// In x, this frame's share of the result.
@group(0) @binding(4) var<uniform> share: vec4f;

// The history fades out as speeds differ from the first of these to the second, in pixels a frame.
const SPEED_GAPS = vec2f(0.3, 1.5);

// Colours are averaged after this curve, so that one bright sample does not outweigh the rest.
fn compressed(color: vec3f) -> vec3f {
    return color / (1.0 + max(color.r, max(color.g, color.b)));
}

fn expanded(color: vec3f) -> vec3f {
    return color / max(1.0 - max(color.r, max(color.g, color.b)), 1e-4);
}

fn held(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(textureDimensions(colors)) - 1);
}

// Catmull and Rom's weights for the texels at these distances. They blur far less than linear ones.
fn spline(way: vec2f) -> vec2f {
    let near = (1.5 * way - 2.5) * way * way + 1.0;
    return select(((2.5 - 0.5 * way) * way - 4.0) * way + 2.0, near, way < vec2f(1.0));
}

fn history_at(place: vec2f) -> vec3f {
    var sum = vec3f(0.0);
    for (var tap = 0; tap < 16; tap++) {
        let texel = vec2i(floor(place - 0.5)) + vec2i(tap % 4, tap / 4) - 1;
        let weights = spline(abs(vec2f(texel) + 0.5 - place));
        sum += weights.x * weights.y * compressed(textureLoad(history, held(texel), 0).rgb);
    }
    return sum;
}

@fragment
fn fragment(@builtin(position) place: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(place.xy);
    let own = compressed(textureLoad(colors, pixel, 0).rgb);
    var low = own;
    var high = own;
    // An edge moves with what is in front, and depth is reversed.
    var nearest = pixel;
    for (var tap = 0; tap < 9; tap++) {
        let other = held(pixel + vec2i(tap % 3, tap / 3) - 1);
        let color = compressed(textureLoad(colors, other, 0).rgb);
        low = min(low, color);
        high = max(high, color);
        let is_nearer = textureLoad(depths, other, 0).r > textureLoad(depths, nearest, 0).r;
        nearest = select(nearest, other, is_nearer);
    }
    let size = vec2f(textureDimensions(colors));
    let way = textureLoad(vectors, nearest, 0).xy * size;
    let before = place.xy - way;
    let speed_gap = abs(textureLoad(history, held(vec2i(before)), 0).a - length(way));
    let new_share = max(share.x, smoothstep(SPEED_GAPS.x, SPEED_GAPS.y, speed_gap));
    let was_seen = all(before >= vec2f(0.0)) && all(before <= size);
    let past = clamp(history_at(before), low, high);
    return vec4f(expanded(mix(past, own, select(1.0, new_share, was_seen))), length(way));
}
