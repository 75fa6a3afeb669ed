// Measures the flow through each cell's two low faces.

@group(1) @binding(2) var<storage, read> faces: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> totals: SpeedTotals;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = vec2i(thread.xy);
    var speed = 0.0;
    if in_grid(cell) && is_fluid(cell) {
        speed = length(faces[index_of(cell)].xy / grid.max_speed);
    }
    add_speed(lane, speed);
}
