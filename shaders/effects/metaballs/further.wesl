// More liquid behind the part that a ray has gone through, such as the pool under a splash. It only
// tints. Without it, each drop would be a clear hole in a dark pool.
//
// The way to it and the way through it are kept in a byte each, on a scale of octaves.

// In tint distances: the finest step of that scale, and how many times it doubles.
const FINEST_WAY: f32 = 1.0 / 32.0;
const WAY_OCTAVES: f32 = 10.0;
// In tint distances: the most that it tints. Chosen by eye.
const MOST_FURTHER: f32 = 2.0;

fn pack_ways(ways: vec2f, tint_distance: f32) -> vec2f {
    return log2(1.0 + ways / (FINEST_WAY * tint_distance)) / WAY_OCTAVES;
}

// How far a ray goes through that liquid, if it meets something of the host's after `room`.
fn further_thickness(bytes: vec2f, tint_distance: f32, room: f32) -> f32 {
    let ways = (exp2(WAY_OCTAVES * bytes) - 1.0) * FINEST_WAY * tint_distance;
    // The ray is not bent into it, so a grazing one goes much too far.
    let way = clamp(room - ways.x, 0.0, ways.y);
    return way / (1.0 + way / (MOST_FURTHER * tint_distance));
}
