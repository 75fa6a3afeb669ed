@group(1) @binding(7) var<storage, read> points: array<vec4f>;
@group(1) @binding(8) var<storage, read_write> distances_out: array<f32>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) group: vec3u) {
    distances_out[group.x] = bounded_distance(points[group.x].xyz);
}
