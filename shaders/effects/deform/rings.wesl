// Sorts the lattice's nodes into rings, by how far they are from those that carry force.

import super::lattice::{lattice, node_index};

// The ring of nodes that no vertex gives any weight, and of all places outside the lattice.
const UNFILLED: u32 = 1000u;

// 0 for a node that carries force, and then 1, 2 and so on further out.
var<storage, read> rings: array<u32>;

// The node that a thread takes: the inverse of `node_index`.
fn node_at(thread: u32) -> vec3i {
    let index = i32(thread);
    return vec3i(
        index % lattice.size.x,
        index / lattice.size.x % lattice.size.y,
        index / (lattice.size.x * lattice.size.y),
    );
}

fn ring_of(node: vec3i) -> u32 {
    let inside = clamp(node, vec3i(0), lattice.size - 1);
    return select(UNFILLED, rings[node_index(inside)], all(inside == node));
}
