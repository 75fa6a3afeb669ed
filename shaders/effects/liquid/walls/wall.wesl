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
// A home is this far from a surface, as a particle that touches it is.
const HOME_CLEARANCE: f32 = 0.26;
// The owner of the box's sides.
const NO_OWNER: u32 = 0xffffu;

// A normal, and a distance from a cell's centre, in a byte each.
fn pack_plane(normal: vec3f, distance: f32) -> u32 {
    return pack4x8snorm(vec4f(normal, distance / WALL_REACH));
}

fn unpack_plane(plane: u32) -> vec4f {
    return unpack4x8snorm(plane) * vec4f(1.0, 1.0, 1.0, WALL_REACH);
}

fn unpack_planes(planes: vec3u) -> mat3x4f {
    return mat3x4f(unpack_plane(planes.x), unpack_plane(planes.y), unpack_plane(planes.z));
}

// How far a place, measured from a cell's centre, is in front of all its planes.
fn height_over(planes: vec3u, offset: vec3f) -> f32 {
    let heights = vec4f(offset, 1.0) * unpack_planes(planes);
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

// About where a cell's home is, by its planes alone.
fn home_among(planes: vec3u) -> vec3f {
    let rows = unpack_planes(planes);
    return (rows * max(HOME_CLEARANCE - transpose(rows)[3], vec3f(0.0))).xyz;
}

// Whether a wall stands between the homes of two cells that are a step apart.
fn are_parted(planes: vec3u, step: vec3i, other_planes: vec3u) -> bool {
    if unpack_plane(planes.x).w >= WALL_REACH {
        return false;
    }
    let there = height_over(planes, vec3f(step) + home_among(other_planes));
    return min(there, height_over(other_planes, home_among(planes) - vec3f(step))) < 0.0;
}
