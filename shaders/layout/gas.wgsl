// The box in model space that a gas's textures fill.
struct GasVolume {
    origin: vec3f,
    // One in the flow texture is so many units a second.
    speed_unit: f32,
    size: vec3f,
}

// Returns smoke, heat, fuel and flame at a point in model space, or zeros outside the box. The
// sampler should filter, and clamp to the edge.
fn sample_gas(contents: texture_3d<f32>, blend: sampler, volume: GasVolume, at: vec3f) -> vec4f {
    let place = (at - volume.origin) / volume.size;
    return textureSampleLevel(contents, blend, place, 0.0) * f32(all(place == saturate(place)));
}

// Returns the velocity there in units a second, and 1 unless that is in an obstacle.
fn sample_gas_flow(flow: texture_3d<f32>, blend: sampler, volume: GasVolume, at: vec3f) -> vec4f {
    let texel = textureSampleLevel(flow, blend, (at - volume.origin) / volume.size, 0.0);
    return vec4f(texel.xyz * volume.speed_unit, texel.w);
}
