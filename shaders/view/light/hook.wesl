// Stand-ins for the user's light hook, whose names get the prefix `host_`. A hook that is set takes
// their place, and may use all that this file imports.

import super::hook_types::{Light, LitPoint};

fn host_light_count(point: LitPoint) -> u32 {
    return 0u;
}

fn host_light(point: LitPoint, index: u32) -> Light {
    return Light();
}

fn host_surroundings(point: LitPoint, direction: vec3f, roughness: f32, base: vec3f) -> vec3f {
    return base;
}
