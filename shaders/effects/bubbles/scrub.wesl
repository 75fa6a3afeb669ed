// What scrubbing with shapes and with balls share. `Scrub::on_cpu` does the same on the CPU.
//
// A thread has one target, which is a sphere: first come the bubbles, and then, if the scrub wets
// the coat, the mesh's vertices.

import super::coat::Coat;
import super::life::brushed;
import super::skin::{posed, spot_of};

struct ScrubParams {
    tool_from_model: mat4x4f,
    travel: vec3f,
    // What that matrix does to lengths, on average.
    scale: f32,
    bubble_count: u32,
    target_count: u32,
    // How many shapes there are, or how many balls at most.
    tool_count: u32,
    // Where in `counts` the number of balls is, if they have one.
    count_word: u32,
    has_count: u32,
    lathers: u32,
    lift: f32,
    reach: f32,
    vertex_radius: f32,
}

var<uniform> params: ScrubParams;
var<storage, read_write> lives: array<f32>;
var<storage, read_write> coat: array<Coat>;

// A target's centre and radius in the tool's space. The radius is negative if a touch would change
// nothing.
fn target_sphere(index: u32) -> vec4f {
    var sphere = vec4f(0.0);
    if index < params.bubble_count {
        let spot = spot_of(index);
        let life = lives[index];
        let center = spot.position + params.lift * spot.radius * spot.normal;
        sphere = vec4f(center, spot.radius * f32(brushed(life, params.lathers != 0u) != life));
    } else if index < params.target_count {
        sphere = vec4f(posed[index - params.bubble_count].position, params.vertex_radius);
    }
    let center = (params.tool_from_model * vec4f(sphere.xyz, 1.0)).xyz;
    return vec4f(center, select(-1.0, params.scale * sphere.w + params.reach, sphere.w > 0.0));
}

// A second touch changes nothing, so threads that share a target need not agree on who is first.
fn touch(index: u32) {
    if index < params.bubble_count {
        lives[index] = brushed(lives[index], params.lathers != 0u);
    } else {
        coat[index - params.bubble_count].wetness = 1.0;
    }
}
