// The light that a part of a ray scatters toward the eye. It is worked out along each ray, so
// shafts and beams are as sharp as the rays are dense, however large the medium is.

import package::view::light::arriving::{
    FIRST_HOOK_SOURCE, NO_SOURCE, Receiver, environment, first_light, light_at, next_light,
};
import package::view::lighting::{PackedLamp, lamp_table, lighting};
import super::blankets::past_walls;
import super::lamp_span::lit_span;
import super::mixture::{Ray, slant};
import super::sighting::{
    Ramp, Sighting, distance_seen, ramp_of, reaching, seen_at, seen_before,
};

// The light that scatters once, as a share of what a white wall sends back. Later bounces add about
// as much again.
const SINGLE_SCATTERING: f32 = 0.25;
// The share of scattering that later bounces even out over all directions. Chosen by eye.
const ISOTROPIC_SHARE: f32 = 0.5;
// The share of ambient light that comes from above; the rest is from below. Chosen by eye.
const OVERHEAD_SHARE: f32 = 0.75;
// A lamp is near if its distance is within this many lengths of the lit part that the eye sees.
const NEAR_LAMP_LENGTHS: f32 = 1.5;
// A lamp grows no brighter within this share of a sighting's length.
const BULB_SHARE: f32 = 0.01;
// Where more lamps and hook lights reach a sighting, they take turns.
const LIGHTS_PER_SIGHTING: u32 = 64u;

// The lamps that reach the ray, and how many lights reached its last sighting.
var<private> ray_lamps: vec4u;
var<private> lights_before: u32;
// Counts the sightings, from a random start.
var<private> turn: u32;
var<private> ambient: vec3f;

fn ambient_here() -> vec3f {
    let from_below = (1.0 - OVERHEAD_SHARE) * environment(-lighting.up, 1.0);
    return from_below + OVERHEAD_SHARE * environment(lighting.up, 1.0);
}

// Only a hook can make the ambient light differ along a ray.
@if(hooked) const IS_HOOKED: bool = true;
@if(!hooked) const IS_HOOKED: bool = false;

fn start_lighting(lamps: vec4u, offset: f32) {
    ray_lamps = lamps;
    lights_before = 0u;
    turn = u32(offset * 1024.0);
    if !IS_HOOKED {
        ambient = ambient_here();
    }
}

// Returns how much light scatters through the angles with these cosines. It is Henyey and
// Greenstein's phase function, partly evened out by later bounces. `phase` is the anisotropy and
// the bounce.
fn scattering(cosines: vec4f, phase: vec2f) -> vec4f {
    let anisotropy = phase.x;
    let bounce = phase.y;
    let root = inverseSqrt(1.0 + anisotropy * (anisotropy - 2.0 * cosines));
    let lobe = (1.0 - anisotropy * anisotropy) * root * root * root;
    return SINGLE_SCATTERING * (1.0 + bounce) * mix(lobe, vec4f(1.0), ISOTROPIC_SHARE * bounce);
}

// Returns a distance at which to ask a lamp for its mean light over a ramp, and that sample's
// weight.
fn lamp_sample(lamp: PackedLamp, ray: Ray, ramp: Ramp, offset: f32, phase: vec2f) -> vec2f {
    let lit = lit_span(lamp, ray, ramp.start + vec2f(0.0, ramp.length));
    if lit.x >= lit.y {
        return vec2f(0.0);
    }
    let closest = dot(lamp.position - ray.origin, ray.direction);
    let miss = distance(ray.origin + closest * ray.direction, lamp.position);
    let gap = abs(closest - clamp(closest, lit.x, lit.y));
    // The eye sees only a short way into thick fog. Samples at even angles would fall behind that.
    let seen_length = min(lit.y - lit.x, ramp.length / abs(ramp.depth));
    if max(miss, gap) > NEAR_LAMP_LENGTHS * seen_length {
        let shares = seen_before(ramp, lit);
        return vec2f(distance_seen(ramp, mix(shares.x, shares.y, offset)), shares.y - shares.x);
    }
    // Samples at even angles from the lamp cancel its inverse square (Kulla and Fajardo, 2012).
    let bulb = BULB_SHARE * ramp.length;
    let arm = max(max(miss, bulb), 0.25 * gap);
    let angles = atan((lit - closest) / arm);
    // Scattering changes widely over those angles, so each quarter of them is sampled by its share.
    let middles = arm * tan(mix(angles.xxxx, angles.yyyy, vec4f(1.0, 3.0, 5.0, 7.0) / 8.0));
    let cosines = -middles * inverseSqrt(middles * middles + miss * miss + 1e-20);
    var shares = scattering(cosines, phase);
    shares /= dot(shares, vec4f(1.0));
    let before = vec4f(0.0, shares.x, shares.x + shares.y, 1.0 - shares.w);
    let passed = saturate((offset - before) / shares);
    let angle = mix(angles.x, angles.y, dot(passed, vec4f(0.25)));
    let is_started = vec4f(before <= vec4f(offset));
    let likelihood = 4.0 * dot(shares, is_started - vec4f(is_started.yzw, 0.0));
    let along = clamp(closest + arm * tan(angle), lit.x, lit.y);
    let past = along - closest;
    let width = (angles.y - angles.x) * (arm + past * past / arm) / likelihood;
    let outside_bulb = min((miss * miss + past * past) / (bulb * bulb), 1.0);
    return vec2f(along, width * seen_at(ramp, along) * outside_bulb);
}

// Returns the light that a sighting adds to its ray. `offset` is where in it lights are sampled.
fn sighted_light(ray: Ray, sighting: Sighting, offset: f32) -> vec3f {
    let mean = 1.0 / sighting.opacity;
    let bounce = mean * sighting.bounce;
    let phase = vec2f(mean * sighting.anisotropy, bounce);
    let ramp = ramp_of(sighting);
    let along = distance_seen(ramp, offset);
    var walk = first_light(Receiver(ray.origin + along * ray.direction, vec3f(0.0), 0.0));
    walk.lamps = ray_lamps;
    if IS_HOOKED {
        ambient = ambient_here();
    }
    var sum = ambient * (mean * sighting.reached.x);
    let turns = (lights_before + LIGHTS_PER_SIGHTING - 1u) / LIGHTS_PER_SIGHTING;
    lights_before = 0u;
    turn++;
    for (; walk.source != NO_SOURCE; walk = next_light(walk)) {
        let is_sun = walk.source == 0u;
        let is_lamp = !is_sun && walk.source < FIRST_HOOK_SOURCE;
        var taken = vec2f(along, select(1.0, mean * sighting.reached.y, is_sun));
        if is_lamp {
            taken = lamp_sample(lamp_table.lamps[walk.source - 1u], ray, ramp, offset, phase);
        }
        if !is_sun && taken.y > 0.0 {
            lights_before++;
            if turns > 1u {
                taken.y *= f32(turns) * f32((turn + lights_before) % turns == 0u);
            }
        }
        if !(taken.y > 0.0) {
            continue;
        }
        let position = ray.origin + taken.x * ray.direction;
        let light = light_at(walk.source, Receiver(position, vec3f(0.0), 0.0));
        if !is_sun {
            // The way to it ends at the lamp, or where it leaves through the top.
            let rise = mean * dot(sighting.top_normal, light.toward);
            let through_top = sighting.to_sky * slant(rise, mean * sighting.roughness);
            let to_lamp = sighting.shading * min(light.distance, 1e9);
            taken.y *= reaching(mean * min(through_top, to_lamp), bounce);
            if sighting.bulb > 0.0 {
                let outside = min(light.distance / (mean * sighting.bulb), 1.0);
                taken.y *= outside * outside;
            }
        }
        for (var left = sighting.blankets * u32(is_lamp); left != 0u; left &= left - 1u) {
            taken.y *= past_walls(firstTrailingBit(left), walk.source - 1u, position);
        }
        let cosine = dot(light.toward, ray.direction);
        sum += light.color * (taken.y * scattering(vec4f(cosine), phase).x);
    }
    return sum * sighting.color;
}
