// Takes the pressure's gradient out of the velocity.

@group(1) @binding(1) var<storage, read> cells: array<Cell>;
@group(1) @binding(2) var<storage, read> pressure: array<f32>;
@group(1) @binding(3) var<storage, read_write> state_out: array<Cell>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if in_grid(vec2i(thread.xy)) {
        let index = index_of(vec2i(thread.xy));
        let gradient = pressure[index] - vec2f(pressure[max(index - 1, 0)], pressure[max(index - params.stride, 0)]);
        state_out[index] = as_cell(as_vector(cells[index]) - vec3f(gradient, 0.0), links_at(index));
    }
}
