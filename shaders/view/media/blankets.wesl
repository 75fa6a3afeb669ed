// The view's blankets, as a ray meets them; `blanket.wesl` says what they are.

import package::support::ray_box::span_in_box;
import package::view::lighting::{lamp_table, lighting};
import super::blanket::{
    CEILING_PAGE, CEILING_RADII, CEILING_SIDE, DEPTH_BELOW_GROUND, DYE_PAGE, GROUND_PAGE,
    MAX_DENT_SLOPE, MOTION_PAGE, NOISE_SLANT, SHEET_PAGE, SHIFT_PAGE, SUN_PAGE,
    WALL_PAGE, WALL_TILES_PER_ROW, cover_above, mean_cover, span_in_blanket, wall_tile_area,
};
import super::mixture::{Mixture, Ray, Step, slant};
import super::table::{media_table, noise, repeated};

// How much deeper billows eat into a cloud's side than into its top. Chosen by eye.
const SIDE_EROSION: f32 = 1.2;
// How much the rim of a dent shades it, as a share of its depth. Chosen by eye.
const DENT_SHADE: f32 = 0.35;
// How far billows shift the dye, in tiles, and how much they vary a glow. Both are chosen by eye.
const DYE_STIRRING: f32 = 0.6;
const GLOW_CONTRAST: f32 = 4.0;
// Two layers of noise that are this many tiles apart have little in common.
const NOISE_CORRELATION: f32 = 0.12;
// Billows fade to their mean where they could only alias: where a step is this many tiles long, or
// rays are this many apart.
const BLURRED_STEP: f32 = 0.8;
const BLURRED_WIDTH: f32 = 0.04;
// Clear air is skipped as though the ground ahead might be this much steeper than it is here.
const STEEPENING: f32 = 0.1;
// The sun's page is coarse, so it bounds the optical depth only with this much to spare.
const SUN_PAGE_SLACK: f32 = 1.1;
// A wall's shadow fades over this share of the nominal height. Chosen by eye.
const WALL_SHADOW_FADE: f32 = 0.125;

var atlas: texture_2d<f32>;

fn has_page(index: u32, page: u32) -> bool {
    return media_table.blankets[index].pages[page].z > 0.0;
}

// Samples the part of the atlas that has this corner and size, at a place from 0 to 1.
fn atlas_at(part: vec4f, place: vec2f) -> vec4f {
    let texel = part.xy + clamp(place * part.zw, vec2f(0.5), part.zw - 0.5);
    return textureSampleLevel(atlas, repeated, texel * media_table.per_atlas_size, 0.0);
}

fn page_at(index: u32, page: u32, point: vec3f) -> vec4f {
    return atlas_at(media_table.blankets[index].pages[page], point.xy);
}

// Takes a point (w = 1) or a direction (w = 0) from local space to box space.
fn to_box(index: u32, vector: vec3f, w: f32) -> vec3f {
    return (media_table.blankets[index].box_from_local * vec4f(vector, w)).xyz;
}

// Returns the ground's z under a point, and its slope.
fn ground_at(index: u32, point: vec3f) -> vec3f {
    if !has_page(index, GROUND_PAGE) {
        return vec3f(0.0);
    }
    return page_at(index, GROUND_PAGE, point).xyz;
}

// Returns the distances between which a ray is in a blanket's box, and then in its hole.
fn blanket_spans(index: u32, ray: Ray) -> vec4f {
    let start = to_box(index, ray.origin, 1.0);
    let direction = to_box(index, ray.direction, 0.0);
    let hole = media_table.blankets[index].hole - start.xyxy;
    let in_hole = span_in_box(vec3f(hole.xy, -1.0), vec3f(hole.zw, 1.0), vec3f(direction.xy, 0.0));
    return vec4f(span_in_blanket(media_table.blankets[index].heights, start, direction), in_hole);
}

// Returns how far a ray is sure to meet nothing of a blanket, from a distance along it.
fn clear_way(index: u32, ray: Ray, distance: f32) -> f32 {
    let point = to_box(index, ray.origin + distance * ray.direction, 1.0);
    let way = to_box(index, ray.direction, 0.0);
    let blanket = media_table.blankets[index];
    let side = f32(CEILING_SIDE);
    let texel = clamp(point.xy * side, vec2f(0.0), vec2f(side - 0.5));
    let ceilings = textureLoad(atlas, vec2u(blanket.pages[CEILING_PAGE].xy + texel), 0);
    let ground = ground_at(index, point);
    let above = point.z - vec4f(ground.x, vec3f(0.0)) - ceilings;
    let level = way.xy * blanket.size.xy / blanket.size.z;
    let margin = select(0.0, STEEPENING * length(level), has_page(index, GROUND_PAGE));
    let closing = vec4f(dot(ground.yz, level) + margin, vec3f(0.0)) - way.z;
    let to_ceilings = above / max(closing, vec4f(1e-20));
    let to_rims = CEILING_RADII / side / max(max(abs(way.x), abs(way.y)), 1e-20);
    let ways = select(vec4f(0.0), min(to_ceilings, to_rims), above > vec4f(0.0));
    return max(max(ways.x, ways.y), max(ways.z, ways.w));
}

// Returns how far a blanket's billows at a position have moved in local space, times a weight, and
// that weight: how much they show there.
fn blanket_motion(index: u32, position: vec3f) -> vec4f {
    let blanket = media_table.blankets[index];
    let point = to_box(index, position, 1.0);
    let is_in_hole = all((point.xy > blanket.hole.xy) & (point.xy < blanket.hole.zw));
    if any(point.xy != saturate(point.xy)) || is_in_hole {
        return vec4f(0.0);
    }
    // What is seen of a hole is its rim, which moves with the air in it. So any density counts.
    let above = max(point.z - ground_at(index, point).x - 1.0, 0.0);
    let weight = blanket.extinction / (1.0 + above * above);
    let rows = transpose(blanket.box_from_local);
    let moved = page_at(index, MOTION_PAGE, point).xy / blanket.size.xy;
    let sides = mat2x3f(rows[0].xyz, rows[1].xyz);
    let squares = vec2f(dot(sides[0], sides[0]), dot(sides[1], sides[1]));
    return weight * vec4f(sides * (moved / squares), 1.0);
}

fn noise_at(tiles: vec3f) -> vec4f {
    let slanted = vec3f(tiles.xy, tiles.z + dot(tiles.xy, NOISE_SLANT));
    return textureSampleLevel(noise, repeated, slanted, 0.0) - 0.5;
}

// Returns the noise at a point, less its mean, as the flow has carried it. `height` is in box
// space.
fn billows_at(index: u32, point: vec3f, height: f32) -> vec4f {
    let blanket = media_table.blankets[index];
    let scale = blanket.size * blanket.noise_frequency;
    let still = blanket.noise_corner + vec3f(point.xy, height) * scale;
    let shifts = page_at(index, SHIFT_PAGE, point);
    let first = noise_at(still + vec3f(shifts.xy, 0.0));
    if all(shifts.xy == shifts.zw) {
        return first;
    }
    let second = noise_at(still + vec3f(shifts.zw, 0.0));
    // Blending flattens two layers by as much as they differ, which this undoes.
    let apart = (shifts.xy - shifts.zw) / NOISE_CORRELATION;
    let difference = dot(apart, apart) / (1.0 + dot(apart, apart));
    let share = blanket.second_share;
    return mix(first, second, share) * inverseSqrt(1.0 - 2.0 * share * (1.0 - share) * difference);
}

// Returns the share of a light that reaches a height, where walls hide it up to another.
fn above_walls(height: f32, shadow_height: f32) -> f32 {
    return saturate(0.5 + (height - shadow_height) / WALL_SHADOW_FADE);
}

// Returns the share of a lamp's light that a blanket's walls leave to a position.
fn past_walls(index: u32, lamp: u32, position: vec3f) -> f32 {
    if !has_page(index, WALL_PAGE) {
        return 1.0;
    }
    let blanket = media_table.blankets[index];
    let source = lamp_table.lamps[lamp];
    let area = wall_tile_area(blanket.box_from_local, source.position, source.range);
    let side = blanket.pages[WALL_PAGE].z / f32(WALL_TILES_PER_ROW);
    let tile = vec2f(vec2u(lamp % WALL_TILES_PER_ROW, lamp / WALL_TILES_PER_ROW));
    let part = vec4f(blanket.pages[WALL_PAGE].xy + side * tile, side, side);
    let point = to_box(index, position, 1.0);
    let shadow_height = atlas_at(part, (point.xy - area.xy) / area.zw).x;
    return above_walls(point.z - ground_at(index, point).x, shadow_height);
}

// Adds what a step meets of a blanket. The pages and the noise are sampled once, and then stand for
// a layer along the ground, which the step crosses in closed form.
fn add_blanket(index: u32, ray: Ray, step: Step, mixture: ptr<function, Mixture>) {
    let blanket = media_table.blankets[index];
    let way = to_box(index, ray.direction, 0.0) * step.length;
    let point = to_box(index, ray.origin + step.start * ray.direction, 1.0) + step.offset * way;
    let ground = ground_at(index, point);
    let climb = way.z - dot(ground.yz, way.xy * blanket.size.xy) / blanket.size.z;
    let heights = point.z - ground.x + climb * (vec2f(0.0, 1.0) - step.offset);
    let sheet = page_at(index, SHEET_PAGE, point);
    let is_buried = max(heights.x, heights.y) < -DEPTH_BELOW_GROUND;
    if min(heights.x, heights.y) >= sheet.x || sheet.y <= 0.0 || is_buried {
        return;
    }
    let height = clamp(point.z - ground.x, 0.0, sheet.x);
    let model_length = length(way * blanket.size);
    var billows = vec4f(0.0);
    if blanket.detail > 0.0 {
        let coarseness = vec2f(1.0 / BLURRED_STEP, step.width / step.length / BLURRED_WIDTH);
        let blur = model_length * blanket.noise_frequency * coarseness;
        // Measured from the top, they rise and sink with it.
        billows = billows_at(index, point, height - sheet.x) / (1.0 + dot(blur, blur));
    }
    let amplitude = blanket.detail * sheet.z * (1.0 + SIDE_EROSION * sheet.w);
    let dent = amplitude * saturate(0.5 + billows.x);
    let depths = sheet.x - dent - heights;
    let fade = blanket.softness * max(sheet.z - dent, 0.25 * sheet.z);
    let thickening = max(1.0 + 2.0 * blanket.detail * billows.y, 0.0);
    let extinction = blanket.extinction * sheet.y * thickening;
    let depth = extinction * model_length * mean_cover(depths, fade);
    if !(depth > 0.0) {
        return;
    }
    let at_top = depths.x / (depths.x - depths.y);
    let occupied = select(vec2f(0.0, 1.0), vec2f(at_top), depths < vec2f(0.0));
    let known = (*mixture).occupied;
    (*mixture).occupied = vec2f(min(known.x, occupied.x), max(known.y, occupied.y));
    (*mixture).depth += depth;

    let per_dent = 2.0 * MAX_DENT_SLOPE * blanket.noise_frequency * blanket.size.z;
    let tilt = vec3f(amplitude * per_dent * billows.zw - ground.yz, 1.0);
    let rows = blanket.box_from_local;
    let up = vec3f(rows[0].z, rows[1].z, rows[2].z) * blanket.size.z;
    let top_normal = (vec4f(tilt * blanket.size, 0.0) * rows).xyz * inverseSqrt(dot(up, up));
    let overhead = cover_above(depths, fade) + DENT_SHADE * dent * saturate(2.0 * billows.x);
    let to_sky = extinction * blanket.size.z * overhead;
    let sun = page_at(index, SUN_PAGE, point);
    let through_top = to_sky * slant(dot(top_normal, lighting.sun_direction), blanket.detail);
    // Near a cloud's side, the way out may be shorter than that through its top.
    let through_all = SUN_PAGE_SLACK * mix(sun.x, sun.y, saturate(2.0 * height / sheet.x));
    (*mixture).to_sky += blanket.shadow * to_sky;
    (*mixture).to_sun += blanket.shadow * min(through_top + sun.z, vec2f(through_all));
    (*mixture).sunlit *= above_walls(height, sun.w);
    (*mixture).shading_depth += blanket.shadow * depth;
    (*mixture).top_normal += depth * top_normal;
    (*mixture).roughness += depth * blanket.detail;
    (*mixture).anisotropy += depth * blanket.anisotropy;
    (*mixture).bounce += depth * blanket.bounce;

    var tint = vec3f(1.0);
    if has_page(index, DYE_PAGE) {
        // Billows stir the colours. Where that reaches clear air, the point's own is left.
        let stirred = DYE_STIRRING * blanket.detail * (billows.zw + billows.yx);
        let shift = vec3f(stirred / (blanket.size.xy * blanket.noise_frequency), 0.0);
        let dye = page_at(index, DYE_PAGE, point + shift) + 0.1 * page_at(index, DYE_PAGE, point);
        tint = dye.rgb / max(dye.a, 1e-4);
    }
    // Nothing scatters more light than it gets, so what a dye has beyond that is a glow.
    let scattered = tint / max(max(tint.r, tint.g), max(tint.b, 1.0));
    (*mixture).color += depth * blanket.color * scattered;
    // An even glow would hide the billows, so it is brighter in their thick parts and their crests.
    let glow = max(1.0 + GLOW_CONTRAST * blanket.detail * (billows.y - billows.x), 0.0);
    (*mixture).emission += depth * glow * (blanket.emission * scattered + tint - scattered);
}
