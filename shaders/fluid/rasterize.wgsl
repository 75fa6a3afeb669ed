// A cell is solid when its centre is inside an obstacle.

@group(1) @binding(0) var<storage, read> obstacles: array<PackedShape>;
@group(1) @binding(1) var<storage, read_write> solid_out: array<u32>;

var<private> is_solid: bool = false;

fn clearance(index: u32, position: vec3f) -> f32 {
    return shape_distance(obstacles[index], position);
}

fn visit(index: u32, cell: vec2i) {
    is_solid = is_solid || clearance(index, model_position(vec2f(cell) + 0.5)) <= 0.0;
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let cell = vec2i(thread.xy);
    visit_near_shapes(tile.xy, lane, cell);
    if in_grid(cell) {
        solid_out[index_of(cell)] = u32(is_solid);
    }
}
