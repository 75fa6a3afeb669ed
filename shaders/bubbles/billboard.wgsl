// A quad for each bubble, facing the eye and touching the sphere's front, shaded as a soap film.

struct FilmUniform {
    color: vec3f,
    foam: f32,
    iridescence: f32,
    // Zero where there is no fog.
    haze_reach: f32,
    haze_downscale: f32,
}

@group(0) @binding(0) var<uniform> view: ViewUniform;
@group(0) @binding(1) var<uniform> style: FilmUniform;
@group(0) @binding(2) var cubemap: texture_cube<f32>;
@group(0) @binding(3) var cubemap_sampler: sampler;
@group(0) @binding(4) var haze_light: texture_2d<f32>;
@group(0) @binding(5) var haze_profile: texture_2d<f32>;

// Smaller bubbles are drawn at this radius in pixels, and fainter, so that they do not sparkle.
const MIN_PIXELS: f32 = 0.75;
const WAVELENGTHS_NM: vec3f = vec3f(620.0, 540.0, 450.0);
const WATER_INDEX: f32 = 1.33;
const TAU: f32 = 6.2831853;

struct Varyings {
    @builtin(position) clip: vec4f,
    // In radii from the centre, along `right` and `up`.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) center: vec3f,
    @location(2) @interpolate(flat, either) right: vec3f,
    @location(3) @interpolate(flat, either) up: vec3f,
    // The radius in pixels, and a random number of the bubble's own.
    @location(4) @interpolate(flat, either) traits: vec2f,
    // The fog before it, premultiplied.
    @location(5) @interpolate(flat, either) haze: vec4f,
}

fn haze_at(position: vec3f, clip: vec4f) -> vec4f {
    if style.haze_reach == 0.0 || clip.w <= 0.0 {
        return vec4f(0.0);
    }
    let ndc = clip.xy / clip.w;
    let texel = vec2u(clamp((0.5 + vec2f(0.5, -0.5) * ndc) * view.size, vec2f(0.0), view.size - 1.0) / style.haze_downscale);
    let along = distance(position, unproject(view.lens, ndc, view.lens.near_depth)) / style.haze_reach;
    return haze_before(textureLoad(haze_light, texel, 0), textureLoad(haze_profile, texel, 0), along);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32, @location(0) bubble: vec4f) -> Varyings {
    let center = (view.local_from_model * vec4f(bubble.xyz, 1.0)).xyz;
    let radius = bubble.w * view.model_scale;
    let to_eye = toward_eye(view.lens, center);
    let right = normalize(cross(view.lens.local_from_clip[1].xyz, to_eye));
    let up = cross(to_eye, right);
    // The cone of rays that touch the sphere is narrower at its front.
    let nearness = view.lens.eye.w * radius / max(distance(view.lens.eye.xyz, center), radius);
    let half_width = radius * sqrt((1.0 - nearness) / (1.0 + nearness));

    let front = view.lens.clip_from_local * vec4f(center + radius * to_eye, 1.0);
    let across = view.lens.clip_from_local * vec4f(half_width * right, 0.0);
    let along = view.lens.clip_from_local * vec4f(half_width * up, 0.0);
    let pixels = max(0.5 * length(along.xy * view.size) / max(front.w, 1e-20), 1e-3);
    let drawn = max(pixels, MIN_PIXELS);
    let corner = (2.0 * quad_corner(index) - 1.0) * (drawn + 0.5);
    let clip = front + (corner.x * across + corner.y * along) / pixels;
    return Varyings(clip, corner / drawn, center, right, up, vec2f(pixels, unit_float(hash(instance))), haze_at(center + radius * to_eye, front));
}

// Light off a film's two faces interferes. The film drains downward, and swirls.
fn film_tint(normal: vec3f, facing: f32, own: f32) -> vec3f {
    let swirl = sin(5.0 * normal.x + 40.0 * own + 2.0 * sin(4.0 * normal.z + 17.0 * own));
    let thickness_nm = 300.0 + 260.0 * own - 130.0 * dot(normal, view.lighting.up) + 35.0 * swirl;
    let path_nm = 2.0 * thickness_nm * sqrt(WATER_INDEX * WATER_INDEX - 1.0 + facing * facing);
    return 1.0 - style.iridescence * cos(TAU * path_nm / WAVELENGTHS_NM);
}

@fragment
fn color(in: Varyings) -> @location(0) vec4f {
    let pixels = in.traits.x;
    let drawn = max(pixels, MIN_PIXELS);
    let from_center = length(in.offset);
    let coverage = saturate((1.0 - from_center) * drawn + 0.5) * (pixels * pixels) / (drawn * drawn);
    // The rim is kept half a pixel inside, where a pixel's centre can see it.
    let offset = in.offset * min(1.0, (1.0 - 0.25 / drawn) / max(from_center, 1e-6));
    let facing = sqrt(1.0 - dot(offset, offset));
    let to_eye = cross(in.right, in.up);
    let sideways = offset.x * in.right + offset.y * in.up;
    let normal = facing * to_eye + sideways;
    // The inside of the far wall mirrors the world too, upside down.
    let far_normal = facing * to_eye - sideways;

    // A highlight narrower than a pixel would flicker.
    let roughness = max(0.2, inverseSqrt(2.0 * drawn));
    var scattered = environment(normal, 1.0);
    var glints = vec3f(0.0);
    for (var index = 0u; index < light_count(); index++) {
        let light = light_at(index, in.center);
        scattered += light.color * (0.65 + 0.35 * dot(normal, light.toward));
        glints += light.color * (highlight(normal, to_eye, light.toward, roughness) + 0.35 * highlight(far_normal, to_eye, light.toward, roughness));
    }
    let mirrored = environment(reflect(-to_eye, normal), 0.2) + environment(reflect(-to_eye, far_normal), 0.2);
    let rim = (1.0 - facing) * (1.0 - facing);
    let reflectance = DIELECTRIC_REFLECTANCE + 0.7 * rim;
    let foam = style.foam * mix(0.35 + 1.3 * rim, 1.0, style.foam) * (1.0 - reflectance);
    let tint = film_tint(normal, facing, in.traits.y);
    let light = tint * reflectance * (0.5 * mirrored + 0.6 * scattered) + foam * style.color * scattered + DIELECTRIC_REFLECTANCE * glints;
    let alpha = min(reflectance + foam + DIELECTRIC_REFLECTANCE * glints.g, 1.0);
    return present(light / alpha * (1.0 - in.haze.a) + in.haze.rgb, alpha * coverage);
}
