// How a view's fog builds up with depth. Bind the two parts of a `ferrofx::Haze`.
struct HazeView {
    clip_from_local: mat4x4f,
    local_from_clip: mat4x4f,
    pivot: vec3f,
    near_depth: f32,
    // Zero if there is no fog.
    per_reach: f32,
    exposure: f32,
}

// The texture holds coarse pictures of the view, in tiles: the fog up to each of so many stops
// along the rays. The first tile says where each ray's stops lie.
const HAZE_STOPS: u32 = 31u;
const HAZE_COLUMNS: u32 = 8u;
const HAZE_ROWS: u32 = 4u;

fn haze_tile(stop: u32) -> vec2u {
    return vec2u(stop % HAZE_COLUMNS, stop / HAZE_COLUMNS);
}

// The fog at a place on the screen, up to a share of its reach.
fn haze_along(haze: texture_2d<f32>, ndc: vec2f, along: f32) -> vec4f {
    let rays = textureDimensions(haze) / vec2u(HAZE_COLUMNS, HAZE_ROWS);
    let unclamped = (0.5 + vec2f(0.5, -0.5) * ndc) * vec2f(rays) - 0.5;
    let place = clamp(unclamped, vec2f(0.0), vec2f(rays - 1u));
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let side = vec2u(corner % 2u, corner / 2u);
        let ray = min(vec2u(place) + side, rays - 1u);
        // The start in two parts, the length, and how often the stops' spacing doubles.
        let stops = textureLoad(haze, ray, 0);
        let share = saturate((along - stops.x - stops.y) / max(stops.z, 1e-9));
        let at = f32(HAZE_STOPS) * log2(1.0 + share * (exp2(stops.w) - 1.0)) / max(stops.w, 1e-3);
        let passed = min(u32(at), HAZE_STOPS - 1u);
        let before = textureLoad(haze, ray + haze_tile(passed) * rays, 0) * f32(passed > 0u);
        let after = textureLoad(haze, ray + haze_tile(passed + 1u) * rays, 0);
        let weights = select(1.0 - fract(place), fract(place), side == vec2u(1u));
        sum += weights.x * weights.y * mix(before, after, saturate(at - f32(passed)));
    }
    return sum;
}

// The fog between the eye and a position in the world: the light that it adds, and its opacity. A
// colour at that position shows as `color * (1.0 - fog.a) + fog.rgb`.
fn fog_before(haze: texture_2d<f32>, view: HazeView, position: vec3f) -> vec4f {
    let local = position - view.pivot;
    let clip = view.clip_from_local * vec4f(local, 1.0);
    if view.per_reach == 0.0 || clip.w <= 0.0 {
        return vec4f(0.0);
    }
    let ndc = clip.xy / clip.w;
    let start = view.local_from_clip * vec4f(ndc, view.near_depth, 1.0);
    let along = distance(local, start.xyz / max(start.w, 1e-20)) * view.per_reach;
    return haze_along(haze, ndc, along) * vec4f(vec3f(view.exposure), 1.0);
}
