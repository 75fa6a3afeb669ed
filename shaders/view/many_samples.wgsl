@group(1) @binding(0) var scene: texture_multisampled_2d<f32>;
