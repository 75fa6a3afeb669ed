// What a step of a ray passes through. Each medium adds itself, so they mix in any order.

// A ray in local space. Its direction is of unit length.
struct Ray {
    origin: vec3f,
    direction: vec3f,
    // How far it is from the next: at its origin, and further for each unit of distance.
    spread: vec2f,
}

struct Step {
    // Along the ray.
    start: f32,
    length: f32,
    // How far it is from the next ray.
    width: f32,
    // From 0 to 1: where in it samples are taken.
    offset: f32,
}

struct Mixture {
    // The optical depth of the whole step.
    depth: f32,
    // The shares of the step between which there is any.
    occupied: vec2f,
    // The optical depth toward the sky and the sun, from either end of that part.
    to_sky: vec2f,
    to_sun: vec2f,
    // What walls leave of the sun.
    sunlit: f32,
    // How much of `depth` shades the lamps.
    shading_depth: f32,
    // The rest are weighted by the depth that each medium added.
    color: vec3f,
    emission: vec3f,
    anisotropy: f32,
    bounce: f32,
    // The normal of the top overhead, whose upward part is 1; and how rough that is.
    top_normal: vec3f,
    roughness: f32,
    // Lamps grow no brighter within this distance.
    bulb: f32,
}

fn clear_air() -> Mixture {
    var mixture = Mixture();
    mixture.occupied = vec2f(1.0, 0.0);
    mixture.sunlit = 1.0;
    return mixture;
}

// Returns how much further it is to the top along a direction than straight up. `rise` is the
// direction's product with the top's normal. A rough top lets in light that a smooth one would not.
fn slant(rise: f32, roughness: f32) -> f32 {
    const LEAST_RISE = 0.2;
    let least = max(LEAST_RISE * roughness, 1e-4);
    let grazing = max(rise, 0.0);
    return 1.0 / select(least + grazing * grazing / (4.0 * least), rise, rise > 2.0 * least);
}

// Returns the layer that gives `whole` when `front` is blended over it. All are premultiplied.
fn beyond(front: vec4f, whole: vec4f) -> vec4f {
    let behind = max(whole - front, vec4f(0.0)) / max(1.0 - front.a, 1e-3);
    return vec4f(behind.rgb, min(behind.a, 1.0));
}
