// A particle's colour in one word: ten bits for what each channel lacks of 1, so that 0 is white.

const COLOR_STEPS: f32 = 1023.0;
const CHANNEL_SHIFTS: vec3u = vec3u(0u, 10u, 20u);

// In steps.
fn darkness_of(tint: u32) -> vec3f {
    return vec3f((vec3u(tint) >> CHANNEL_SHIFTS) & vec3u(u32(COLOR_STEPS)));
}

// Rounds down.
fn tint_of(darkness: vec3f) -> u32 {
    let channels = vec3u(clamp(darkness, vec3f(0.0), vec3f(COLOR_STEPS))) << CHANNEL_SHIFTS;
    return channels.x | channels.y | channels.z;
}

fn color_of(tint: u32) -> vec3f {
    return (COLOR_STEPS - darkness_of(tint)) / COLOR_STEPS;
}
