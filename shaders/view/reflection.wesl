// How smooth surfaces reflect and refract light.

// What water, glass and plastic reflect head-on.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;
// Lights have no size, so a perfect mirror would show them in no pixel at all.
const MIN_ROUGHNESS: f32 = 0.08;
// The least squared length of the sum of the directions to the eye and to a light. It bounds the
// highlight where the two are opposed. Tuned.
const MIN_HALFWAY_SQUARED: f32 = 0.04;

// Schlick's share of the way from the head-on reflectance to a mirror.
fn grazing_gain(cosine: f32) -> f32 {
    let away = 1.0 - saturate(cosine);
    let squared = away * away;
    return squared * squared * away;
}

// The share of a light that a surface reflects toward the eye: GGX with Kelemen's visibility term,
// times the cosine and pi. Fresnel is left to the caller.
fn highlight(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    return spread_highlight(normal, to_eye, to_light, roughness, mat2x3f());
}

// That, on a surface whose normals also `spread` along two directions, which widen the lobe as
// roughness does, but only their own way (Kaplanyan, Hill, Patney and Lefohn, 2016).
fn spread_highlight(
    normal: vec3f,
    to_eye: vec3f,
    to_light: vec3f,
    roughness: f32,
    spread: mat2x3f,
) -> f32 {
    let sum = to_eye + to_light;
    let length_squared = max(dot(sum, sum), MIN_HALFWAY_SQUARED);
    let halfway = sum * inverseSqrt(length_squared);
    let alignment = saturate(dot(normal, halfway));
    let width = max(roughness, MIN_ROUGHNESS) * max(roughness, MIN_ROUGHNESS);
    let variance = width * width;
    // The lobe's matrix is variance + spread spread^T. These give its determinant and inverse.
    let turned = mat2x3f(cross(normal, spread[0]), cross(normal, spread[1]));
    let area = dot(turned[0], spread[1]);
    let added = dot(turned[0], turned[0]) + dot(turned[1], turned[1]);
    let determinant = variance * (variance + added) + area * area;
    let across = halfway * turned;
    let away = (variance * (1.0 - alignment * alignment) + dot(across, across)) / determinant;
    let lobe = 1.0 / (away + alignment * alignment);
    // The spread has no long tail, so it adds Beckmann's lobe, and GGX's tail stays as it was.
    let squared = max(alignment * alignment, 1e-4);
    let core = exp(-away / squared) / (squared * squared);
    let density = mix(lobe * lobe, core, added / (variance + added)) * inverseSqrt(determinant);
    return density / length_squared * saturate(dot(normal, to_light));
}

// Fresnel's reflectance for light that arrives from the air along the normal.
fn head_on_reflectance(refractive_index: f32) -> f32 {
    let amplitude = (refractive_index - 1.0) / (refractive_index + 1.0);
    return amplitude * amplitude;
}

// The direction of a ray once it has entered a surface. One that starts inside, where the near
// plane cuts, goes straight on.
fn entering(direction: vec3f, normal: vec3f, refractive_index: f32) -> vec3f {
    let refracted = refract(direction, normal, 1.0 / refractive_index);
    return select(direction, refracted, dot(direction, normal) < 0.0);
}
