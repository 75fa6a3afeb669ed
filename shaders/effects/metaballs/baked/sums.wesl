// Summing the field with its gradient. Sums are in fixed point, so that the order of a cell's list
// does not matter.

import package::effects::metaballs::field::{NearBall, closeness, level_of};
import package::effects::metaballs::step::LEAST_LEVEL;

// Closeness stops here, far inside, so that no term is too large to round and no list's sum wraps.
const MAX_BAKED_CLOSENESS: f32 = 3.0;
// Adding this leaves a term from -64 to 64 as a whole number of 1 / BAKE_ONE in a float's low bits.
const BAKE_ROUNDER: f32 = 192.0;
const BAKE_ONE: f32 = 65536.0;

fn rounded(terms: vec4f) -> vec4i {
    return bitcast<vec4i>(terms + BAKE_ROUNDER) - bitcast<i32>(BAKE_ROUNDER);
}

// A third of the gradient of a ball's term at a position, and that term.
fn gradient_terms(ball: NearBall, position: vec3f) -> vec4f {
    let offset = ball.center - position;
    let squared = dot(offset, offset);
    let per_distance = inverseSqrt(squared + 1e-30);
    let u = clamp(closeness(ball, squared * per_distance), 0.0, MAX_BAKED_CLOSENESS);
    return u * u * vec4f(offset * (per_distance * ball.per_blend), u);
}

// The gradient of the level, and the level, from the sums of such terms.
fn gradient_and_level(sums: vec4i) -> vec4f {
    let here = level_of(f32(sums.w) / BAKE_ONE);
    return vec4f(vec3f(sums.xyz) / (BAKE_ONE * max(here * here, LEAST_LEVEL * LEAST_LEVEL)), here);
}
