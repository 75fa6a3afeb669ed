// Bringing the fields up to how far the grid has scrolled, and to its unit of speed. The GPU keeps
// what they go by, so that doing it twice, or in an encoder that is dropped, does no harm.
//
// `shift_faces` and `shift_voxels` write the shifted fields to a scratch texture,
// `return_faces` and `return_voxels` write those back, and `note_shift` notes that they did.

import super::grid::gas;
import super::status::{held_scroll, status};

fn is_shift_due() -> bool {
    return any(held_scroll() != gas.scrolled) || status.speed_unit != gas.speed_unit;
}

// Any shift by more than the grid's size does the same.
fn due_shift() -> vec3i {
    return clamp(gas.scrolled - held_scroll(), -gas.size - 1, gas.size + 1);
}
