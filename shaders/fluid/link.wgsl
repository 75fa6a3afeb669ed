// Works out the links of four cells a thread, and empties what obstacles now cover.

@group(1) @binding(0) var<storage, read> solid: array<u32>;
@group(1) @binding(1) var<storage, read_write> links_out: array<u32>;
@group(1) @binding(2) var<storage, read_write> cells: array<Cell>;

fn if_fluid(cell: vec2i, flag: u32) -> u32 {
    return select(0u, flag, in_grid(cell) && solid[index_of(cell)] == 0u);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let first = vec2i(thread.xy) * vec2i(4, 1);
    if !in_grid(first) {
        return;
    }
    var word = 0u;
    for (var byte = 0u; byte < 4u; byte++) {
        let cell = first + vec2i(i32(byte), 0);
        let open = if_fluid(cell - vec2i(1, 0), WEST) | if_fluid(cell + vec2i(1, 0), EAST)
            | if_fluid(cell - vec2i(0, 1), SOUTH) | if_fluid(cell + vec2i(0, 1), NORTH);
        let cell_links = if_fluid(cell, FLUID | open);
        word |= cell_links << (8u * byte);
        cells[index_of(cell)] = as_cell(as_vector(cells[index_of(cell)]), cell_links);
    }
    links_out[index_of(first) / 4] = word;
}
