// The host's meshes, lit from many directions with a shadow map each. The directions of the sky
// give ambient occlusion. The sun is several directions, for soft shadows, or several cascades.

struct Light {
    map_from_world: mat4x4f,
    // A direction and the blur of its shadows in texels, or a lamp's position and minus its range.
    toward: vec4f,
    // With 1 if it makes highlights.
    color: vec4f,
    // A lamp's axis, and the cosine to that at which it is dark.
    cone: vec4f,
    // The depths in the view between which a cascade serves; otherwise zero.
    splits: vec2f,
    // How much larger the cosine is where a lamp is at full strength.
    cone_fade: f32,
    // In the world, where its clip space has a w of 1. It is zero if its shadows are blurred.
    texel_size: f32,
}

struct Scene {
    // With a number that differs from frame to frame, if frames are averaged.
    eye: vec4f,
    // The centre of the shadowed sphere, and its radius.
    bounds: vec4f,
    backdrop: vec4f,
    bounce: vec4f,
    lights: array<Light, LIGHTS>,
}

@group(1) @binding(2) var<uniform> scene: Scene;
@group(1) @binding(3) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(4) var nearer: sampler_comparison;

const TAU = 6.283;
// Along no axis, so that it is unlikely to be parallel to a mesh's normal.
const SKEW_DIRECTION = vec3f(0.31, 0.12, 0.94);
// How far a shadow is looked up off the surface, in texels, lest the surface shade itself.
const NORMAL_OFFSET = 2.0;

// The same, for shadows that are filtered.
const FILTERED_NORMAL_OFFSET = 1.5;

// The higher it is, the later a lamp begins to fade toward the end of its range.
const RANGE_EXPONENT = 4.0;

// The share of the ground's light that a wall gets, and how much more a ceiling gets.
const BOUNCE_ON_WALLS = 0.6;
const BOUNCE_TILT = 0.4;
// The Blinn-Phong exponent of highlights.
const SHININESS = 90.0;
// Dark things are the glossy ones here: eyes, noses and lacquer. Gloss goes from one strength to
// the other as the brightest channel goes from one albedo to the other.
const DARK_GLOSS = 1.2;
const PALE_GLOSS = 0.06;
const DARK_ALBEDO = 0.01;
const PALE_ALBEDO = 0.03;
// Meshes fade into the backdrop between these distances, in radii of the shadowed sphere.
const HAZE_START = 1.0;
const HAZE_END = 5.0;

// Large odd numbers, whose products scatter a key's bits over the whole word.
const KEY_MULTIPLIERS = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
const MIX_MULTIPLIERS = vec2u(0x2c1b3c6du, 0x297a2d39u);

// Two numbers from 0 to 1. Each shift folds the well-mixed high bits into the low ones.
fn random(key: vec3u) -> vec2f {
    var bits = dot(key, KEY_MULTIPLIERS);
    bits = (bits ^ (bits >> 15u)) * MIX_MULTIPLIERS.x;
    bits = (bits ^ (bits >> 13u)) * MIX_MULTIPLIERS.y;
    return unpack2x16unorm(bits ^ (bits >> 16u));
}

// Whether a point is lit, between the four texels around a place `aside` from it in the map.
fn look_up(index: u32, position: vec3f, aside: vec2f) -> f32 {
    let clip = scene.lights[index].map_from_world * vec4f(position, 1.0);
    let point = clip.xyz / clip.w;
    let uv = point.xy * vec2f(0.5, -0.5) + 0.5 + aside / f32(SHADOW_SIZE);
    let lit = textureSampleCompareLevel(shadow_maps, nearer, uv, index, min(point.z, 1.0));
    let is_off_the_map = any(abs(clip.xy) >= vec2f(clip.w));
    return select(lit, 1.0, is_off_the_map);
}

// How much of a light reaches a position. `blur` is the radius of a disc on the surface, in texels,
// of which each light and pixel looks at another point.
fn blurred(index: u32, position: vec3f, normal: vec3f, pixel: vec2f, blur: f32) -> f32 {
    let texel = 2.0 * scene.bounds.w / f32(SHADOW_SIZE);
    let noise = random(vec3u(vec2u(pixel), index + LIGHTS * u32(scene.eye.w)));
    let tangent = normalize(cross(normal, SKEW_DIRECTION));
    let angle = TAU * noise.x;
    let direction = cos(angle) * tangent + sin(angle) * cross(normal, tangent);
    let aside = direction * sqrt(noise.y) * blur;
    return look_up(index, position + texel * (NORMAL_OFFSET * normal + aside), vec2f(0.0));
}

// The same, as the mean of 3x3 lookups.
fn filtered(index: u32, position: vec3f, normal: vec3f) -> f32 {
    let light = scene.lights[index];
    let texel = light.texel_size * (light.map_from_world * vec4f(position, 1.0)).w;
    let lifted = position + FILTERED_NORMAL_OFFSET * texel * normal;
    var sum = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        sum += look_up(index, lifted, vec2f(vec2i(tap % 3, tap / 3) - 1));
    }
    return sum / 9.0;
}

// The share that is left to the cascades after one that ends at `split`, at a depth in the view.
fn past_split(depth: f32, split: f32) -> f32 {
    return 1.0 - saturate((split - depth) / max(CASCADE_BLEND * split, 1e-9));
}

// Gives a light the direction and colour that it has at a position.
fn light_at(index: u32, position: vec3f) -> Light {
    var light = scene.lights[index];
    var share = 1.0;
    if light.toward.w < 0.0 {
        let offset = light.toward.xyz - position;
        let window = saturate(1.0 - pow(length(offset) / -light.toward.w, RANGE_EXPONENT));
        light.toward = vec4f(normalize(offset), 0.0);
        let cosine = -dot(light.toward.xyz, light.cone.xyz);
        let fade = window * saturate((cosine - light.cone.w) / light.cone_fade);
        share = fade * fade / dot(offset, offset);
    } else if light.splits.y > 0.0 {
        let depth = dot(position - scene.eye.xyz, normalize(scene.bounds.xyz - scene.eye.xyz));
        let is_last = index + 1u == CASCADES;
        let left = select(past_split(depth, light.splits.y), 0.0, is_last);
        share = past_split(depth, light.splits.x) - left;
    }
    light.color *= vec4f(vec3f(share), 1.0);
    return light;
}

fn visibility(index: u32, light: Light, in: Varyings, normal: vec3f) -> f32 {
    if light.texel_size > 0.0 {
        return filtered(index, in.position, normal);
    }
    return blurred(index, in.position, normal, in.clip.xy, light.toward.w);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    cut_out(in);
    let albedo = in.color.rgb * texel_of(in).rgb;
    let normal = normalize(in.normal);
    let to_eye = normalize(scene.eye.xyz - in.position);
    var diffuse = scene.bounce.rgb * (BOUNCE_ON_WALLS - BOUNCE_TILT * normal.y);
    var sheen = vec3f(0.0);
    for (var index = 0u; index < LIGHTS; index++) {
        let light = light_at(index, in.position);
        let facing = dot(normal, light.toward.xyz);
        if facing > 0.0 && any(light.color.rgb > vec3f(0.0)) {
            let arriving = light.color.rgb * facing * visibility(index, light, in, normal);
            diffuse += arriving;
            let halfway = normalize(light.toward.xyz + to_eye);
            let highlight = pow(saturate(dot(normal, halfway)), SHININESS);
            sheen += arriving * light.color.w * highlight;
        }
    }
    let brightest = max(albedo.r, max(albedo.g, albedo.b));
    let gloss = mix(DARK_GLOSS, PALE_GLOSS, smoothstep(DARK_ALBEDO, PALE_ALBEDO, brightest));
    let radii_away = distance(in.position, scene.bounds.xyz) / scene.bounds.w;
    let haze = smoothstep(HAZE_START, HAZE_END, radii_away);
    return vec4f(mix(albedo * diffuse + gloss * sheen, scene.backdrop.rgb, haze), 1.0);
}
