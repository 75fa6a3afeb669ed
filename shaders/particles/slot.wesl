// A particle's place in the pool, in the units of `units.wesl`.

struct Slot {
    position: vec3f,
    is_taken: u32,
    velocity: vec3f,
    // One more than the index at which its ball was last written, or 0.
    shown_at: u32,
    // Its magnetisation, of length 1 when saturated.
    moment: vec3f,
    // How far its ball is moved from it, and how far the ball is shrunk, from 0 to 1.
    look: vec4f,
}

// What only the GPU knows of the pool.
struct PoolCounts {
    // No slot from here on is taken.
    end: u32,
    // How many newcomers have found no room.
    turned_away: u32,
    // While gaps are closed: what `end` will be, and how many particles move.
    next_end: u32,
    move_count: u32,
}

struct SlotParams {
    // Never less than `PoolCounts::end`.
    slot_count: u32,
}
