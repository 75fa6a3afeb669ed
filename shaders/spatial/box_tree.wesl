// Walking a complete binary tree of boxes, with no stack. The root is node 1, and node n has the
// children 2n and 2n + 1.

struct TreeBox {
    low: vec3f,
    // In a leaf, what it holds.
    item: u32,
    high: vec3f,
}

// The squared distance from a point to a box, which is 0 inside.
fn squared_gap(low: vec3f, high: vec3f, point: vec3f) -> f32 {
    let beyond = max(max(low - point, point - high), vec3f(0.0));
    return dot(beyond, beyond);
}

// The node that comes after this one and all below it, or 0 at the end of the tree.
fn node_after(node: u32) -> u32 {
    let next = (node + 1u) >> firstTrailingBit(node + 1u);
    return select(next, 0u, next == 1u);
}
