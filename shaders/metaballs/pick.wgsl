// Casts a list of rays.

struct QueryParams {
    count: u32,
}

@group(0) @binding(0) var<uniform> params: QueryParams;
// Origins and directions.
@group(1) @binding(7) var<storage, read> rays: array<mat2x4f>;
// The normal with the distance, or -1 for a miss; and the colour.
@group(1) @binding(8) var<storage, read_write> hits_out: array<mat2x4f>;

@compute @workgroup_size(TILE * TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= params.count {
        return;
    }
    pivot = rays[thread.x][0].xyz;
    let ray = Ray(vec3f(0.0), rays[thread.x][1].xyz);
    let hit = first_hit(ray, ENDLESS, 1.0);
    var answer = mat2x4f(vec4f(-1.0), vec4f(0.0));
    if hit.found {
        let look = look_at(ray, hit);
        answer = mat2x4f(vec4f(normal_of(look, ray), hit.along), vec4f(look.color, 0.0));
    }
    hits_out[thread.x] = answer;
}
