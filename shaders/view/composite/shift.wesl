// How far a texel's surface has moved in model space since the last frame, as four half floats. The
// last is a power of two, so that they serve a model of any size.

fn pack_shift(shift: vec3f) -> vec4f {
    let exponent = ceil(log2(max(dot(abs(shift), vec3f(1.0)), 1e-30)));
    return vec4f(shift * exp2(-exponent), exponent);
}

fn unpack_shift(texel: vec4f) -> vec3f {
    return texel.xyz * exp2(texel.w);
}
