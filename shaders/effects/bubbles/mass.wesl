// The lather as one mass: what a ray finds of the puffs that it passes through.
//
// Every puff's quad looks at the same things: itself and its neighbours, blended by how squarely
// and how soon the ray meets each. So all quads over a pixel agree on one smooth surface, and none
// shows an outline. Each then draws only its own share, and the order among them does not matter.

import package::solids::shape::rotate;
import package::view::view::view;
import super::outline::facing_axes;
import super::puff::{PUFFS_PER_ROW, PUFF_TEXELS};

var puff_texels: texture_2d<u32>;

// The rest are chosen by eye. A puff fades to nothing at so many of its radii.
const PUFF_REACH: f32 = 1.5;
// A puff that is so many typical radii farther has 1 / e of the weight. More is smoother.
const DEPTH_SOFTNESS: f32 = 0.35;
// Depth counts for less in who draws. A puff's thin rim may not know the thick one behind it, so
// it must not take that one's share.
const CLAIM_PER_DEPTH: f32 = 1.0;
// No puff reaches less far than so many pixels, lest it fall between them.
const MIN_REACH_PIXELS: f32 = 1.5;

fn puff_bits(puff: u32, texel: u32) -> vec4u {
    let place = vec2u((puff % PUFFS_PER_ROW) * PUFF_TEXELS + texel, puff / PUFFS_PER_ROW);
    return textureLoad(puff_texels, place, 0);
}

// One of the vectors of a `Puff`.
fn puff_vector(puff: u32, texel: u32) -> vec4f {
    return bitcast<vec4f>(puff_bits(puff, texel));
}

struct Mass {
    // How much foam the ray meets: 1 through the middle of a lone puff.
    amount: f32,
    // The share of the pixel that is the asking puff's to draw.
    share: f32,
    // In local space, as are the next. The two normals may be short.
    normal: vec3f,
    position: vec3f,
    skin_normal: vec3f,
    // Of the position above the skin.
    height: f32,
    // The variance of the puffs' depths, in typical radii. It is high where the surface steps back.
    steepness: f32,
    // The puff with the most weight.
    strongest: u32,
}

// `center` is the puff's own and `on_ray` any point of the ray, in local space. So are the lengths
// of a typical radius and of a pixel.
fn mass_at(
    own: u32,
    center: vec3f,
    on_ray: vec3f,
    typical: f32,
    pixel: f32,
    model_from_local: mat3x3f,
) -> Mass {
    // The ray's space has z toward the eye, and its origin where the ray passes the centre.
    let axes = facing_axes(on_ray);
    let placing = view.local_from_model;
    let ray_from_model = transpose(axes) * mat3x3f(placing[0].xyz, placing[1].xyz, placing[2].xyz);
    let ray_from_skin = transpose(model_from_local * axes);
    let own_place = vec3f(((center - on_ray) * axes).xy, 0.0);
    let own_center = puff_vector(own, 0u).xyz;
    let first_words = puff_bits(own, 6u);
    let last_words = puff_bits(own, 7u);

    var mass = Mass();
    var depths = vec2f(0.0);
    var total = 0.0;
    var claims = 0.0;
    var most = 0.0;
    for (var slot = 0u; slot <= 16u; slot++) {
        let word = select(first_words, last_words, slot >= 8u)[(slot / 2u) % 4u];
        let puff = select((word >> (16u * (slot % 2u))) & 0xffffu, own, slot == 16u);
        let sphere = puff_vector(puff, 0u);
        let place = own_place + ray_from_model * (sphere.xyz - own_center);
        let radius = sphere.w * view.model_scale;
        let reach = max(PUFF_REACH * radius, MIN_REACH_PIXELS * pixel);
        let aside = -place.xy / reach;
        let inside = 1.0 - dot(aside, aside);
        if inside > 0.0 && radius > 0.0 && (puff != own || slot == 16u) {
            let faintness = PUFF_REACH * radius / reach;
            let amount = inside * inside * faintness * faintness;
            let bulge = radius * sqrt(inside);
            let depth = (place.z + bulge) / typical;
            let weight = amount * exp(clamp(depth / DEPTH_SOFTNESS, -16.0, 16.0));
            let skin = puff_vector(puff, 1u);
            let skin_normal = normalize(ray_from_skin * skin.xyz + vec3f(0.0, 0.0, 1e-12));
            let above_center = dot(skin_normal, vec3f(-place.xy, bulge));
            mass.amount += amount;
            mass.normal += weight * vec3f(aside, sqrt(inside));
            mass.skin_normal += weight * skin_normal;
            mass.height += weight * (skin.w * view.model_scale + above_center);
            let claim = amount * amount * amount * exp(clamp(depth * CLAIM_PER_DEPTH, -16.0, 16.0));
            mass.share = select(0.0, claim, puff == own);
            mass.strongest = select(mass.strongest, puff, weight > most);
            depths += weight * vec2f(depth, depth * depth);
            total += weight;
            claims += claim;
            most = max(most, weight);
        }
    }
    let per_total = 1.0 / max(total, 1e-30);
    mass.share /= max(claims, 1e-30);
    mass.normal = axes * (mass.normal * per_total);
    mass.skin_normal = axes * (mass.skin_normal * per_total);
    mass.height *= per_total;
    depths *= per_total;
    mass.steepness = depths.y - depths.x * depths.x;
    mass.position = center + axes * vec3f(-own_place.xy, depths.x * typical);
    return mass;
}

// Turns directions near a puff to how they would be if the mesh were at rest.
fn rest_from_model(puff: u32) -> mat3x3f {
    let along = puff_vector(puff, 2u).xyz;
    let outward = puff_vector(puff, 3u).xyz;
    let rest_turn = puff_vector(puff, 4u);
    let rest_along = rotate(rest_turn, vec3f(1.0, 0.0, 0.0));
    let rest_outward = rotate(rest_turn, vec3f(0.0, 0.0, 1.0));
    return mat3x3f(rest_along, cross(rest_outward, rest_along), rest_outward)
        * transpose(mat3x3f(along, cross(outward, along), outward));
}

// Where a point near a puff would be at rest, so that a pattern stays on the skin. It is given as
// an offset from the centre of the puff `own`, in model space. `turn` is `rest_from_model(puff)`.
fn at_rest(puff: u32, own: u32, turn: mat3x3f, offset: vec3f) -> vec3f {
    let skin = puff_vector(puff, 1u);
    let from_center = offset + (puff_vector(own, 0u).xyz - puff_vector(puff, 0u).xyz);
    return puff_vector(puff, 5u).xyz + turn * (from_center + skin.w * skin.xyz);
}
