// MacCormack's second half. Carrying the prediction back should give the state again; half of
// what it misses by is the prediction's error. Dissipation is applied on the way out.

const PREDICTED: u32 = 1u;

@group(1) @binding(1) var<storage, read> state: array<Cell>;
@group(1) @binding(2) var<storage, read> predicted: array<Cell>;
@group(1) @binding(3) var<storage, read_write> advected_out: array<Cell>;

fn load(field: u32, index: i32) -> vec3f {
    if field == PREDICTED {
        return as_vector(predicted[index]);
    }
    return as_vector(state[index]);
}

// The correction may not make a new extreme, or it would grow from step to step.
fn limit(value: f32, source: Stencil) -> f32 {
    let low = min(source.values.xy, source.values.zw);
    let high = max(source.values.xy, source.values.zw);
    return clamp(value, min(low.x, low.y), max(high.x, high.y));
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if !in_grid(vec2i(thread.xy)) {
        return;
    }
    let index = index_of(vec2i(thread.xy));
    let returned = interpolate_all(stencils_after(PREDICTED, index, params.seconds));
    let corrected = load(PREDICTED, index) + 0.5 * (load(STATE, index) - returned);
    let sources = stencils_after(STATE, index, -params.seconds);
    let limited = vec3f(limit(corrected.x, sources.u), limit(corrected.y, sources.v), limit(corrected.z, sources.density));
    advected_out[index] = as_cell(limited * vec3f(vec2f(params.velocity_kept), params.density_kept), links_at(index));
}
