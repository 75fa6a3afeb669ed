// The rays that start on the surface at one texel: through it, toward the sun, and into its
// surroundings.
//
// Shadow and occlusion rays differ within each square of 4x4 texels, and shading averages such a
// square. That gives the smoothness of 16 rays for the price of one, with no noise.
//
// The kernel defines how they meet the surface:
//   way_out(ray, size, jitter) -> WayOut, for a ray that has just gone in
//   further_ways(ray), for one that has just left: how far to the next liquid, and how far in that
//   is_blocked(ray), is_inside(position)
//   size_near(position), the scale of the surface's features there
//   lift(), how many feature sizes above the surface a ray must start to be clear of it

import package::effects::metaballs::bodies::{materials, unpack_paint};
import package::effects::metaballs::further::pack_ways;
import package::effects::metaballs::spread::{around, spiral};
import package::effects::metaballs::surface::{Ray, camera_ray, has_thickness, point_on, surface};
import package::support::noise::pixel_noise;
import package::view::reflection::{entering, grazing_gain, head_on_reflectance};
import entry::{further_ways, is_blocked, is_inside, lift, size_near, way_out};

var normals: texture_2d<f32>;
var colors: texture_2d<f32>;
var distances: texture_2d<f32>;
var thickness_out: texture_storage_2d<r32float, write>;
// The direction in which the refracted ray leaves, and the share of it that is turned back instead.
var exit_out: texture_storage_2d<rgba16float, write>;
// How much of the sun is seen, how open the surroundings are, and the ways of `further.wesl`.
var visibility_out: texture_storage_2d<rgba8unorm, write>;

// The side of a square of texels whose rays differ, and how many turns there are in it.
const TURNS_SIDE: u32 = 4u;
const TURNS: u32 = TURNS_SIDE * TURNS_SIDE;

// How many points each texel tests for occlusion.
const OCCLUSION_SAMPLES: u32 = 4u;
// These are chosen by eye. The radius of occlusion in feature sizes, if the settings give none.
const USUAL_OCCLUSION_RADIUS: f32 = 3.0;
// The sine of the widest angle from the normal to a point, which keeps points off the surface.
const OCCLUSION_CONE: f32 = 0.97;
// A point lies at this share of the radius, and up to the spread further.
const LEAST_OCCLUSION_REACH: f32 = 0.1;
const OCCLUSION_REACH_SPREAD: f32 = 0.9;

// One over the plastic number. Its multiples' fractions cover [0, 1) evenly.
const PLASTIC_STEP: f32 = 0.7548777;

struct WayOut {
    thickness: f32,
    // Outward, and of unit length.
    normal: vec3f,
}

// The direction in which a ray goes on from its way out, and the share of it that is turned back.
fn exit_of(direction: vec3f, normal: vec3f, refractive_index: f32) -> vec4f {
    let leaving = refract(direction, -normal, refractive_index);
    if dot(leaving, leaving) == 0.0 {
        return vec4f(reflect(direction, normal), 1.0);
    }
    let head_on = head_on_reflectance(refractive_index);
    return vec4f(leaving, mix(head_on, 1.0, grazing_gain(dot(leaving, normal))));
}

// 1 if this turn's point of the sun's disc is seen from a position, and otherwise 0.
fn sunlight(position: vec3f, normal: vec3f, turn: u32) -> f32 {
    let on_disc = vec3f(surface.sun_radius * spiral(turn, TURNS), 1.0);
    let toward = normalize(around(surface.toward_sun, on_disc));
    // What faces away is dark already.
    return f32(dot(toward, normal) > 0.0 && !is_blocked(Ray(position, toward)));
}

// The share of this turn's points, in the hemisphere over a position, that lie outside the surface.
fn openness(position: vec3f, normal: vec3f, turn: u32, radius: f32) -> f32 {
    var open = 0.0;
    for (var sample = 0u; sample < OCCLUSION_SAMPLES; sample++) {
        let index = turn * OCCLUSION_SAMPLES + sample;
        let flat = OCCLUSION_CONE * spiral(index, TURNS * OCCLUSION_SAMPLES);
        let direction = around(normal, vec3f(flat, sqrt(1.0 - dot(flat, flat))));
        let random = fract(PLASTIC_STEP * f32(index));
        let reach = radius * (LEAST_OCCLUSION_REACH + OCCLUSION_REACH_SPREAD * random);
        open += f32(!is_inside(position + reach * direction));
    }
    return open / f32(OCCLUSION_SAMPLES);
}

fn cast_rays(texel: vec2u) {
    let world_normal = textureLoad(normals, texel, 0);
    if world_normal.w == 0.0 {
        textureStore(thickness_out, texel, vec4f(0.0));
        return;
    }
    let ray = camera_ray(texel);
    let position = point_on(ray, textureLoad(distances, texel, 0).r);
    let normal = normalize(surface.model_from_world_normal * world_normal.xyz);
    let size = size_near(position);
    let lifted = position + lift() * size * normal;
    let turn = texel.x % TURNS_SIDE + TURNS_SIDE * (texel.y % TURNS_SIDE);
    var visibility = vec4f(1.0, 1.0, 0.0, 0.0);
    if surface.occlusion > 0.0 {
        let has_radius = surface.occlusion_radius > 0.0;
        let radius = select(USUAL_OCCLUSION_RADIUS * size, surface.occlusion_radius, has_radius);
        visibility.y = openness(lifted, normal, turn, radius);
    }
    let material = materials[unpack_paint(textureLoad(colors, texel, 0)).body];
    var out = WayOut();
    if has_thickness(material) {
        let inward = entering(ray.direction, normal, material.refractive_index);
        let jitter = surface.jitter * pixel_noise(texel, surface.frame_index);
        out = way_out(Ray(position, inward), size, jitter);
        textureStore(exit_out, texel, exit_of(inward, out.normal, material.refractive_index));
        let further = further_ways(Ray(position + out.thickness * inward, ray.direction));
        visibility = vec4f(visibility.xy, pack_ways(further, material.tint_distance));
    }
    textureStore(thickness_out, texel, vec4f(out.thickness));
    if surface.shadow > 0.0 {
        visibility.x = sunlight(lifted, normal, turn);
    }
    textureStore(visibility_out, texel, visibility);
}
