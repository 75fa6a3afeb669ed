// From a bubble's light to what is drawn: through the fog, and into the target or the underlay.

@if(underlaid) import package::support::finite::LARGEST_HALF_FLOAT;
@if(!underlaid) import package::view::output::present;

// A straight colour as the host's target stores it, once it is seen through the fog.
@if(!underlaid)
fn finished(color: vec4f, haze: vec4f) -> vec4f {
    return present(color.rgb * (1.0 - haze.a) + haze.rgb, color.a);
}

// The underlay holds light. It joins a layer's picture, which is fogged and presented later.
@if(underlaid)
fn finished(color: vec4f, haze: vec4f) -> vec4f {
    return vec4f(min(color.rgb, vec3f(LARGEST_HALF_FLOAT)), 1.0) * color.a;
}
