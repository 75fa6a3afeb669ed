// The lattice of nodes whose movement a mesh follows. Lengths are in cells.
// `src/effects/deform/lattice.rs` is the same method on the CPU.

struct LatticeParams {
    origin: vec3f,
    cell_size: f32,
    size: vec3i,
    emitter_count: u32,
    vertex_count: u32,
    // The points are the vertices and, after those of a mesh that follows another, the other's.
    point_count: u32,
    // The first point of the mesh that leads.
    guide_start: u32,
    mask_count: u32,
    shaper_count: u32,
    // The mesh's longest side.
    span: f32,
    // The ring that `fill.wesl` is filling, or the round of `search.wesl`.
    stage: u32,
}

var<uniform> lattice: LatticeParams;

fn node_index(node: vec3i) -> i32 {
    return node.x + lattice.size.x * (node.y + lattice.size.y * node.z);
}
