// Lock-free union-find, in which a set is named by its least label, its root. The kernel supplies
// `parent_of(label)`, and `lower_parent(label, parent)`, an atomic minimum that returns the old
// parent.

import entry::{lower_parent, parent_of};

fn root_of(start: u32) -> u32 {
    var label = start;
    for (var parent = parent_of(label); parent != label; parent = parent_of(label)) {
        label = parent;
    }
    return label;
}

// Merges the sets of two labels, by linking the higher root to the lower.
fn unite(first: u32, second: u32) {
    var pair = vec2u(root_of(first), root_of(second));
    while pair.x != pair.y {
        let low = min(pair.x, pair.y);
        // If another thread got there first, what it linked to must be united with `low` instead.
        pair = vec2u(root_of(lower_parent(max(pair.x, pair.y), low)), root_of(low));
    }
}
