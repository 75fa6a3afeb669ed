// A particle's place in the pool, in the units of `units.wesl`.

struct Slot {
    position: vec3f,
    // FREE, SPAWNED, or a `settled_state`.
    is_taken: u32,
    velocity: vec3f,
    // One more than the index at which its ball was last written, or 0.
    shown_at: u32,
    // This and `look` are the effect's own, and start at zero. A ferrofluid has its magnetisation
    // here, of length 1 when saturated.
    moment: vec3f,
    // See `color.wesl`.
    tint: u32,
    // How far a ferrofluid's ball is moved from it, and how far that is shrunk, from 0 to 1.
    look: vec4f,
}

const FREE: u32 = 0u;
const SETTLED: u32 = 1u;
// From a spawn, and not yet through a substep. The first removes it if it is in a collider.
const SPAWNED: u32 = 2u;

// SETTLED, with three numbers from 0 to 1 in its upper bytes: what a wall adds to the particle's
// density, how flat it is drawn against that, and how firmly it is held there.
fn settled_state(at_wall: vec3f) -> u32 {
    return SETTLED | pack4x8unorm(vec4f(0.0, at_wall));
}

fn at_wall_of(state: u32) -> vec3f {
    return unpack4x8unorm(state).yzw;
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
