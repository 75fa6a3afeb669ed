// What the kernels that balance pockets share. A pocket is a connected body of cells. Where a
// piston or a fire changes a sealed one's volume, no pressure can answer that, so the change is
// shared out evenly over its cells.
//
// A thread takes one place of the padded fields. Cells that follow each other in a row, and in a
// workgroup, form a run. `pocket_runs` finds those, `pocket_join` unites them, `pocket_sum` adds up
// each sealed pocket's sources, and `pocket_share` takes their mean away.

import super::level::level;

// The label of the open air. It is the least, so it is the root of all that reach it.
const OUTSIDE: u32 = 0u;
// Sums are whole numbers, which come out the same in any order: one of whole sources, and one of
// the rest in such fractions.
const FRACTIONS: f32 = 65536.0;

var<storage, read> stencils: array<u32>;
// Each cell's parent in its pocket's tree, as a label.
var<storage, read_write> labels: array<atomic<u32>>;
// A pocket's totals are at its root.
var<storage, read_write> wholes: array<atomic<i32>>;
var<storage, read_write> fractions: array<atomic<i32>>;
var<storage, read_write> counts: array<atomic<u32>>;

fn strides() -> vec3u {
    return vec3u(vec3i(1, 4 * level.quads_per_row * vec2i(1, level.size.y)));
}

fn is_in_field(index: u32) -> bool {
    return index < strides().z * u32(level.size.z);
}

// Zero past the end.
fn stencil_at(index: u32) -> u32 {
    if !is_in_field(index) {
        return 0u;
    }
    return stencils[index];
}

// Reversing the bits keeps the trees shallow.
fn label_of(index: u32) -> u32 {
    return reverseBits(index + 1u);
}

fn index_of(label: u32) -> u32 {
    return reverseBits(label) - 1u;
}

// These two are for `union_find.wesl`.
fn parent_of(label: u32) -> u32 {
    if label == OUTSIDE {
        return OUTSIDE;
    }
    return atomicLoad(&labels[index_of(label)]);
}

fn lower_parent(label: u32, parent: u32) -> u32 {
    return atomicMin(&labels[index_of(label)], parent);
}
