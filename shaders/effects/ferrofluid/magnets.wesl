// The magnets' field and pull. The field is the argument of the magnetisation curve, which is
// FIELD_AT_RANGE on a dipole's axis at its range.

import package::particles::colliders::collider::{
    Contact, PARTICLE_RADIUS, PackedCollider, smooth_normal,
};

struct PackedMagnet {
    position: vec3f,
    per_range: f32,
    // Zero for an attractor.
    moment: vec3f,
    // In ranges.
    radius: f32,
    // Zero for a dipole.
    attraction: f32,
}

const MAX_MAGNETS: u32 = 256u;

var<storage, read> magnets: array<PackedMagnet>;

// A field far into saturation, which sets in at about 3. Tuned to grow a crown of spikes.
const FIELD_AT_RANGE: f32 = 30.0;
// The energy for each unit of field, at saturation: a dipole with a range of 14 pulls with 1 there.
const SATURATION: f32 = 0.15633;
// The pull of an attractor of strength 1 at its centre, fading to nothing at its range. Tuned.
const ATTRACTION: f32 = 0.5;
// Within this many particle spacings of an attractor's centre, its pull fades out again. Tuned.
const ATTRACTOR_CORE: f32 = 2.0;
// An attractor with a body, or a magnetic collider, magnetises the liquid outward, so that it
// bristles. That field is the square of a ramp held between 0 and 1, which starts from
// BRISTLE_RAMP_START at the body and falls by 1 over BRISTLE_RAMP_LENGTH particle spacings. Chosen
// by eye.
const BRISTLE_RAMP_START: f32 = 1.2;
const BRISTLE_RAMP_LENGTH: f32 = 16.0;
// A strong pull would crush the spikes. So beyond FULL_PULL it bends toward MAX_PULL, and moments
// grow by up to the share STIFFENING instead. Tuned.
const FULL_PULL: f32 = 0.6;
const MAX_PULL: f32 = 1.0;
const STIFFENING: f32 = 0.3;

// A magnet's body is wetted by the liquid within this of it.
const WETTING_RANGE: f32 = 4.0;
// Of the magnetic colliders in range, so many pull a particle: the strongest.
const MAX_SURFACES: u32 = 4u;

struct Magnetism {
    moment: vec3f,
    pull: vec3f,
    // The part of the moment that dipoles induce.
    induced: vec3f,
    // The share of each magnet's pull that is left once their sum has been bent.
    share: f32,
    // From 0 to 1: how firmly a magnet holds the particle on its body, as part of a film.
    wetting: f32,
    // From 0 to 1: how far bodies magnetise it.
    bristling: f32,
}

struct SurfacePull {
    pull: vec3f,
    collider: u32,
}

var<private> surface_pulls: array<SurfacePull, MAX_SURFACES>;
var<private> surface_count: u32 = 0u;
// The field of the bodies so far, and in w their wetting.
var<private> bristling: vec4f = vec4f(0.0);

// The account in the ledger of whatever has the strongest field so far, and that field's square.
var<private> strongest_source: u32 = 0xffffffffu;
var<private> strongest_field: f32 = 0.0;

fn note_source(account: u32, field: vec3f) {
    strongest_source = select(strongest_source, account, dot(field, field) > strongest_field);
    strongest_field = max(strongest_field, dot(field, field));
}

// Adds a body whose surface is `beyond` away from the particle.
fn note_body(account: u32, attraction: f32, beyond: f32, outward: vec3f) {
    let ramp = saturate(BRISTLE_RAMP_START - beyond / BRISTLE_RAMP_LENGTH);
    let field = FIELD_AT_RANGE * max(attraction, 0.0) * ramp * ramp * outward;
    note_source(account, field);
    let wetting = length(magnetized(field)) * saturate(2.0 - 2.0 * beyond / WETTING_RANGE);
    bristling = vec4f(bristling.xyz + field, max(bristling.w, wetting));
}

// Adds a collider's pull and field, if it is a magnet. It must come before `magnetism_at`.
fn note_surface(
    collider: PackedCollider,
    index: u32,
    touch: Contact,
    position: vec3f,
    ago: f32,
) {
    let beyond = touch.gap + PARTICLE_RADIUS;
    let strength = collider.attraction * saturate(1.0 - beyond * collider.per_range);
    if strength == 0.0 {
        return;
    }
    // Moments that jumped from facet to facet would keep the spikes trembling.
    let outward = smooth_normal(collider, touch, position, ago);
    note_body(MAX_MAGNETS + index, strength, beyond, outward);
    let surface = SurfacePull(-ATTRACTION * strength * outward, index);
    var weakest = 0u;
    for (var place = 1u; place < surface_count; place++) {
        if length(surface_pulls[place].pull) < length(surface_pulls[weakest].pull) {
            weakest = place;
        }
    }
    if surface_count < MAX_SURFACES {
        surface_pulls[surface_count] = surface;
        surface_count++;
    } else if length(surface.pull) > length(surface_pulls[weakest].pull) {
        surface_pulls[weakest] = surface;
    }
}

// The radial factors of a dipole's field: f, f' / r and (f' / r)' / r, where its potential is
// (moment . offset) f. Outside its body f = 1 / r^3, and inside it is the parabola that continues
// that. All three are scaled to give FIELD_AT_RANGE.
fn falloff(offset: vec3f, radius: f32) -> vec3f {
    let squared = dot(offset, offset);
    let per_distance = inverseSqrt(max(squared, max(radius * radius, 1e-8)));
    let per_square = per_distance * per_distance;
    let outside = select(0.0, 15.0 * per_square * per_square, squared > radius * radius);
    let scale = 0.5 * FIELD_AT_RANGE * per_square * per_distance;
    return scale * vec3f(2.5 - 1.5 * squared * per_square, -3.0 * per_square, outside);
}

// The moment that a field induces: x / sqrt(9 + x^2), which is within 7.4% of Langevin's curve and
// well behaved at zero.
fn magnetized(field: vec3f) -> vec3f {
    return field * inverseSqrt(9.0 + dot(field, field));
}

// The direction from a magnet to an offset from it, in ranges. It shrinks to nothing inside its
// core.
fn outward_from(magnet: PackedMagnet, offset: vec3f) -> vec3f {
    return offset / max(length(offset), max(magnet.radius, ATTRACTOR_CORE * magnet.per_range));
}

// One magnet's pull. A dipole's is Kelvin's force: its field's Jacobian times the moment.
fn pull_of(magnet: PackedMagnet, position: vec3f, moment: vec3f, gain: f32) -> vec3f {
    let offset = (position - magnet.position) * magnet.per_range;
    if magnet.attraction != 0.0 {
        let strength = magnet.attraction * saturate(1.0 - length(offset));
        return -ATTRACTION * strength * outward_from(magnet, offset);
    }
    let terms = falloff(offset, magnet.radius);
    let along = vec2f(dot(magnet.moment, offset), dot(moment, offset));
    let alignment = dot(magnet.moment, moment);
    let shear = along.y * magnet.moment + along.x * moment + alignment * offset;
    let gradient = terms.y * shear + (terms.z * along.x) * along.y * offset;
    return -gain * SATURATION * magnet.per_range * gradient;
}

// The moment that the magnets induce at a position, and their pull. The field is summed first since
// fields add, and forces do not: between opposed magnets there is neither.
fn magnetism_at(position: vec3f, count: u32, gain: f32) -> Magnetism {
    var field = vec3f(0.0);
    for (var index = 0u; index < count; index++) {
        let magnet = magnets[index];
        let offset = (position - magnet.position) * magnet.per_range;
        let terms = falloff(offset, magnet.radius);
        let its_field = -terms.x * magnet.moment - terms.y * dot(magnet.moment, offset) * offset;
        field += its_field;
        note_source(index, its_field);
        if magnet.attraction > 0.0 && magnet.radius > 0.0 {
            let beyond = (length(offset) - magnet.radius) / magnet.per_range;
            note_body(index, magnet.attraction, beyond, outward_from(magnet, offset));
        }
    }
    let induced = magnetized(field);
    var pull = vec3f(0.0);
    for (var index = 0u; index < count; index++) {
        pull += pull_of(magnets[index], position, induced, gain);
    }
    for (var place = 0u; place < surface_count; place++) {
        pull += surface_pulls[place].pull;
    }
    let excess = max(length(pull) - FULL_PULL, 0.0) / (MAX_PULL - FULL_PULL);
    let overload = excess / (1.0 + excess);
    let share = min(mix(FULL_PULL, MAX_PULL, overload) / max(length(pull), 1e-15), 1.0);
    let moment = (1.0 + STIFFENING * overload) * magnetized(field + bristling.xyz);
    let by_bodies = length(magnetized(bristling.xyz));
    return Magnetism(moment, share * pull, induced, share, bristling.w, by_bodies);
}
