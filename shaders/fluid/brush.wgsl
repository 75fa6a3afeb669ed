// A batch of brushes. Their rates have been multiplied by the time that they act for.

struct PaintParams {
    brush_count: u32,
}

struct PackedBrush {
    // At the end of its stroke.
    shape: PackedShape,
    travel: vec3f,
    // The shape lies within this of its centre.
    radius: f32,
    dye: vec4f,
    // Along the grid's axes.
    push: vec2f,
    velocity: vec2f,
    drag: f32,
    erase: f32,
    swell: f32,
    feather: f32,
}

const SAMPLES_PER_FEATHER: f32 = 3.0;
const MAX_SAMPLES: f32 = 4096.0;

@group(0) @binding(0) var<uniform> params: PaintParams;
@group(1) @binding(2) var<storage, read> brushes: array<PackedBrush>;

fn clearance(index: u32, position: vec3f) -> f32 {
    let brush = brushes[index];
    let offset = position - brush.shape.center;
    let ago = saturate(-dot(offset, brush.travel) / max(dot(brush.travel, brush.travel), 1e-30));
    let by_path = length(offset + ago * brush.travel) - brush.radius;
    let by_shape = shape_distance(brush.shape, position + 0.5 * brush.travel) - 0.5 * length(brush.travel);
    return max(by_path, by_shape) - 0.5 * max(brush.feather, grid.cell_size);
}

// The share of the stroke for which the brush covers a point of the grid. Being an integral over
// time, it adds up the same however a path is cut into frames. Edges are at least `sharpest` wide.
fn exposure(brush: PackedBrush, point: vec2f, sharpest: f32) -> f32 {
    let position = model_position(point);
    let feather = max(brush.feather, sharpest);
    let samples = clamp(ceil(SAMPLES_PER_FEATHER * length(brush.travel) / feather), 1.0, MAX_SAMPLES);
    let spacing = max(length(brush.travel) / samples, 1e-20);
    var sum = 0.0;
    for (var taken = 0.0; taken < samples;) {
        let gap = shape_distance(brush.shape, position + (taken + 0.5) / samples * brush.travel);
        // The samples until the soft edge can be reached are all alike.
        let alike = clamp(ceil((abs(gap) - 0.5 * feather) / spacing), 1.0, samples - taken);
        sum += alike * smoothstep(0.0, 1.0, 0.5 - gap / feather);
        taken += alike;
    }
    return sum / samples;
}

// Solves value' = gain - loss * value exactly, so that frame rate does not matter.
fn settle(value: vec4f, gain: vec4f, loss: vec4f) -> vec4f {
    let kept = exp(-loss);
    return value * kept + gain * select((1.0 - kept) / max(loss, vec4f(0.01)), 1.0 - 0.5 * loss, loss < vec4f(0.01));
}
