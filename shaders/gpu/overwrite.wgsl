// Copies a buffer, unless the edit that this is part of has already run. Words beyond the source's
// end become zero.

@group(1) @binding(0) var<storage, read> has_run: u32;
@group(1) @binding(1) var<storage, read> source: array<u32>;
@group(1) @binding(2) var<storage, read_write> destination: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let end = select(arrayLength(&destination), 0u, has_run != 0u);
    let given = arrayLength(&source);
    for (var index = thread.x; index < end; index += WORKGROUP * WORKGROUPS) {
        destination[index] = select(0u, source[min(index, given - 1u)], index < given);
    }
}
