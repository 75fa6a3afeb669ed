// What is seen through the surface: the host's picture where the refracted ray lands on it.

import package::support::finite::finite_or_zero;
import package::view::lens::{is_nearer, pixel_center, toward_eye, unproject};
import package::view::light::arriving::environment;
import package::view::output::light_from_presented;
import package::view::view::view;
import super::surface::{ENDLESS, surface};

struct ShadeParams {
    // Of the viewport, in the scene's colour texture and in its depth.
    scene_corner: vec2u,
    depth_corner: vec2u,
    has_scene_depth: u32,
    // Whether the light that it reflects and its share of what lies behind are kept apart too.
    is_clear: u32,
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
// A ray whose landing is hidden looks aside, between these shares of the picture's height, in at
// most so many tries each way. It takes no colour within this many pixels of the outline.
const FIRST_GUESS_WAY: f32 = 1.0 / 128.0;
const MAX_GUESS_WAY: f32 = 0.25;
const MAX_GUESS_TRIES: i32 = 13;
const CLEAR_OF_OUTLINE: f32 = 1.0;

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
    return is_nearer(own, scene_depth_at(pixel), view.lens.near_depth);
}

// Where in the viewport a position in local space is seen.
fn uv_of(position: vec3f) -> vec2f {
    let clip = view.lens.clip_from_local * vec4f(position, 1.0);
    return 0.5 + vec2f(0.5, -0.5) * clip.xy / max(clip.w, 1e-12);
}

struct Behind {
    // What the host's picture shows, and the pixels from the ray's own to there.
    picture: vec3f,
    shift: vec2f,
    // The environment, and its share of the light.
    surroundings: vec3f,
    surroundings_share: f32,
    // How much of its way through the ray goes, before it meets something of the host's.
    depth_share: f32,
    // How far beyond its exit that is.
    room: f32,
    // The share of the way there that lies beyond the exit.
    air_share: f32,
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

// A refracted ray that lands so far `forward` of its entry.
struct Reach {
    path: Refraction,
    forward: vec3f,
    to_landing: f32,
}

// Whether a ray can reach what the host drew in a pixel. What is nearer than its landing may merely
// stand in the way of the eye, unless it lies in the liquid, or on the ray's side of the surface
// and beyond its exit.
fn is_reached(pixel: vec2u, reach: Reach) -> bool {
    let offset = scene_point(pixel) - reach.path.entry;
    let beyond = dot(offset, reach.forward);
    let to_exit = dot(reach.path.exit - reach.path.entry, reach.forward);
    let is_past = beyond > to_exit && dot(offset, reach.path.normal) < 0.0;
    return beyond > 0.0 && (beyond >= reach.to_landing || is_past || is_covered(pixel));
}

// The host's picture at a place in the viewport, filtered among the pixels that a ray can reach. In
// alpha is their share.
fn reached_color(place: vec2f, reach: Reach) -> vec4f {
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let corner = floor(place - 0.5) + vec2f(vec2i(tap % 2, tap / 2));
        let weights = 1.0 - abs(corner + 0.5 - place);
        if is_reached(pixel_at(corner), reach) {
            sum += weights.x * weights.y * vec4f(stored_color(pixel_at(corner)), 1.0);
        }
    }
    return sum;
}

// How many pixels it is along a `step` from a hidden place to one that the ray can reach, or 0 if
// none is near. The way is doubled until it gets there, and then narrowed down by halving.
fn way_to_reached(place: vec2f, step: vec2f, reach: Reach) -> f32 {
    var hidden_and_reached = vec2f(0.0);
    for (var count = 0; count < MAX_GUESS_TRIES; count++) {
        let is_found = hidden_and_reached.y > 0.0;
        let doubled = max(2.0 * hidden_and_reached.x, FIRST_GUESS_WAY * view.size.y);
        let way = select(doubled, 0.5 * (hidden_and_reached.x + hidden_and_reached.y), is_found);
        if way > MAX_GUESS_WAY * view.size.y || (is_found && hidden_and_reached.y - way < 0.5) {
            break;
        }
        let is_there = is_reached(pixel_at(place + way * step), reach);
        hidden_and_reached = select(hidden_and_reached, vec2f(way), vec2(!is_there, is_there));
    }
    return hidden_and_reached.y;
}

// A guess at what something nearer hides at a place: what is beside it on four sides, the nearer
// the more. Failing that it is the `straight` pixel, which alone would show as a sharp cut-out.
fn hidden_color(place: vec2f, straight: vec2u, reach: Reach) -> vec3f {
    var sum = vec4f(stored_color(straight), 1.0) * 1e-8;
    var step = vec2f(1.0, 0.0);
    for (var side = 0; side < 4; side++) {
        let way = way_to_reached(place, step, reach);
        // Mirrored in the outline, whose own pixels the host may have blended with its front.
        let pixel = pixel_at(place + (2.0 * way + CLEAR_OF_OUTLINE) * step);
        if way > 0.0 && is_reached(pixel, reach) {
            let nearness = max(1.0 / way - 1.0 / (MAX_GUESS_WAY * view.size.y), 0.0);
            sum += nearness * vec4f(stored_color(pixel), 1.0);
        }
        step = vec2f(-step.y, step.x);
    }
    return sum.rgb / sum.a;
}

// The light that a refracted ray finds.
fn light_behind(path: Refraction, roughness: f32) -> Behind {
    let surroundings = environment(path.direction, roughness);
    if surface.has_scene_color == 0u {
        return Behind(vec3f(0.0), vec2f(0.0), surroundings, 1.0, 1.0, ENDLESS, 1.0);
    }
    let forward = -toward_eye(view.lens, path.entry);
    let straight = straight_pixel(path.entry, forward);
    let to_scene = dot(scene_point(straight) - path.entry, forward);
    let to_exit = max(dot(path.exit - path.entry, forward), 1e-20);
    let depth_share = saturate(to_scene / to_exit);
    // It goes about as far as the straight ray does.
    let onward = clamp(to_scene - to_exit, 0.0, MAX_ONWARD_PATHS * distance(path.entry, path.exit));
    let landing = mix(path.entry, path.exit, depth_share) + onward * path.direction;
    let reach = Reach(path, forward, dot(landing - path.entry, forward));
    let place = clamp(uv_of(landing) * view.size, vec2f(0.5), view.size - 0.5);
    let reached = reached_color(place, reach);
    var stored = reached.rgb / max(reached.a, 1e-20);
    var shift = place - uv_of(path.entry) * view.size;
    if reached.a < 1e-3 {
        shift = vec2f(0.0);
        stored = hidden_color(place, straight, reach);
    }
    // The host's picture is finished, and will be presented again, so that is undone.
    let seen = light_from_presented(stored);
    let from_middle = abs(uv_of(landing) - 0.5);
    let outside = smoothstep(0.5, PICTURE_FADE_END, max(from_middle.x, from_middle.y));
    let leaves = smoothstep(1.0, CLEAR_OF_EXIT, min(to_scene / to_exit, 2.0));
    let surroundings_share = max(outside, leaves * path.turned_back);
    // Measured across the surface, since a slanting straight ray is longer than the refracted one.
    let under = path.normal * mat2x3f(path.entry - path.exit, path.entry - scene_point(straight));
    let air_share = saturate(1.0 - under.x / max(under.y, 1e-20));
    let room = to_scene - to_exit;
    return Behind(seen, shift, surroundings, surroundings_share, depth_share, room, air_share);
}
