@group(1) @binding(0) var<uniform> view: ViewUniform;
@group(1) @binding(1) var<uniform> fog: FogUniform;

fn to_box(vector: vec3f, w: f32) -> vec3f {
    return (fog.box_from_local * vec4f(vector, w)).xyz;
}

fn to_local(point: vec3f) -> vec3f {
    return (fog.local_from_box * vec4f(point, 1.0)).xyz;
}
