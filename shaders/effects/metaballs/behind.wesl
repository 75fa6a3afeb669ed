// What is seen through the surface: the host's picture where the refracted ray lands on it.

import package::support::finite::finite_or_zero;
import package::view::lens::{pixel_center, toward_eye, unproject};
import package::view::lighting::environment;
import package::view::output::light_from_presented;
import package::view::view::view;
import super::surface::surface;

struct ShadeParams {
    // Of the viewport, in the scene's colour texture and in its depth.
    scene_corner: vec2u,
    depth_corner: vec2u,
    has_scene_depth: u32,
}

var<uniform> params: ShadeParams;
var scene_color: texture_2d<f32>;
var scene_depth: texture_2d<f32>;
// The surface's own.
var depths: texture_2d<f32>;

// An infinite far plane's own depth unprojects to no point, so depths are held between these.
const MIN_SCENE_DEPTH: f32 = 1e-7;
const MAX_SCENE_DEPTH: f32 = 0.9999999;

// The rest are chosen by eye. A refracted ray goes on for at most this many times its way through
// the surface, so that it stays near enough to land in the picture.
const MAX_ONWARD_PATHS: f32 = 3.0;
// The picture ends 0.5 from its middle, in uv. By this far, the environment has taken its place.
const PICTURE_FADE_END: f32 = 0.65;
// A ray has wholly left the surface if the scene is this many times as far as its exit.
const CLEAR_OF_EXIT: f32 = 1.5;
// A texel whose own pixel is hidden looks this many texels around for what is behind the surface.
const SEARCH_TEXELS: f32 = 1.25;

// A ray's way through the surface, in local space.
struct Refraction {
    entry: vec3f,
    normal: vec3f,
    // It would leave from here in `direction`, but for the share `turned_back`.
    exit: vec3f,
    direction: vec3f,
    turned_back: f32,
}

// The pixel that holds a point of the viewport, or is nearest to it.
fn pixel_at(in_pixels: vec2f) -> vec2u {
    return vec2u(clamp(in_pixels, vec2f(0.0), view.size - 1.0));
}

fn stored_color(pixel: vec2u) -> vec3f {
    let stored = textureLoad(scene_color, params.scene_corner + pixel, 0);
    return max(finite_or_zero(stored).rgb, vec3f(0.0));
}

fn scene_depth_at(pixel: vec2u) -> f32 {
    if params.has_scene_depth == 0u {
        return 1.0 - view.lens.near_depth;
    }
    return finite_or_zero(textureLoad(scene_depth, params.depth_corner + pixel, 0)).r;
}

// The position in local space of what the host drew in a pixel.
fn scene_point(pixel: vec2u) -> vec3f {
    let depth = clamp(scene_depth_at(pixel), MIN_SCENE_DEPTH, MAX_SCENE_DEPTH);
    return unproject(view.lens, pixel_center(pixel, view.size), depth);
}

// Whether the surface lies in front of what the host drew in a pixel.
fn is_covered(pixel: vec2u) -> bool {
    let own = textureLoad(depths, vec2u((vec2f(pixel) + 0.5) * surface.extent / view.size), 0).r;
    let near_depth = view.lens.near_depth;
    return abs(own - near_depth) < abs(scene_depth_at(pixel) - near_depth);
}

// Where in the viewport a position in local space is seen.
fn uv_of(position: vec3f) -> vec2f {
    let clip = view.lens.clip_from_local * vec4f(position, 1.0);
    return 0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-12);
}

struct Behind {
    light: vec3f,
    // How much of its way through the ray goes, before it meets something of the host's.
    depth_share: f32,
}

// The pixel that is seen straight through the entry. Where something of the host's stands in front
// of that, the texel still colours the pixels beside it, so it takes the farthest of those.
fn straight_pixel(entry: vec3f, forward: vec3f) -> vec2u {
    let center = uv_of(entry) * view.size;
    var best = pixel_at(center);
    var farthest = dot(scene_point(best) - entry, forward);
    let count = select(9, 0, farthest > 0.0);
    for (var tap = 0; tap < count; tap++) {
        let offset = SEARCH_TEXELS * vec2f(vec2i(tap % 3, tap / 3) - 1);
        let pixel = pixel_at(center + offset * view.size / surface.extent);
        let beyond = dot(scene_point(pixel) - entry, forward);
        best = select(best, pixel, beyond > farthest);
        farthest = max(farthest, beyond);
    }
    return best;
}

// Whether a refracted ray that lands `to_landing` beyond its entry can reach what the host drew in
// a pixel. What is nearer than that may merely stand in the way of the eye, unless it lies in the
// liquid, or on the ray's side of the surface and beyond its exit.
fn is_reached(pixel: vec2u, path: Refraction, forward: vec3f, to_landing: f32) -> bool {
    let offset = scene_point(pixel) - path.entry;
    let beyond = dot(offset, forward);
    let is_past = beyond > dot(path.exit - path.entry, forward) && dot(offset, path.normal) < 0.0;
    return beyond > 0.0 && (beyond >= to_landing || is_past || is_covered(pixel));
}

// The host's picture where a refracted ray lands, filtered among the pixels that it can reach. In
// alpha is their share.
fn reached_color(path: Refraction, forward: vec3f, landing: vec3f) -> vec4f {
    let place = clamp(uv_of(landing) * view.size, vec2f(0.5), view.size - 0.5) - 0.5;
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let corner = floor(place) + vec2f(vec2i(tap % 2, tap / 2));
        let weights = 1.0 - abs(corner - place);
        if is_reached(pixel_at(corner), path, forward, dot(landing - path.entry, forward)) {
            sum += weights.x * weights.y * vec4f(stored_color(pixel_at(corner)), 1.0);
        }
    }
    return sum;
}

// The light that a refracted ray finds.
fn light_behind(path: Refraction, roughness: f32) -> Behind {
    let surroundings = environment(path.direction, roughness);
    if surface.has_scene_color == 0u {
        return Behind(surroundings, 1.0);
    }
    let forward = -toward_eye(view.lens, path.entry);
    let straight = straight_pixel(path.entry, forward);
    let to_scene = dot(scene_point(straight) - path.entry, forward);
    let to_exit = max(dot(path.exit - path.entry, forward), 1e-20);
    let depth_share = saturate(to_scene / to_exit);
    // It goes about as far as the straight ray does.
    let onward = clamp(to_scene - to_exit, 0.0, MAX_ONWARD_PATHS * distance(path.entry, path.exit));
    let landing = mix(path.entry, path.exit, depth_share) + onward * path.direction;
    let reached = reached_color(path, forward, landing);
    let stored = reached.rgb + saturate(1.0 - reached.a) * stored_color(straight);
    // The host's picture is finished, and will be presented again, so that is undone.
    let seen = light_from_presented(stored);
    let from_middle = abs(uv_of(landing) - 0.5);
    let outside = smoothstep(0.5, PICTURE_FADE_END, max(from_middle.x, from_middle.y));
    let leaves = smoothstep(1.0, CLEAR_OF_EXIT, min(to_scene / to_exit, 2.0));
    return Behind(mix(seen, surroundings, max(outside, leaves * path.turned_back)), depth_share);
}
