// Builds the next coarser level. For each of its cells, it finds the connected pieces in the family
// of 2x2 children, gives the four largest a slot each, and then sums the conductances to the
// neighbours' slots. `coarse.wesl` explains slots and couplings.
//
// Most levels are too small to fill a GPU, so four threads share a family: each takes a child, and
// then a side. Tiles overlap by a rim of one family, which only tells the inside its slots.

import super::coarse::{couplings, index_of, membership};
import super::level::{coarse_index, coarse_size, level, pack_pair, wrap};
import super::pieces::{Children, NIBBLES, find_parents, positive_bits};
import super::slots::{Slots, WideCoupling, wide_coupling, widen};
import super::stencil::{is_within, step_toward, wrap_around};

// A tile's side and area, in families.
const TILE_FAMILIES: u32 = 8u;
const FAMILIES: u32 = TILE_FAMILIES * TILE_FAMILIES;

// For each slot of a cell: how many cells of the grid it stands for, and its conductance to the
// open edges.
struct Pieces {
    cells: Slots,
    outlets: Slots,
}

var<storage, read> pieces: array<Pieces>;
var<storage, read_write> parents_out: array<u32>;
var<storage, read_write> couplings_out: array<WideCoupling>;
var<storage, read_write> diagonals_out: array<vec4f>;
var<storage, read_write> pieces_out: array<mat2x4f>;

// What one child adds to `Children`.
struct Child {
    cells: vec4f,
    used: u32,
    exits: u32,
    joins: vec2u,
}

// By child or by side, and then by family.
var<workgroup> children: array<array<Child, FAMILIES>, 4>;
var<workgroup> side_sums: array<array<vec4f, FAMILIES>, 4>;
// Each family's four children's parents.
var<workgroup> families: array<vec4u, FAMILIES>;

// Returns one of a coarse cell's four children, which are numbered in row order.
fn child_of(coarse: vec2i, child: u32) -> vec2i {
    return 2 * coarse + vec2i(vec2u(child % 2u, child / 2u));
}

// Returns the coupling across one side of a cell, or zero at an edge. Rows are the cell's slots,
// and columns those of its neighbour. It has no branch, so that a thread's loads wait together.
fn coupling_toward(cell: vec2i, side: u32) -> mat4x4f {
    let is_low = side % 2u == 0u;
    let owner = select(cell, wrap(cell + step_toward(side)), is_low);
    let exists = is_within(cell, level.size) && is_within(owner, level.size);
    let packed = couplings[select(0, 2 * index_of(owner) + i32(side / 2u), exists)];
    let coupling = wide_coupling(packed) * f32(exists);
    if is_low {
        return transpose(coupling);
    }
    return coupling;
}

// Returns whether the neighbour on a side exists and is another coarse cell's child.
fn leaves_family(cell: vec2i, side: u32) -> bool {
    let next = wrap(cell + step_toward(side));
    return is_within(next, level.size) && any(next >> vec2u(1u) != cell >> vec2u(1u));
}

// Returns a cell's slots that lead out of its family on one side, and its joins there if not.
fn links_toward(cell: vec2i, side: u32) -> vec2u {
    let coupling = coupling_toward(cell, side);
    let by_slot = vec4u(
        positive_bits(coupling[0]),
        positive_bits(coupling[1]),
        positive_bits(coupling[2]),
        positive_bits(coupling[3]),
    );
    let next = cell + step_toward(side);
    let is_sibling = is_within(next, level.size) && all(next >> vec2u(1u) == cell >> vec2u(1u));
    let coupled = by_slot.x | by_slot.y | by_slot.z | by_slot.w;
    let links = vec2u(coupled, dot(by_slot, vec4u(1u) << NIBBLES));
    return select(vec2u(0u), links, vec2(leaves_family(cell, side), is_sibling));
}

// Returns the two members of a cell's `Pieces` as columns, or zeros beyond the level.
fn pieces_of(cell: vec2i) -> mat2x4f {
    let exists = is_within(cell, level.size);
    let own = pieces[select(0, index_of(cell), exists)];
    return mat2x4f(widen(own.cells), widen(own.outlets)) * f32(exists);
}

fn load_child(cell: vec2i) -> Child {
    let own = pieces_of(cell);
    let along_x = links_toward(cell, 0u) | links_toward(cell, 1u);
    let along_y = links_toward(cell, 2u) | links_toward(cell, 3u);
    let exits = positive_bits(own[1]) | along_x.x | along_y.x;
    return Child(own[0], positive_bits(own[0]), exits, vec2u(along_x.y, along_y.y));
}

fn children_of(family: u32) -> Children {
    let a = children[0][family];
    let b = children[1][family];
    let c = children[2][family];
    let d = children[3][family];
    return Children(
        mat4x4f(a.cells, b.cells, c.cells, d.cells),
        dot(vec4u(a.used, b.used, c.used, d.used), vec4u(1u) << NIBBLES),
        dot(vec4u(a.exits, b.exits, c.exits, d.exits), vec4u(1u) << NIBBLES),
        vec4u(a.joins.x, b.joins.x, c.joins.x, d.joins.x),
        vec4u(a.joins.y, b.joins.y, c.joins.y, d.joins.y),
    );
}

fn parents_of(family: u32, cell: vec2i) -> mat4x4f {
    return membership(families[family][(cell.x & 1) + 2 * (cell.y & 1)]);
}

// Returns what one of the two children along a side adds to its family's coupling there. It is
// halved, since coarse cells are twice as far apart.
fn coupling_through(family: u32, coarse: vec2i, side: u32, place: i32) -> mat4x4f {
    let step = step_toward(side);
    // At the end of an odd side, the family's only child is also its last.
    let outermost = min(2 * coarse + max(step, vec2i(0)), level.size - 1);
    let cell = outermost + place * abs(step.yx);
    let next_family = u32(i32(family) + dot(step, vec2i(1, i32(TILE_FAMILIES))));
    let theirs = parents_of(next_family, wrap(cell + step));
    let share = select(0.0, 0.5, leaves_family(cell, side));
    return share * parents_of(family, cell) * coupling_toward(cell, side) * transpose(theirs);
}

fn pack_columns(a: vec4f, b: vec4f) -> vec4u {
    return vec4u(pack_pair(a.xy), pack_pair(a.zw), pack_pair(b.xy), pack_pair(b.zw));
}

// Packs a coupling at 16 bits a conductance; see `pack_pair`.
fn pack_coupling(coupling: mat4x4f) -> WideCoupling {
    return WideCoupling(
        pack_columns(coupling[0], coupling[1]),
        pack_columns(coupling[2], coupling[3]),
    );
}

// Stores all of a coarse cell but its couplings, and its children's parents.
fn store_family(family: u32, coarse: vec2i) {
    var sums = mat2x4f();
    var diagonal = vec4f(0.0);
    @unroll for (var part = 0u; part < 4u; part++) {
        let cell = child_of(coarse, part);
        if is_within(cell, level.size) {
            parents_out[index_of(cell)] = families[family][part];
        }
        sums += parents_of(family, cell) * pieces_of(cell);
        diagonal += side_sums[part][family];
    }
    let outlets = 0.5 * sums[1];
    diagonals_out[coarse_index(coarse)] = diagonal + outlets;
    pieces_out[coarse_index(coarse)] = mat2x4f(sums[0], outlets);
}

@compute @workgroup_size(TILE_FAMILIES, TILE_FAMILIES, 4)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let inner = vec2i(i32(TILE_FAMILIES) - 2);
    let coarse = vec2i(group.xy) * inner + vec2i(thread.xy) - 1;
    let family = thread.x + TILE_FAMILIES * thread.y;
    let part = thread.z;
    let wrapped = wrap_around(coarse, coarse_size(), level.periodic);
    children[part][family] = load_child(child_of(wrapped, part));
    workgroupBarrier();
    if part == 0u {
        families[family] = find_parents(children_of(family));
    }
    workgroupBarrier();
    let is_kept = is_within(vec2i(thread.xy) - 1, inner) && is_within(coarse, coarse_size());
    if is_kept {
        let coupling =
            coupling_through(family, coarse, part, 0) + coupling_through(family, coarse, part, 1);
        side_sums[part][family] = coupling * vec4f(1.0);
        if part % 2u == 1u {
            couplings_out[2 * coarse_index(coarse) + i32(part / 2u)] = pack_coupling(coupling);
        }
    }
    workgroupBarrier();
    if is_kept && part == 0u {
        store_family(family, coarse);
    }
}
