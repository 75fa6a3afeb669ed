// What a bake knows of each sample, from one kernel to the next. Lengths are in voxels.

import super::tree::params;

// The side of a workgroup, which is a cube so that its threads take much the same branches.
const BLOCK: u32 = 4u;
// In place of the number of a sample that has found the skin.
const NO_SKIN: u32 = 0xffffffffu;

struct Sample {
    // To the nearest point of the mesh.
    way: vec3f,
    // In the low bits, by how many steps the surface grows there. In the next, the number of a
    // sample behind the surface: if that one is inside, the wall is thick and does not grow.
    // The top bit is set if that holds for a sample that is itself inside.
    thinness: u32,
}

var<storage, read_write> samples: array<Sample>;

const GROWTH_BITS: u32 = 8u;
const FROM_WITHIN: u32 = 0x80000000u;
const GROWTH_STEP: f32 = 0.002;

fn is_in_grid(place: vec3i) -> bool {
    return all(place >= vec3i(0)) && all(place < vec3i(params.counts));
}

fn number_of(place: vec3u) -> u32 {
    return place.x + params.counts.x * (place.y + params.counts.y * place.z);
}

// Where a sample's shift starts in an animated field.
fn shift_word(number: u32) -> u32 {
    return params.counts.x * params.counts.y * params.counts.z + 2u * number;
}

// The distance from a place to the point of the skin that a sample has found.
fn distance_to_skin(place: vec3u, number: u32) -> f32 {
    let row = number / params.counts.x;
    let finder = vec3u(number % params.counts.x, row % params.counts.y, row / params.counts.y);
    return distance(vec3f(place), vec3f(finder) + samples[number].way);
}
