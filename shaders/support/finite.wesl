// Keeps NaNs and infinities out. The tests look at a float's bits, since compilers may assume that
// no float is NaN.

// The largest magnitude of any input. Its cube, summed over millions, still fits an f32.
const HUGE: f32 = 1e9;
// The most that a 16-bit float texture can hold.
const LARGEST_HALF_FLOAT: f32 = 65504.0;
// All of an f32 but its sign. These bits order as its magnitude does, with NaNs above infinity.
const F32_MAGNITUDE_MASK: u32 = 0x7fffffffu;
// An f32's exponent, which is all ones in a NaN or an infinity.
const F32_EXPONENT_MASK: u32 = 0x7f800000u;

// Zeroes each component that is NaN or too large for a half float. It is for values from the host's
// own textures and buffers.
fn finite_or_zero(value: vec4f) -> vec4f {
    const LARGEST_HALF_FLOAT_BITS = 0x477fe000u;
    let magnitudes = bitcast<vec4u>(value) & vec4u(F32_MAGNITUDE_MASK);
    return select(vec4f(0.0), value, magnitudes <= vec4u(LARGEST_HALF_FLOAT_BITS));
}

fn is_finite(value: f32) -> bool {
    return (bitcast<u32>(value) & F32_EXPONENT_MASK) != F32_EXPONENT_MASK;
}

// Whether the floats with these bits are all numbers within HUGE.
fn are_moderate(bits: vec4u) -> bool {
    return all((bits & vec4u(F32_MAGNITUDE_MASK)) <= vec4u(bitcast<u32>(HUGE)));
}
