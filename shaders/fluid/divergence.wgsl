// Sets up the pressure solve: its right-hand side, and the last solution as its first guess.

// Sweeps leave some error behind, which the next step then sees twice: in the guess and in the
// velocity. Undamped, that rings like sound.
const WARM_START_SHARE: f32 = 0.95;

@group(1) @binding(1) var<storage, read> cells: array<Cell>;
@group(1) @binding(2) var<storage, read_write> inflow_out: array<f32>;
@group(1) @binding(3) var<storage, read_write> pressure: array<f32>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if in_grid(vec2i(thread.xy)) {
        let index = index_of(vec2i(thread.xy));
        inflow_out[index] = (cells[index].u - cells[index + 1].u) + (cells[index].v - cells[index + params.stride].v);
        pressure[index] *= select(0.0, WARM_START_SHARE, (links_at(index) & FACES) != 0u);
    }
}
