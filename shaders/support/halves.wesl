// Four half floats in two words. WGSL's own `pack2x16float` needs a capability that some OpenGL and
// Vulkan devices lack.

import super::finite::LARGEST_HALF_FLOAT;

// A float's exponent is biased by 112 more than a half's, and it has 13 more bits of mantissa.
const HALF_BIAS: u32 = 0x38000000u;
const HALF_SHIFT: u32 = 13u;
// Below 2^-14, a half counts in steps of 2^-24.
const HALF_STEPS_IN_ONE: f32 = 16777216.0;
const LEAST_NORMAL_HALF: u32 = 0x400u;

fn packed_halves(value: vec4f) -> vec2u {
    let size = min(abs(value), vec4f(LARGEST_HALF_FLOAT));
    let steps = round(size * HALF_STEPS_IN_ONE);
    let rounded = bitcast<vec4u>(size) - HALF_BIAS + (1u << (HALF_SHIFT - 1u));
    let small = vec4u(min(steps, vec4f(f32(LEAST_NORMAL_HALF))));
    let bits = select(rounded >> vec4u(HALF_SHIFT), small, small < vec4u(LEAST_NORMAL_HALF));
    let halves = bits | ((bitcast<vec4u>(value) >> vec4u(16u)) & vec4u(0x8000u));
    return halves.xz | (halves.yw << vec2u(16u));
}

fn unpacked_halves(words: vec2u) -> vec4f {
    let halves = words.xxyy >> vec4u(0u, 16u, 0u, 16u);
    let bits = halves & vec4u(0x7fffu);
    let normal = bitcast<vec4f>((bits << vec4u(HALF_SHIFT)) + HALF_BIAS);
    let size = select(normal, vec4f(bits) / HALF_STEPS_IN_ONE, bits < vec4u(LEAST_NORMAL_HALF));
    return select(size, -size, (halves & vec4u(0x8000u)) != vec4u(0u));
}
