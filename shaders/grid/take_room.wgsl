var<workgroup> group_start: u32;

// Where this lane's list starts. Lists follow each other only within a workgroup, which takes its
// room with one atomic, so one dispatch does it all. The includer declares `entries_taken`.
fn take_room(lane: u32, count: u32) -> u32 {
    let sum = inclusive_prefix_sum(lane, count);
    if lane == WORKGROUP - 1u {
        group_start = atomicAdd(&entries_taken, sum);
    }
    workgroupBarrier();
    return group_start + sum - count;
}
