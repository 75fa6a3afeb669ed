// The includer declares `view`, `cubemap` and `cubemap_sampler`.

// The environment in a direction, blurred as a surface of this roughness reflects it.
fn environment(direction: vec3f, roughness: f32) -> vec3f {
    if view.lighting.has_cubemap != 0u {
        let texel = textureSampleLevel(cubemap, cubemap_sampler, direction, roughness * view.lighting.cubemap_blur);
        return view.lighting.ambient + max(finite_or_zero(texel).rgb, vec3f(0.0));
    }
    let height = dot(direction, view.lighting.up);
    let blur = roughness * roughness;
    let lowness = 1.0 - saturate(height);
    let haze = mix(lowness * lowness * lowness, 0.15 + 0.35 * lowness, blur);
    let above = mix(view.lighting.zenith, view.lighting.horizon, haze);
    let edge = 0.02 + blur;
    return view.lighting.ambient + mix(view.lighting.ground, above, smoothstep(-edge, edge, height));
}
