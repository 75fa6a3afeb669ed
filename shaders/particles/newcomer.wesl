// A particle that asks for a slot.

struct Particle {
    position: vec3f,
    tint: u32,
    velocity: vec3f,
    // Not 0 if it is to be left out.
    is_declined: u32,
}

var<storage, read_write> newcomers: array<Particle>;
