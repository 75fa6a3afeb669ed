// MacCormack's first half: a plain semi-Lagrangian step.

@group(1) @binding(1) var<storage, read> state: array<Cell>;
@group(1) @binding(2) var<storage, read_write> predicted_out: array<Cell>;

fn load(field: u32, index: i32) -> vec3f {
    return as_vector(state[index]);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if in_grid(vec2i(thread.xy)) {
        let index = index_of(vec2i(thread.xy));
        predicted_out[index] = as_cell(interpolate_all(stencils_after(STATE, index, -params.seconds)), links_at(index));
    }
}
