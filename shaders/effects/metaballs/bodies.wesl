// Bodies: sets of balls in one effect, each with a material of its own.
//
// A ball has no room for its body's number, so the effect's own copy of it holds that in its red,
// which is otherwise at most 1.

import package::layout::ball::Ball;
import super::hook_types::Material;

// As many as the alpha of an 8-bit texture tells apart.
const MAX_BODIES: u32 = 256u;
// What a ball's red has added to it for each number of its body.
const RED_PER_BODY: f32 = 2.0;

var<storage, read> materials: array<Material>;

struct Paint {
    color: vec3f,
    body: u32,
}

fn paint_of(ball: Ball) -> Paint {
    let body = floor(ball.color.r / RED_PER_BODY);
    return Paint(vec3f(ball.color.r - RED_PER_BODY * body, ball.color.gb), u32(body));
}

// A ball's claim to a point where its term of the field is `weight`. The highest claim wins, and
// has its body's number in its low bits.
fn claim_of(weight: f32, body: u32) -> u32 {
    return (bitcast<u32>(weight) & ~(MAX_BODIES - 1u)) | body;
}

// As a texel of eight bits a channel. The root spends them where the eye sees steps.
fn pack_paint(paint: Paint) -> vec4f {
    return vec4f(sqrt(paint.color), f32(paint.body) / f32(MAX_BODIES - 1u));
}

fn unpack_paint(texel: vec4f) -> Paint {
    return Paint(texel.rgb * texel.rgb, u32(round(texel.a * f32(MAX_BODIES - 1u))));
}
