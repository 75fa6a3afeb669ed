// A bubble as it is drawn.

// The bits of a bubble's radius that hold its random number, and how many such numbers there are.
const RANDOM_MASK: u32 = 0xffu;
const RANDOM_COUNT: f32 = 256.0;

struct Bubble {
    center: vec3f,
    // Its lowest eight bits are a random number of the bubble's own, which so survives sorting. It
    // is negative for a bubble that is clear in any style, such as a free one.
    radius: f32,
}

// A radius with its lowest bits replaced, unless it is zero.
fn marked(radius: f32, mark: u32, mask: u32) -> f32 {
    let bits = (bitcast<u32>(radius) & ~mask) | (mark & mask);
    return select(bitcast<f32>(bits), 0.0, radius == 0.0);
}

// The most that a wobbling bubble is squeezed, as a share of its radius. Chosen by eye.
const WOBBLE_DEPTH: f32 = 0.1;
