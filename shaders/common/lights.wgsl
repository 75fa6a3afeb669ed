// The sun and the lamps. The includer declares `view: ViewUniform`, in whose local space they are.

struct Light {
    toward: vec3f,
    color: vec3f,
}

fn light_count() -> u32 {
    return 1u + view.lighting.point_light_count;
}

// Light 0 is the sun.
fn light_at(index: u32, position: vec3f) -> Light {
    if index == 0u {
        return Light(view.lighting.sun_direction, view.lighting.sun_color);
    }
    let lamp = view.lighting.point_lights[index - 1u];
    let offset = lamp.position - position;
    let distance_squared = max(dot(offset, offset), 1e-12);
    let reach = min(distance_squared / (lamp.range * lamp.range), 1.0);
    let window = 1.0 - reach * reach;
    return Light(offset * inverseSqrt(distance_squared), lamp.color * window * window / distance_squared);
}
