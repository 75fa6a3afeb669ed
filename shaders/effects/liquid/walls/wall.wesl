// The colliders as the grid sees them. `survey.wesl` and `gates.wesl` write both lists.

// What is near a cell's centre.
struct Wall {
    // Of the nearest surface: away from it, and negative within a solid.
    normal: vec3f,
    distance: f32,
    // The nearest place where a particle can be, from the centre. It tells on which side of a thin
    // wall the cell's liquid is.
    home: vec3f,
    // Four bits for each eighth of the cell: how much of it is solid, in fifteenths.
    eighths: u32,
    owner: u32,
    has_home: u32,
}

// What is in a face's way.
struct Gate {
    // How much of it is open, in fifteenths, and above those four bits the collider that closes it.
    word: u32,
    // That collider's speed through it.
    speed: f32,
}

// A surface that is further from a cell's centre does not matter to it.
const WALL_REACH: f32 = 1.75;
// No liquid gets through where it would come this near to a surface.
const LEAST_CLEARANCE: f32 = 0.12;
// The owner of the box's sides.
const NO_OWNER: u32 = 0xffffu;

fn fifteenths_open(gate: Gate) -> u32 {
    return gate.word & 15u;
}

fn openness(gate: Gate) -> f32 {
    return f32(fifteenths_open(gate)) / 15.0;
}

fn owner_of(gate: Gate) -> u32 {
    return gate.word >> 4u;
}

// How much of an eighth of a cell is free, if its centre is so far from a surface.
fn free_share(distance: f32) -> f32 {
    return saturate(0.5 + 2.0 * distance);
}
