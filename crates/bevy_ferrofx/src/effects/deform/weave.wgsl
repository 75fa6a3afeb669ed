// Writes the bent positions, normals and tangents into one mesh's vertices, as Bevy lays those out.

struct DeformedVertex {
    position: vec4f,
    normal: vec4f,
    tangent: vec4f,
}

struct Layout {
    own_from_rig: mat4x4f,
    // The inverse transpose of that.
    for_normals: mat4x4f,
    // Of the position, the normal and the tangent in a vertex, and then its length, in words.
    offsets: vec4u,
}

@group(0) @binding(0) var<uniform> mesh: Layout;
@group(0) @binding(1) var<storage> bent: array<DeformedVertex>;
@group(0) @binding(2) var<storage> sources: array<u32>;
@group(0) @binding(3) var<storage, read_write> words: array<u32>;

const ABSENT: u32 = 0xffffffffu;

fn store(vertex: u32, offset: u32, value: vec4f, count: u32) {
    if offset == ABSENT {
        return;
    }
    for (var axis = 0u; axis < count; axis++) {
        words[vertex * mesh.offsets.w + offset + axis] = bitcast<u32>(value[axis]);
    }
}

fn turned(matrix: mat4x4f, direction: vec3f) -> vec3f {
    let way = (matrix * vec4f(direction, 0.0)).xyz;
    return way / max(length(way), 1e-30);
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&sources) {
        return;
    }
    let vertex = bent[sources[thread.x]];
    let normal = turned(mesh.for_normals, vertex.normal.xyz);
    let tangent = turned(mesh.own_from_rig, vertex.tangent.xyz);
    let handedness = vertex.tangent.w * sign(determinant(mesh.own_from_rig));
    store(thread.x, mesh.offsets.x, mesh.own_from_rig * vec4f(vertex.position.xyz, 1.0), 3u);
    store(thread.x, mesh.offsets.y, vec4f(normal, 0.0), 3u);
    store(thread.x, mesh.offsets.z, vec4f(tangent, handedness), 4u);
}
