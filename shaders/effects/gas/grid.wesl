// The gas's grid, and what every kernel of a step is told. Lengths are in cells from the grid's
// corner, and times in steps.
//
// Velocity is staggered: a site holds that through the three low faces of its cell, so there is one
// more site than cells each way. Contents are smoke, heat, fuel and flame, in voxels, of which a
// cell has `scale` each way.

struct GasParams {
    size: vec3i,
    scale: i32,
    // One over the size of the scratch textures, which have room for sites and for voxels.
    per_scratch: vec3f,
    // Differs in every step.
    seed: u32,
    // Where the corner lies in the two layers of `eddies.wesl`, and how far a cell goes in those.
    rising_eddies: vec3f,
    eddy_frequency: f32,
    sinking_eddies: vec3f,
    turbulence: f32,
    wind: vec3f,
    wind_share: f32,
    // The acceleration for each kelvin, and how many kelvins a unit of smoke cancels.
    buoyancy: vec3f,
    smoke_weight: f32,
    // The shares of smoke, heat and fuel that a step leaves.
    kept: vec3f,
    ignition: f32,
    // The smoke and heat that a step of full flame makes, and the fuel, which is below zero.
    burn: vec3f,
    // The volume that it makes.
    expansion: f32,
    // How far the grid has scrolled in all, and a cell a step in units a second.
    scrolled: vec3i,
    speed_unit: f32,
    vorticity: f32,
    viscosity: f32,
    wisps: f32,
    // A bit for each side, from -X to +Z.
    open_sides: u32,
    obstacle_count: u32,
    // How many shapes or points the kernel goes through, and how many samples a path may have.
    item_count: u32,
    path_samples: u32,
}

// A workgroup's tile of cells, sites or voxels.
const GAS_TILE_WIDTH: u32 = 16u;
const GAS_TILE_SIDE: u32 = 4u;
const GAS_TILE: vec3u = vec3u(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE);
// Along each axis.
const MAX_SPEED: f32 = 16.0;
const X: vec3i = vec3i(1, 0, 0);
const Y: vec3i = vec3i(0, 1, 0);
const Z: vec3i = vec3i(0, 0, 1);

var<uniform> gas: GasParams;

fn nearest_cell(cell: vec3i) -> vec3i {
    return clamp(cell, vec3i(0), gas.size - 1);
}

fn cell_at(place: vec3f) -> vec3i {
    return nearest_cell(vec3i(place));
}

fn voxel_counts() -> vec3i {
    return gas.size * gas.scale;
}

fn voxel_center(voxel: vec3i) -> vec3f {
    return (vec3f(voxel) + 0.5) / f32(gas.scale);
}

// Returns which of the low sides are open, or of the high ones.
fn are_open(high: u32) -> vec3<bool> {
    return ((vec3u(gas.open_sides) >> (vec3u(0u, 2u, 4u) + high)) & vec3u(1u)) != vec3u(0u);
}

// Returns how far a place lies beyond the open sides.
fn beyond_open_sides(place: vec3f) -> f32 {
    let below = select(vec3f(0.0), -place, are_open(0u));
    let beyond = max(below, select(vec3f(0.0), place - vec3f(gas.size), are_open(1u)));
    return max(max(beyond.x, beyond.y), max(beyond.z, 0.0));
}

fn limit_speed(velocity: vec3f) -> vec3f {
    return clamp(velocity, vec3f(-MAX_SPEED), vec3f(MAX_SPEED));
}
