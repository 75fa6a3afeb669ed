// Several red-black Gauss-Seidel sweeps of the pressure equation in one dispatch.
//
// A workgroup takes a tile of 64x64 cells, and each thread keeps a block of 4x4 in registers. Only
// the blocks' edges pass through workgroup memory. Errors from the tile's border travel one cell
// for each colour, so after k sweeps all but a halo of 2k cells is exactly what untiled sweeps
// give. Tiles overlap by that halo, and write to another buffer than they read.
//
// Pressure is zero in cells without an open face, so sums over neighbours need no mask.

struct SweepParams {
    // The padded grid, in blocks.
    size: vec2i,
    halo_blocks: i32,
    sweeps: u32,
}

@group(0) @binding(0) var<uniform> params: SweepParams;
@group(1) @binding(0) var<storage, read> links: array<u32>;
@group(1) @binding(1) var<storage, read> inflow: array<vec4f>;
@group(1) @binding(2) var<storage, read> pressure: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> pressure_out: array<vec4f>;

const LANES: u32 = TILE_BLOCKS * TILE_BLOCKS;
const RED: u32 = 0u;
const BLACK: u32 = LANES;

// A block's cells, sorted by whether x and y are even or odd. Each vector is a 2x2 lattice in row
// order. Blocks start on even cells, so `ee` and `oo` are red everywhere.
struct Block {
    ee: vec4f,
    oe: vec4f,
    eo: vec4f,
    oo: vec4f,
}

// Each block's two cells of one colour along a side, at [colour + lane].
var<workgroup> west_edges: array<vec2f, 2u * LANES>;
var<workgroup> east_edges: array<vec2f, 2u * LANES>;
var<workgroup> south_edges: array<vec2f, 2u * LANES>;
var<workgroup> north_edges: array<vec2f, 2u * LANES>;

fn from_rows(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> Block {
    return Block(vec4f(a.xz, c.xz), vec4f(a.yw, c.yw), vec4f(b.xz, d.xz), vec4f(b.yw, d.yw));
}

// One over the number of open faces of four cells, or zero where there is none.
fn per_open_face(word: u32) -> vec4f {
    let open = vec4f(countOneBits(vec4u(word) & (vec4u(FACES) << vec4u(0u, 8u, 16u, 24u))));
    return select(vec4f(0.0), 1.0 / max(open, vec4f(1.0)), open > vec4f(0.0));
}

fn relax(source: vec4f, west: vec4f, east: vec4f, south: vec4f, north: vec4f, weight: vec4f) -> vec4f {
    return (source + ((west + east) + (south + north))) * weight;
}

@compute @workgroup_size(TILE_BLOCKS, TILE_BLOCKS)
fn main(
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let kept_blocks = i32(TILE_BLOCKS) - 2 * params.halo_blocks;
    let in_tile = vec2i(local.xy) - params.halo_blocks;
    let block = vec2i(tile.xy) * kept_blocks + in_tile;
    let in_grid = all(block >= vec2i(0)) && all(block < params.size);
    let rows = block.x + (4 * block.y + vec4i(0, 1, 2, 3)) * params.size.x;

    var p = Block();
    var source = Block();
    var weight = Block();
    if in_grid {
        p = from_rows(pressure[rows.x], pressure[rows.y], pressure[rows.z], pressure[rows.w]);
        source = from_rows(inflow[rows.x], inflow[rows.y], inflow[rows.z], inflow[rows.w]);
        weight = from_rows(
            per_open_face(links[rows.x]),
            per_open_face(links[rows.y]),
            per_open_face(links[rows.z]),
            per_open_face(links[rows.w]),
        );
    }

    // At the tile's border these wrap to the wrong block, which only harms the halo.
    let around = (lane + vec4u(LANES - 1u, 1u, LANES - TILE_BLOCKS, TILE_BLOCKS)) % LANES;
    for (var sweep = 0u; sweep < params.sweeps; sweep++) {
        west_edges[BLACK + lane] = p.eo.xz;
        east_edges[BLACK + lane] = p.oe.yw;
        south_edges[BLACK + lane] = p.oe.xy;
        north_edges[BLACK + lane] = p.eo.zw;
        workgroupBarrier();
        var west = east_edges[BLACK + around.x];
        var east = west_edges[BLACK + around.y];
        var south = north_edges[BLACK + around.z];
        var north = south_edges[BLACK + around.w];
        p.ee = relax(source.ee, vec4f(west.x, p.oe.x, west.y, p.oe.z), p.oe, vec4f(south, p.eo.xy), p.eo, weight.ee);
        p.oo = relax(source.oo, p.eo, vec4f(p.eo.y, east.x, p.eo.w, east.y), p.oe, vec4f(p.oe.zw, north), weight.oo);

        west_edges[RED + lane] = p.ee.xz;
        east_edges[RED + lane] = p.oo.yw;
        south_edges[RED + lane] = p.ee.xy;
        north_edges[RED + lane] = p.oo.zw;
        workgroupBarrier();
        west = east_edges[RED + around.x];
        east = west_edges[RED + around.y];
        south = north_edges[RED + around.z];
        north = south_edges[RED + around.w];
        p.oe = relax(source.oe, p.ee, vec4f(p.ee.y, east.x, p.ee.w, east.y), vec4f(south, p.oo.xy), p.oo, weight.oe);
        p.eo = relax(source.eo, vec4f(west.x, p.oo.x, west.y, p.oo.z), p.oo, p.ee, vec4f(p.ee.zw, north), weight.eo);
    }

    if in_grid && all(in_tile >= vec2i(0)) && all(in_tile < vec2i(kept_blocks)) {
        pressure_out[rows.x] = vec4f(p.ee.x, p.oe.x, p.ee.y, p.oe.y);
        pressure_out[rows.y] = vec4f(p.eo.x, p.oo.x, p.eo.y, p.oo.y);
        pressure_out[rows.z] = vec4f(p.ee.z, p.oe.z, p.ee.w, p.oe.w);
        pressure_out[rows.w] = vec4f(p.eo.z, p.oo.z, p.eo.w, p.oo.w);
    }
}
