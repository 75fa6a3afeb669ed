// What stands in for `clouds.wesl` in kernels that have none.

import super::mixture::{Mixture, Ray, Step};

fn cloud_count() -> u32 {
    return 0u;
}

fn cloud_span(index: u32, ray: Ray) -> vec2f {
    return vec2f(0.0);
}

fn cloud_clear_way(index: u32, ray: Ray, distance: f32) -> f32 {
    return 0.0;
}

fn cloud_step(index: u32, ray: Ray, distance: f32) -> f32 {
    return 0.0;
}

fn cloud_motion(index: u32, position: vec3f) -> vec4f {
    return vec4f(0.0);
}

fn add_cloud(index: u32, ray: Ray, step: Step, mixture: ptr<function, Mixture>) -> f32 {
    return 0.0;
}
