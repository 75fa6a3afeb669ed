// A cell's equation, in one word: the sum over its sides of each one's conductance times the
// difference in pressure, plus its outlet times its own pressure, equals its source.
//
// Four bits for each side, in the order -X, +X, -Y, +Y, -Z and +Z, hold the conductance in
// fifteenths. The top byte holds the outlet in eighths: the conductance to air at zero pressure. A
// word of zero is a cell that takes no part.

const OPEN_FACE: u32 = 15u;
const OUTLET_SHIFT: u32 = 24u;
const OUTLET_ONE: u32 = 8u;
// Air that begins at a face is half as far away as a neighbour, so it conducts twice as well.
const FACE_TO_AIR: u32 = 16u;

// Returns where a cell is in the fields of a level of some size.
fn index_in(size: vec3i, cell: vec3i) -> i32 {
    return cell.x + ((size.x + 3) & -4) * (cell.y + size.y * cell.z);
}

fn side_bits(stencil: u32, side: u32) -> u32 {
    return (stencil >> (4u * side)) & OPEN_FACE;
}

// These take four cells' words at once.
fn conductances(stencils: vec4u, side: u32) -> vec4f {
    return vec4f((stencils >> vec4u(4u * side)) & vec4u(OPEN_FACE)) * (1.0 / f32(OPEN_FACE));
}

fn outlets(stencils: vec4u) -> vec4f {
    return vec4f(stencils >> vec4u(OUTLET_SHIFT)) * (1.0 / f32(OUTLET_ONE));
}

// The weight of each one's own pressure in its equation.
fn diagonals(stencils: vec4u) -> vec4f {
    // The six sides are added in pairs, and then by one multiplication into the third byte.
    let pairs = (stencils & vec4u(0x0f0f0fu)) + ((stencils >> vec4u(4u)) & vec4u(0x0f0f0fu));
    let sums = ((pairs * 0x010101u) >> vec4u(16u)) & vec4u(0xffu);
    return vec4f(sums) * (1.0 / f32(OPEN_FACE)) + outlets(stencils);
}

// Returns one cell's conductances toward its low sides, and toward its high ones.
fn sides_of(stencil: u32) -> mat2x3f {
    let low = (vec3u(stencil) >> vec3u(0u, 8u, 16u)) & vec3u(OPEN_FACE);
    let high = (vec3u(stencil) >> vec3u(4u, 12u, 20u)) & vec3u(OPEN_FACE);
    return mat2x3f(vec3f(low), vec3f(high)) * (1.0 / f32(OPEN_FACE));
}
