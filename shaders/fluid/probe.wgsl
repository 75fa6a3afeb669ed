// Reads the fluid at a list of points.

struct ProbeParams {
    count: u32,
}

struct Probe {
    velocity: vec3f,
    density: f32,
    dye: vec3f,
    place: u32,
}

@group(0) @binding(0) var<uniform> params: ProbeParams;
@group(1) @binding(4) var<storage, read> points: array<vec2f>;
@group(1) @binding(5) var<storage, read_write> probes_out: array<Probe>;

@compute @workgroup_size(TILE * TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= params.count {
        return;
    }
    let point = points[thread.x];
    var velocity = grid.wind;
    var value = grid.ambient;
    var place = OUTSIDE;
    if all((point >= vec2f(0.0)) & (point <= vec2f(grid.size))) {
        let cell = min(vec2i(point), grid.size - 1);
        let spot = Spot(cell, point - vec2f(cell));
        velocity = velocity_at(spot);
        value = linear_dye(spot);
        place = select(IN_SOLID, IN_FLUID, is_fluid(cell));
    }
    probes_out[thread.x] = Probe(velocity.x * grid.x_axis + velocity.y * grid.y_axis, value.w, value.rgb, place);
}
