// An emitter, in cells from the lattice's first node, and its noise.
// `src/effects/deform/packed.rs` packs it.

import package::support::cube::cube_corner;
import package::support::noise::{hash, unit_float};

struct PackedEmitter {
    // For one with an axis, the start of that.
    center: vec3f,
    reach: f32,
    noise_corner: vec3f,
    // For a lean, the tangent of its angle.
    strength: f32,
    // The rest is for those that are not spheres. Both directions are of unit length, or zero.
    axis: vec3f,
    axis_length: f32,
    direction: vec3f,
    // How far from its axis it starts to fade.
    core: f32,
    noise_frequency: f32,
    noise_amplitude: f32,
    kind: u32,
}

const PUSH: u32 = 1u;
const LEAN: u32 = 2u;
const TWIST: u32 = 3u;
const TAPER: u32 = 4u;
const BEND: u32 = 5u;

// The noise repeats after this many bumps along each axis. It is a power of two.
const NOISE_PERIOD: u32 = 256u;

// Smooth noise from 0 to 1: random values at whole coordinates, eased into each other.
fn value_noise(point: vec3f) -> f32 {
    const PERIOD = i32(NOISE_PERIOD);
    let within = point - floor(point);
    let eased = within * within * (3.0 - 2.0 * within);
    var sum = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let side = cube_corner(corner);
        let weights = abs(1.0 - vec3f(side) - eased);
        let wrapped = (vec3i(floor(point)) + side) & vec3i(PERIOD - 1);
        let key = u32(dot(wrapped, vec3i(1, PERIOD, PERIOD * PERIOD)));
        sum += weights.x * weights.y * weights.z * unit_float(hash(key));
    }
    return sum;
}

// What an emitter's noise multiplies its strength by at a place.
fn unevenness(emitter: PackedEmitter, place: vec3f) -> f32 {
    if emitter.noise_amplitude == 0.0 {
        return 1.0;
    }
    let noise = value_noise(emitter.noise_corner + emitter.noise_frequency * place);
    return 1.0 + emitter.noise_amplitude * (2.0 * noise - 1.0);
}
