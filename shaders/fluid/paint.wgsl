// Applies a batch of brushes for `params.seconds`.

struct PackedBrush {
    shape: PackedShape,
    // Along the grid's axes.
    push: vec2f,
    emit: f32,
    erase: f32,
    feather: f32,
}

@group(1) @binding(1) var<storage, read> brushes: array<PackedBrush>;
@group(1) @binding(2) var<storage, read_write> cells: array<Cell>;

// The brushes' push, emit and erase at this cell, summed.
var<private> rates: vec4f = vec4f(0.0);

fn clearance(index: u32, position: vec3f) -> f32 {
    return shape_distance(brushes[index].shape, position) - 0.5 * brushes[index].feather;
}

fn strength(index: u32, point: vec2f) -> f32 {
    return smoothstep(0.0, 1.0, -clearance(index, model_position(point)) / brushes[index].feather);
}

fn visit(index: u32, cell: vec2i) {
    let brush = brushes[index];
    let corner = vec2f(cell);
    let on_faces = vec2f(strength(index, corner + vec2f(0.0, 0.5)), strength(index, corner + vec2f(0.5, 0.0)));
    rates += vec4f(brush.push * on_faces, vec2f(brush.emit, brush.erase) * strength(index, corner + 0.5));
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let cell = vec2i(thread.xy);
    visit_near_shapes(tile.xy, lane, cell);
    if !in_grid(cell) || all(rates == vec4f(0.0)) {
        return;
    }
    let index = index_of(cell);
    let old = as_vector(cells[index]);
    let amounts = rates * params.seconds;
    // The exact solution of density' = emit - erase * density, so that frame rate does not matter.
    let kept = exp(-amounts.w);
    let emitted_kept = select((1.0 - kept) / amounts.w, 1.0 - 0.5 * amounts.w, amounts.w < 0.01);
    cells[index] = as_cell(vec3f(old.xy + amounts.xy, old.z * kept + amounts.z * emitted_kept), links_at(index));
}
