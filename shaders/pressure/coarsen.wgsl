// Builds the next level: a thread finds the connected pieces among its cell's 2x2 children, gives
// the four largest a slot each, and then sums the conductances to its neighbours' slots. A tile's
// rim only tells the inside what its slots are.

struct Pieces {
    cells: Slots,
    outlets: Slots,
}

@group(1) @binding(1) var<storage, read> pieces: array<Pieces>;
@group(1) @binding(2) var<storage, read_write> parents_out: array<u32>;
@group(1) @binding(3) var<storage, read_write> couplings_out: array<array<vec4u, 2>>;
@group(1) @binding(4) var<storage, read_write> diagonals_out: array<vec4f>;
@group(1) @binding(5) var<storage, read_write> pieces_out: array<mat2x4f>;

// For each thread, its four children's parents.
var<workgroup> families: array<vec4u, TILE_BLOCKS * TILE_BLOCKS>;

fn child_of(coarse: vec2i, child: u32) -> vec2i {
    return 2 * coarse + vec2i(vec2u(child % 2u, child / 2u));
}

// Rows are the cell's slots, and columns those of its neighbour on that side.
fn coupling_toward(cell: vec2i, side: u32) -> mat4x4f {
    let is_low = side % 2u == 0u;
    let owner = select(cell, wrap(cell + step_toward(side)), is_low);
    if !is_within(cell, level.size) || !is_within(owner, level.size) {
        return mat4x4f();
    }
    let coupling = wide_coupling(couplings[2 * index_of(owner) + i32(side / 2u)]);
    if is_low {
        return transpose(coupling);
    }
    return coupling;
}

fn leaves_family(cell: vec2i, side: u32) -> bool {
    let next = wrap(cell + step_toward(side));
    return is_within(next, level.size) && any(next / 2 != cell / 2);
}

// Sets of the children's slots are matrices of ones and zeros, with a column for each child.
fn count(members: mat4x4f, weights: mat4x4f) -> f32 {
    return dot(members[0], weights[0]) + dot(members[1], weights[1]) + dot(members[2], weights[2]) + dot(members[3], weights[3]);
}

fn bits_of(members: mat4x4f) -> u32 {
    let nibbles = vec4u(vec4f(1.0, 2.0, 4.0, 8.0) * members);
    return dot(nibbles, vec4u(1u, 16u, 256u, 4096u));
}

fn flags_of(weights: mat4x4f) -> mat4x4f {
    return mat4x4f(sign(weights[0]), sign(weights[1]), sign(weights[2]), sign(weights[3]));
}

// Each child's parents, as `membership` reads them.
fn find_parents(coarse: vec2i) -> vec4u {
    var cells = mat4x4f();
    var exits = mat4x4f();
    for (var child = 0u; child < 4u; child++) {
        let cell = child_of(coarse, child);
        if is_within(cell, level.size) {
            cells[child] = widen(pieces[index_of(cell)].cells);
            var ways_out = widen(pieces[index_of(cell)].outlets);
            for (var side = 0u; side < 4u; side++) {
                if leaves_family(cell, side) {
                    ways_out += coupling_toward(cell, side) * vec4f(1.0);
                }
            }
            exits[child] = ways_out;
        }
    }
    // Taken from the high side, so that a missing child has no faces.
    let lower = coupling_toward(child_of(coarse, 1u), 0u);
    let upper = coupling_toward(child_of(coarse, 3u), 0u);
    let left = coupling_toward(child_of(coarse, 2u), 2u);
    let right = coupling_toward(child_of(coarse, 3u), 2u);

    // The largest pieces so far, in order. Ties go to the one found first.
    var sizes = vec4f(0.0);
    var chosen = vec4u(0u);
    var unseen = bits_of(flags_of(cells));
    while unseen != 0u {
        var bits = 0u;
        var grown = unseen & (0u - unseen);
        while grown != bits {
            bits = grown;
            let m = membership(bits);
            grown |= bits_of(flags_of(mat4x4f(m[1] * lower + m[2] * left, lower * m[0] + m[3] * right, left * m[0] + m[3] * upper, right * m[1] + upper * m[2])));
        }
        unseen &= ~bits;
        // A piece with no way out is a whole pocket, which coarser levels cannot help.
        let size = select(0.0, count(membership(bits), cells), count(membership(bits), exits) > 0.0);
        let stays = sizes >= vec4f(size);
        let shifts = vec4(false, !stays.xyz);
        chosen = select(select(vec4u(bits), chosen.xxyz, shifts), chosen, stays);
        sizes = select(select(vec4f(size), sizes.xxyz, shifts), sizes, stays);
    }
    var parents = vec4u(0u);
    for (var slot = 0u; slot < 4u; slot++) {
        let by_child = vec4u(chosen[slot]) >> vec4u(0u, 4u, 8u, 12u);
        let spread = (by_child & vec4u(1u)) | ((by_child & vec4u(2u)) << vec4u(3u)) | ((by_child & vec4u(4u)) << vec4u(6u)) | ((by_child & vec4u(8u)) << vec4u(9u));
        parents |= spread << vec4u(slot);
    }
    return parents;
}

fn pack_columns(a: vec4f, b: vec4f) -> vec4u {
    return vec4u(pack_pair(a.xy), pack_pair(a.zw), pack_pair(b.xy), pack_pair(b.zw));
}

fn pack_coupling(coupling: mat4x4f) -> array<vec4u, 2> {
    return array(pack_columns(coupling[0], coupling[1]), pack_columns(coupling[2], coupling[3]));
}

@compute @workgroup_size(TILE_BLOCKS, TILE_BLOCKS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let inner = vec2i(i32(TILE_BLOCKS) - 2);
    let coarse = vec2i(group.xy) * inner + vec2i(thread.xy) - 1;
    let family = find_parents(wrap_around(coarse, coarse_size(), level.periodic));
    families[lane] = family;
    workgroupBarrier();
    if !is_within(vec2i(thread.xy) - 1, inner) || !is_within(coarse, coarse_size()) {
        return;
    }
    var cells = vec4f(0.0);
    var outlets = vec4f(0.0);
    var diagonal = vec4f(0.0);
    var east = mat4x4f();
    var north = mat4x4f();
    for (var child = 0u; child < 4u; child++) {
        let cell = child_of(coarse, child);
        if !is_within(cell, level.size) {
            continue;
        }
        let own = membership(family[child]);
        parents_out[index_of(cell)] = family[child];
        cells += own * widen(pieces[index_of(cell)].cells);
        outlets += 0.5 * (own * widen(pieces[index_of(cell)].outlets));
        for (var side = 0u; side < 4u; side++) {
            if leaves_family(cell, side) {
                let next = wrap(cell + step_toward(side)) % 2;
                let theirs = families[i32(lane) + dot(step_toward(side), vec2i(1, i32(TILE_BLOCKS)))][next.x + 2 * next.y];
                let coupling = 0.5 * own * coupling_toward(cell, side) * transpose(membership(theirs));
                diagonal += coupling * vec4f(1.0);
                east += coupling * f32(side == 1u);
                north += coupling * f32(side == 3u);
            }
        }
    }
    let index = coarse_index(coarse);
    couplings_out[2 * index] = pack_coupling(east);
    couplings_out[2 * index + 1] = pack_coupling(north);
    diagonals_out[index] = diagonal + outlets;
    pieces_out[index] = mat2x4f(cells, outlets);
}
