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
    // That surface and up to two that meet it in a corner, each a `pack_plane`.
    planes: vec3u,
    // Its collider, or NO_OWNER.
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

// A normal, and a distance from a cell's centre, in a byte each.
fn pack_plane(normal: vec3f, distance: f32) -> u32 {
    return pack4x8snorm(vec4f(normal, distance / WALL_REACH));
}

fn unpack_plane(plane: u32) -> vec4f {
    return unpack4x8snorm(plane) * vec4f(1.0, 1.0, 1.0, WALL_REACH);
}

// How far a place, measured from a cell's centre, is in front of all its planes.
fn height_over(planes: vec3u, offset: vec3f) -> f32 {
    let rows = mat3x4f(unpack_plane(planes.x), unpack_plane(planes.y), unpack_plane(planes.z));
    let heights = vec4f(offset, 1.0) * rows;
    return min(heights.x, min(heights.y, heights.z));
}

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

// Whether two cells that are a step apart lie on the two sides of a thin wall, by the normals of
// their nearest surfaces. In a narrow channel those are opposed too, but point at each other.
fn are_parted(normal: vec3f, step: vec3i, other_normal: vec3f) -> bool {
    let are_facing = dot(normal - other_normal, vec3f(step)) > 1.0;
    return dot(normal, other_normal) < -0.2 && !are_facing;
}
