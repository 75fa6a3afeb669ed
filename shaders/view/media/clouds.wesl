// The view's clouds, as a ray meets them; `cloud.wesl` says what they are. Only kernels with the
// feature `clouds` have any, so that fog alone pays nothing for them.

import package::support::ray_box::span_in_box;
import package::support::vector::limited;
import super::cloud::{MAX_DISPLACEMENT, coarse_size, in_page};
import super::fire::{absorption, extinctions, glow_of, is_glowing, radiance_at};
import super::mixture::{Mixture, Ray, Step};
import super::table::{media_table, noise, repeated};

// A ray takes at most about so many steps through a cloud's box.
const MAX_CLOUD_STEPS: f32 = 400.0;
// Detail comes in up to this speed, in voxels a step, so that still smoke does not simmer.
const LIVELY_SPEED: f32 = 0.05;
// Brings the noise's channels to within about 1.
const NOISE_GAINS: vec3f = vec3f(4.0, 4.0, 3.0);
// As a blanket's top, this leaves a lamp's light about the way that the sky's has; see `slant`.
const CLOUD_ROUGHNESS: f32 = 5.0;
// That beside a wall, where the flow page has none.
const LEAST_STRIDE: f32 = 0.5;
// Against that of fog, in the temporal filter.
const CLOUD_MOTION_WEIGHT: f32 = 1e6;

var fine_atlas: texture_3d<f32>;
var coarse_atlas: texture_3d<f32>;

fn cloud_count() -> u32 {
    return media_table.cloud_count;
}

// Takes a point (w = 1) or a direction (w = 0) from local space to a cloud's voxels.
fn to_voxels(index: u32, vector: vec3f, w: f32) -> vec3f {
    return (media_table.clouds[index].voxels_from_local * vec4f(vector, w)).xyz;
}

fn fine_at(index: u32, page: f32, place: vec3f) -> vec4f {
    let texel = in_page(place, media_table.clouds[index].size, page);
    return textureSampleLevel(fine_atlas, repeated, texel * media_table.per_fine_size, 0.0);
}

fn coarse_texel(index: u32, page: f32, place: vec3f) -> vec3f {
    return in_page(0.5 * place, coarse_size(media_table.clouds[index].size), page);
}

fn coarse_at(index: u32, page: f32, place: vec3f) -> vec4f {
    let texel = coarse_texel(index, page, place);
    return textureSampleLevel(coarse_atlas, repeated, texel * media_table.per_coarse_size, 0.0);
}

// Returns the distances between which a ray is in a cloud's box.
fn cloud_span(index: u32, ray: Ray) -> vec2f {
    let start = to_voxels(index, ray.origin, 1.0);
    let direction = to_voxels(index, ray.direction, 0.0);
    return span_in_box(-start, media_table.clouds[index].size - start, direction);
}

// Returns how many voxels it is from a place to anything, at least, along the furthest axis.
fn clear_voxels(index: u32, place: vec3f) -> f32 {
    let texel = coarse_texel(index, media_table.clouds[index].pages.z, place);
    return max(-textureLoad(coarse_atlas, vec3i(texel), 0).x, 0.0);
}

// Returns how far a ray is sure to meet nothing of a cloud, from a distance along it.
fn cloud_clear_way(index: u32, ray: Ray, distance: f32) -> f32 {
    let way = abs(to_voxels(index, ray.direction, 0.0));
    let place = to_voxels(index, ray.origin + distance * ray.direction, 1.0);
    return clear_voxels(index, place) / max(way.x, max(way.y, way.z));
}

// Returns the length of a step at a distance. It need be no finer than the rays are apart.
fn cloud_step(index: u32, ray: Ray, distance: f32) -> f32 {
    let cloud = media_table.clouds[index];
    let voxels = max(cloud.step, length(cloud.size) / MAX_CLOUD_STEPS);
    let own = voxels / length(to_voxels(index, ray.direction, 0.0));
    return clamp(ray.spread.x + distance * ray.spread.y, own, 4.0 * own);
}

// Returns how far a cloud at a position has moved in local space, times a weight, and that weight.
fn cloud_motion(index: u32, position: vec3f) -> vec4f {
    let cloud = media_table.clouds[index];
    let place = to_voxels(index, position, 1.0);
    if any((place < vec3f(0.0)) | (place > cloud.size)) || clear_voxels(index, place) > 0.0 {
        return vec4f(0.0);
    }
    let rows = transpose(cloud.voxels_from_local);
    let axes = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz);
    let squares = vec3f(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    let moved = cloud.frame_time * coarse_at(index, cloud.pages.w, place).xyz;
    return CLOUD_MOTION_WEIGHT * vec4f(axes * (moved / squares), 1.0);
}

fn layer_at(index: u32, layer: vec4f, place: vec3f, velocity: vec3f) -> vec3f {
    let tiles = (place - layer.w * velocity) * media_table.clouds[index].noise_frequency;
    return textureSampleLevel(noise, repeated, layer.xyz + tiles, 0.0).zwy - 0.5;
}

// Returns the place whose voxels are shown at another: upstream for the time since the last step,
// and aside by the detail. Both fade beside a wall, so that nothing shows through it.
fn shown_at(index: u32, place: vec3f, flow: vec4f) -> vec3f {
    let cloud = media_table.clouds[index];
    var shift = -cloud.lag * flow.xyz;
    if cloud.detail > 0.0 {
        let share = cloud.second_share;
        let riding = limited(flow.xyz, cloud.fastest_ride);
        let first = layer_at(index, cloud.first_layer, place, riding);
        let second = layer_at(index, cloud.second_layer, place, riding);
        // Blending flattens two layers, which this undoes.
        let blend = mix(first, second, share) * inverseSqrt(1.0 - 2.0 * share * (1.0 - share));
        let most = min(cloud.detail, MAX_DISPLACEMENT) * saturate(length(flow.xyz) / LIVELY_SPEED);
        shift += most * clamp(NOISE_GAINS * blend, vec3f(-1.0), vec3f(1.0));
    }
    return place + shift * saturate(4.0 * flow.w - 3.0);
}

// Adds what a step of so many voxels meets of a cloud, from one sample. Returns the stride of the
// next step, or zero where the ray can skip ahead.
fn add_cloud_at(index: u32, sampled: vec3f, voxels: f32, mixture: ptr<function, Mixture>) -> f32 {
    let cloud = media_table.clouds[index];
    let flow = coarse_at(index, cloud.pages.w, sampled);
    let place = shown_at(index, sampled, flow);
    let held = fine_at(index, cloud.pages.x, place);
    let lit = coarse_at(index, cloud.pages.z, place);
    let stride = max(flow.w - 1.0, LEAST_STRIDE);
    let depths = extinctions(cloud.look, held) * voxels;
    let depth = depths.x + depths.y;
    if !(depth > 0.0) {
        return select(stride, 0.0, lit.x < -1.0);
    }
    var color = cloud.look.color;
    if cloud.pages.y > 0.0 {
        let tint = fine_at(index, cloud.pages.y, place);
        color = (tint.rgb + color * max(held.x - tint.a, 0.0)) / max(max(held.x, tint.a), 1e-9);
    }
    let light = max(lit, vec4f(0.0));
    (*mixture).depth += depth;
    (*mixture).occupied = vec2f(0.0, 1.0);
    (*mixture).to_sun += cloud.shadow * light.x;
    (*mixture).to_sky += cloud.shadow * light.y;
    (*mixture).shading_depth += cloud.shadow * depths.x;
    (*mixture).color += depths.x * color;
    (*mixture).anisotropy += depth * cloud.anisotropy;
    (*mixture).bounce += depth * cloud.bounce;
    (*mixture).roughness += depth * CLOUD_ROUGHNESS;
    if light.z > 0.0 {
        (*mixture).emission += depths.x * color * cloud.glow_color * glow_of(light.w) * light.z;
        (*mixture).bulb += depth * cloud.bulb;
    }
    if is_glowing(held) {
        (*mixture).emission += absorption(depths, color) * radiance_at(cloud.look, held.y);
    }
    return stride;
}

fn add_cloud(index: u32, ray: Ray, step: Step, mixture: ptr<function, Mixture>) -> f32 {
    let way = to_voxels(index, ray.direction, 0.0);
    let place = to_voxels(index, ray.origin, 1.0) + (step.start + step.offset * step.length) * way;
    return add_cloud_at(index, place, step.length * length(way), mixture);
}
