// The lather as one mass: what a ray finds of the puffs that it passes through.
//
// They fall into sheets, such as the foam on a leg's near side, on its far side, and on the next
// leg. A sheet is the puff that the ray meets most squarely and soonest, with those that are near
// it and face about the same way. Those are blended into one smooth surface.

import super::tile_list::{listed, seen};

// All are chosen by eye. A puff that is so many typical radii farther has 1 / e of the weight. More
// is smoother.
const DEPTH_SOFTNESS: f32 = 0.47;
// A puff leaves a sheet between these distances from its strongest, in typical radii, and between
// these cosines to that one's normal.
const SHEET_DEPTHS: vec2f = vec2f(1.5, 3.0);
const SHEET_COSINES: vec2f = vec2f(-0.3, 0.2);
// Foam on skin that faces away is probably hidden, so it starts a sheet as if it were this much
// farther. Otherwise an ear's back would take the place of the faint edge on its front.
const FAR_SIDE_DEPTH: f32 = 2.0;
// Less foam than this counts as none, or the crumbs that one sheet leaves would start the next.
const LEAST_AMOUNT: f32 = 0.002;

const NO_PUFF: u32 = 0xffffffffu;
const UNLIMITED: f32 = 1e30;

// A pixel's ray, in local space.
struct Sight {
    origin: vec3f,
    direction: vec3f,
    // A typical radius.
    unit: f32,
    per_unit: f32,
    listed_count: u32,
    // The sheets that it has passed, each as its strongest puff's normal and distance.
    passed: mat2x4f,
}

// What has been passed at first: no puff belongs to a sheet so far ahead.
const NO_SHEET: vec4f = vec4f(0.0, 0.0, 0.0, -1e18);

struct Crossing {
    // How much foam: 1 through the middle of a lone puff, and 0 for a miss.
    amount: f32,
    // To the puff's surface, and to the plane across the ray that touches its front.
    distance: f32,
    front: f32,
    normal: vec3f,
    height: f32,
}

fn share_in(sheet: vec4f, puff: u32, distance: f32, per_unit: f32) -> f32 {
    let apart = abs(distance - sheet.w) * per_unit;
    let is_near = 1.0 - smoothstep(SHEET_DEPTHS.x, SHEET_DEPTHS.y, apart);
    let cosine = dot(seen[puff].normal, sheet.xyz);
    return is_near * smoothstep(SHEET_COSINES.x, SHEET_COSINES.y, cosine);
}

// It counts only what the sheets that were passed have left of the puff, and nothing of one that is
// wholly beyond `limit`.
fn crossing(sight: Sight, puff: u32, limit: f32) -> Crossing {
    let to_center = seen[puff].center - sight.origin;
    let closest = dot(to_center, sight.direction);
    let front = closest - seen[puff].radius;
    let aside = closest * sight.direction - to_center;
    let in_reaches = aside * seen[puff].per_reach;
    let inside = 1.0 - dot(in_reaches, in_reaches);
    if inside <= 0.0 || front > limit {
        return Crossing();
    }
    let bulge = seen[puff].radius * sqrt(inside);
    let distance = closest - bulge;
    var amount = inside * inside * seen[puff].presence;
    if sight.passed[1].w != NO_SHEET.w {
        amount *= 1.0 - share_in(sight.passed[0], puff, distance, sight.per_unit);
        amount *= 1.0 - share_in(sight.passed[1], puff, distance, sight.per_unit);
    }
    return Crossing(
        max(amount - LEAST_AMOUNT, 0.0),
        distance,
        front,
        in_reaches - sqrt(inside) * sight.direction,
        seen[puff].height + dot(seen[puff].normal, aside - bulge * sight.direction),
    );
}

struct Mass {
    // NO_PUFF if the ray meets no more foam.
    strongest: u32,
    // That one's normal and distance.
    sheet: vec4f,
    amount: f32,
    // These are means. The two normals may be short.
    distance: f32,
    front: f32,
    normal: vec3f,
    skin_normal: vec3f,
    // Of the surface above the skin.
    height: f32,
    // The variance of the puffs' distances, in typical radii. It is high at a step in the surface.
    steepness: f32,
}

// The next sheet. The last takes all that is left.
fn next_mass(sight: Sight, is_last: bool) -> Mass {
    var mass = Mass();
    mass.strongest = NO_PUFF;
    // The strongest is the nearest, once each is set back for being faint or facing away.
    var nearest = UNLIMITED;
    for (var place = 0u; place < sight.listed_count; place++) {
        let puff = listed[place];
        let met = crossing(sight, puff, nearest);
        if met.amount > 0.0 {
            let facing_away = saturate(dot(seen[puff].normal, sight.direction));
            let setback = FAR_SIDE_DEPTH * facing_away - 2.0 * DEPTH_SOFTNESS * log(met.amount);
            let seeming = met.distance + setback * sight.unit;
            if seeming < nearest {
                nearest = seeming;
                mass.strongest = puff;
                mass.sheet = vec4f(seen[puff].normal, met.distance);
            }
        }
    }
    let limit = select(mass.sheet.w + SHEET_DEPTHS.y * sight.unit, UNLIMITED, is_last);
    // Weights go by the square of the amount, so that a puff's faint rim shades nothing thick.
    var total = 0.0;
    var depths = vec3f(0.0);
    for (var place = 0u; place < sight.listed_count && mass.strongest != NO_PUFF; place++) {
        let puff = listed[place];
        let met = crossing(sight, puff, limit);
        if met.amount > 0.0 {
            let share = share_in(mass.sheet, puff, met.distance, sight.per_unit);
            let behind = (met.distance - mass.sheet.w) * sight.per_unit;
            let depth = clamp(behind, -SHEET_DEPTHS.y, SHEET_DEPTHS.y);
            let weight = met.amount * met.amount * share * exp(-depth / DEPTH_SOFTNESS);
            mass.amount += met.amount * select(share, 1.0, is_last);
            mass.normal += weight * met.normal;
            mass.skin_normal += weight * seen[puff].normal;
            mass.height += weight * met.height;
            let front = (met.front - mass.sheet.w) * sight.per_unit;
            depths += weight * vec3f(depth, depth * depth, front);
            total += weight;
        }
    }
    let per_total = 1.0 / max(total, 1e-30);
    depths *= per_total;
    mass.distance = mass.sheet.w + depths.x * sight.unit;
    mass.front = mass.sheet.w + depths.z * sight.unit;
    mass.steepness = depths.y - depths.x * depths.x;
    mass.normal *= per_total;
    mass.skin_normal *= per_total;
    mass.height *= per_total;
    return mass;
}
