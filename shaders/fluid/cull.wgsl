// A tile of cells goes through a long list of shapes in rounds. In each, every lane tests one
// shape against the whole tile, and then all lanes visit those that passed, in the list's order.
// The includer defines `clearance(index, position)`, a distance bound to where a shape has any
// effect, and `visit(index, cell)`.

const LANES: u32 = TILE * TILE;
const ROUND_WORDS: u32 = LANES / 32u;

var<workgroup> passed: array<atomic<u32>, ROUND_WORDS>;

fn visit_near_shapes(tile: vec2u, lane: u32, cell: vec2i) {
    let tile_center = model_position((vec2f(tile) + 0.5) * f32(TILE));
    let tile_radius = 0.71 * f32(TILE) * params.cell_size;
    for (var first = 0u; first < params.shape_count; first += LANES) {
        if lane < ROUND_WORDS {
            atomicStore(&passed[lane], 0u);
        }
        workgroupBarrier();
        if first + lane < params.shape_count && clearance(first + lane, tile_center) <= tile_radius {
            atomicOr(&passed[lane / 32u], 1u << (lane % 32u));
        }
        workgroupBarrier();
        for (var word = 0u; word < ROUND_WORDS; word++) {
            for (var bits = atomicLoad(&passed[word]); bits != 0u; bits &= bits - 1u) {
                visit(first + 32u * word + firstTrailingBit(bits), cell);
            }
        }
        workgroupBarrier();
    }
}
