// Writes the flow texture.

@group(1) @binding(1) var<storage, read> state: array<Cell>;
@group(1) @binding(2) var flow_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if in_grid(vec2i(thread.xy)) {
        let index = index_of(vec2i(thread.xy));
        let cell = state[index];
        let velocity = 0.5 * vec2f(cell.u + state[index + 1].u, cell.v + state[index + params.stride].v);
        textureStore(flow_out, thread.xy, vec4f(velocity, cell.density, f32((links_at(index) & FLUID) != 0u)));
    }
}
