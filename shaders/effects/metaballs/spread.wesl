// Spreading samples evenly around a direction.

// In radians: pi (3 - sqrt(5)).
const GOLDEN_ANGLE: f32 = 2.399963;
// A direction that an axis is unlikely to share: (1, 3, 2), normalised.
const OBLIQUE: vec3f = vec3f(0.267, 0.802, 0.535);

// One of `count` points in the unit disc, each turned by `turn` radians from the one before.
fn wound(index: u32, count: u32, turn: f32) -> vec2f {
    let angle = turn * f32(index);
    return sqrt((f32(index) + 0.5) / f32(count)) * vec2f(cos(angle), sin(angle));
}

// One of `count` points of a sunflower spiral, which cover the unit disc evenly.
fn spiral(index: u32, count: u32) -> vec2f {
    return wound(index, count, GOLDEN_ANGLE);
}

// Likewise, one of `count` points that cover the disc evenly together with their opposites.
fn half_spiral(index: u32, count: u32) -> vec2f {
    return wound(index, count, 0.5 * GOLDEN_ANGLE);
}

// Turns a point so that its z lies along `axis`.
fn around(axis: vec3f, point: vec3f) -> vec3f {
    let across = normalize(cross(axis, OBLIQUE) + 1e-6);
    return mat3x3f(across, cross(axis, across), axis) * point;
}
