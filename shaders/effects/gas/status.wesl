// What the state holds besides its fields.

struct GasStatus {
    // Zero while no voxel holds anything.
    is_occupied: u32,
    // What the fields go by, until `shift.wesl` has brought them up to the parameters.
    speed_unit: f32,
    scrolled: array<i32, 3>,
}

var<storage, read_write> status: GasStatus;

fn held_scroll() -> vec3i {
    return vec3i(status.scrolled[0], status.scrolled[1], status.scrolled[2]);
}
