// The view's media, and the noise that they share. They are asked for by their index here.

import super::blanket::PackedBlanket;
import super::cloud::PackedCloud;

const MAX_BLANKETS: u32 = 16u;
const MAX_CLOUDS: u32 = 16u;

struct MediaTable {
    blankets: array<PackedBlanket, MAX_BLANKETS>,
    clouds: array<PackedCloud, MAX_CLOUDS>,
    per_fine_size: vec3f,
    cloud_count: u32,
    per_coarse_size: vec3f,
    per_atlas_size: vec2f,
}

var<uniform> media_table: MediaTable;
var noise: texture_3d<f32>;
var repeated: sampler;
