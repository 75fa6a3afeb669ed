// What the kernels of a substep hand each other for a face.

struct GridFace {
    // At the end of the substep, and as the particles brought it.
    speed: f32,
    carried: f32,
    // How far particles move besides, to stay evenly spread.
    shift: f32,
    // How much of it the particles fill.
    mass: f32,
}

// The mass of a face whose speed the pressure has set, and the most of any other.
const IN_LIQUID: f32 = 1.0;
const MOST_IN_AIR: f32 = 0.999;

// A face between a cell of liquid and one of air.
struct Brink {
    // One over how far the air is from the liquid's centre, and the pressure there.
    ease: f32,
    outside: f32,
}
