// Finding the connected pieces of fluid among a coarse cell's 2x2 children, which are its family.
// `coarse.wesl` explains slots and parents.

import super::coarse::membership;

// Where each child's nibble (four bits, one for each slot) starts in a set of the children's slots.
// Sets are searched as bits and not as matrices, and no array is assigned to by a loop's index:
// either takes FXC seconds to compile.
const NIBBLES: vec4u = vec4u(0u, 4u, 8u, 12u);
// All four bits of the lowest nibble.
const FULL_NIBBLE: u32 = 15u;

// Returns a nibble with a bit set for each component that is above zero.
fn positive_bits(values: vec4f) -> u32 {
    return dot(vec4u(values > vec4f(0.0)), vec4u(1u, 2u, 4u, 8u));
}

// Moves each of the lowest four bits to the lowest bit of a nibble of its own.
fn spread(bits: vec4u) -> vec4u {
    return (bits & vec4u(1u))
        | ((bits & vec4u(2u)) << vec4u(3u))
        | ((bits & vec4u(4u)) << vec4u(6u))
        | ((bits & vec4u(8u)) << vec4u(9u));
}

// Returns the union of the lowest four nibbles.
fn in_any_nibble(bits: vec4u) -> vec4u {
    let halves = bits | (bits >> vec4u(8u));
    return (halves | (halves >> vec4u(4u))) & vec4u(FULL_NIBBLE);
}

// What a cell's children have, with a component or a column for each.
struct Children {
    // How many of the grid's cells each slot stands for.
    cells: mat4x4f,
    // The slots that hold any, and those that lead out of the family.
    used: u32,
    exits: u32,
    // For each slot of its sibling along x, or y, a nibble of its own slots that touch that one.
    x_joins: vec4u,
    y_joins: vec4u,
}

// Returns the set of slots that are coupled to any in the set `bits`.
fn touching(children: Children, bits: u32) -> u32 {
    let masks = FULL_NIBBLE * spread(vec4u(bits) >> NIBBLES);
    let by_child = in_any_nibble((children.x_joins & masks.yxwz) | (children.y_joins & masks.zwxy));
    return dot(by_child, vec4u(1u) << NIBBLES);
}

// Gives the largest pieces a slot each, and returns each child's parents as `membership` reads
// them.
fn find_parents(children: Children) -> vec4u {
    // The largest pieces so far, in order. Ties go to the one found first.
    var sizes = vec4f(0.0);
    var chosen = vec4u(0u);
    var unseen = children.used;
    while unseen != 0u {
        // Grow a piece from the lowest slot that is in none yet.
        var bits = 0u;
        var grown = unseen & (0u - unseen);
        while grown != bits {
            bits = grown;
            grown |= touching(children, bits);
        }
        unseen &= ~bits;
        let members = membership(bits);
        let cells = members[0] * children.cells[0]
            + members[1] * children.cells[1]
            + members[2] * children.cells[2]
            + members[3] * children.cells[3];
        // A piece with no way out is a whole pocket, which coarser levels cannot help.
        let size = select(0.0, dot(cells, vec4f(1.0)), (bits & children.exits) != 0u);
        // Insert it into the sorted list.
        let stays = sizes >= vec4f(size);
        let shifts = vec4(false, !stays.xyz);
        chosen = select(select(vec4u(bits), chosen.xxyz, shifts), chosen, stays);
        sizes = select(select(vec4f(size), sizes.xxyz, shifts), sizes, stays);
    }
    var parents = vec4u(0u);
    @unroll for (var slot = 0u; slot < 4u; slot++) {
        parents |= spread(vec4u(chosen[slot]) >> NIBBLES) << vec4u(slot);
    }
    return parents;
}
