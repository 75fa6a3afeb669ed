// A slot of the pool, as a liquid uses it.

import package::particles::slot::Slot;
import package::particles::units::STEP;
import package::support::halves::unpacked_halves;
import super::grid::CELL;

// Laid out as `Slot` is.
struct Parcel {
    position: vec3f,
    is_taken: u32,
    velocity: vec3f,
    shown_at: u32,
    // Four half floats for each axis: the slope of that part of the velocity, and how much further
    // than its velocity explains the particle went in the last substep.
    along_x: vec2u,
    // How violently it has lately been stirred, in wave speeds.
    churn: f32,
    tint: u32,
    along_y: vec2u,
    along_z: vec2u,
}

// `Slot::is_taken` of one that has been through a substep.
const SEASONED: u32 = 257u;
const MAX_CHURN: f32 = 100.0;

// Without the liquid's own parts.
fn as_slot(it: Parcel) -> Slot {
    return Slot(it.position, it.is_taken, it.velocity, it.shown_at, vec3f(), it.tint, vec4f());
}

fn along_axes(parcel: Parcel) -> mat3x4f {
    return mat3x4f(
        unpacked_halves(parcel.along_x),
        unpacked_halves(parcel.along_y),
        unpacked_halves(parcel.along_z),
    );
}

// Where it was some of the pool's time before the end of the last substep.
fn rewound(parcel: Parcel, rewind: f32) -> vec3f {
    let drift = transpose(along_axes(parcel))[3];
    return parcel.position - rewind * (parcel.velocity + drift * (CELL / STEP));
}
