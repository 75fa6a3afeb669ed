// The staggered grid. All fields share one index, whose rows are `stride` long and reach at least
// one cell past the grid, so that the last cell's high faces have a place.

struct FluidParams {
    // Model-space position of the grid's corner.
    origin: vec3f,
    cell_size: f32,
    x_axis: vec3f,
    stride: i32,
    y_axis: vec3f,
    // How many obstacles or brushes there are.
    shape_count: u32,
    size: vec2i,
    // Acceleration for each unit of density.
    buoyancy: vec2f,
    seconds: f32,
    max_speed: f32,
    // What `seconds` of dissipation leave.
    density_kept: f32,
    velocity_kept: f32,
    vorticity: f32,
}

// Velocities are in model units a second.
struct Cell {
    // On the west face.
    u: f32,
    // On the south face.
    v: f32,
    density: f32,
}

// The largest that the exported half floats hold.
const MAX_DENSITY: f32 = 65504.0;

@group(0) @binding(0) var<uniform> params: FluidParams;

fn index_of(cell: vec2i) -> i32 {
    return cell.x + cell.y * params.stride;
}

fn in_grid(cell: vec2i) -> bool {
    return all(cell >= vec2i(0)) && all(cell < params.size);
}

// From cells to model space.
fn model_position(point: vec2f) -> vec3f {
    return params.origin + params.cell_size * (point.x * params.x_axis + point.y * params.y_axis);
}

fn as_vector(cell: Cell) -> vec3f {
    return vec3f(cell.u, cell.v, cell.density);
}

// Every write goes through here: closed faces and solids hold zero, and the rest stays in range.
fn as_cell(value: vec3f, cell_links: u32) -> Cell {
    let bounded = clamp(value, vec3f(vec2f(-params.max_speed), 0.0), vec3f(vec2f(params.max_speed), MAX_DENSITY));
    let kept = select(vec3f(0.0), bounded, (vec3u(cell_links) & vec3u(WEST, SOUTH, FLUID)) != vec3u(0u));
    return Cell(kept.x, kept.y, kept.z);
}
