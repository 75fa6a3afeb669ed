// Adds buoyancy, and vorticity confinement: a push around each eddy's centre that gives back the
// spin that a coarse grid loses (Fedkiw, Stam and Jensen, 2001).

@group(1) @binding(1) var<storage, read> advected: array<Cell>;
@group(1) @binding(2) var<storage, read_write> cells_out: array<Cell>;

// Curl lives on the cells' corners. A tile's faces need those from one before it to two past it.
const CORNERS: u32 = TILE + 3u;

var<workgroup> curls: array<f32, CORNERS * CORNERS>;

// Times the cell size. Zero where a wall touches the corner, since walls let the flow slip.
fn curl_at(corner: vec2i) -> f32 {
    let index = index_of(corner);
    let below = index - params.stride;
    if !in_grid(corner) || (links_at(index) & (WEST | SOUTH)) != (WEST | SOUTH) || (links_at(below) & WEST) == 0u {
        return 0.0;
    }
    return (advected[index].v - advected[index - 1].v) - (advected[index].u - advected[below].u);
}

// For the face from corner `a` to the next corner `along` it: the curl there, times the part
// along the face of the unit vector toward stronger curl.
fn confinement(a: u32, along: u32, across: u32) -> f32 {
    let b = a + along;
    let sideways = abs(curls[a + across]) + abs(curls[b + across]) - abs(curls[a - across]) - abs(curls[b - across]);
    let slope = vec2f(abs(curls[b]) - abs(curls[a]), 0.25 * sideways);
    let curl = 0.5 * (curls[a] + curls[b]);
    // Where the curl is even, rounding alone would choose the direction.
    return curl * slope.x / (length(slope) + 1e-3 * abs(curl) + 1e-30);
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    for (var slot = lane; slot < CORNERS * CORNERS; slot += TILE * TILE) {
        curls[slot] = curl_at(vec2i(tile.xy * TILE + vec2u(slot % CORNERS, slot / CORNERS)) - 1);
    }
    workgroupBarrier();
    if !in_grid(vec2i(thread.xy)) {
        return;
    }
    let index = index_of(vec2i(thread.xy));
    let corner = local.x + 1u + (local.y + 1u) * CORNERS;
    let swirl = vec2f(confinement(corner, CORNERS, 1u), -confinement(corner, 1u, CORNERS));
    let old = as_vector(advected[index]);
    let behind = vec2f(advected[max(index - 1, 0)].density, advected[max(index - params.stride, 0)].density);
    let acceleration = params.vorticity * swirl + params.buoyancy * 0.5 * (old.z + behind);
    cells_out[index] = as_cell(old + vec3f(params.seconds * acceleration, 0.0), links_at(index));
}
