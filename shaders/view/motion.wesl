// From where a point was and is, to its motion vector in the host's convention.

import package::support::finite::LARGEST_HALF_FLOAT;

struct MotionUniform {
    // The camera now and in the last frame, without jitter.
    clip_from_local: mat4x4f,
    previous_clip_from_local: mat4x4f,
    // Takes back what the effect's transform has done since.
    previous_from_local: mat4x4f,
    // The host's units for each of normalised device coordinates.
    per_ndc: vec2f,
    // What else the effect tells its draw.
    own: vec4f,
}

var<uniform> style: MotionUniform;

// What was behind the camera, or far beside it, is taken to have been this far off the screen.
const FARTHEST_NDC: f32 = 16.0;

fn ndc_of(clip: vec4f) -> vec2f {
    return clamp(clip.xy / max(clip.w, 1e-20), vec2f(-FARTHEST_NDC), vec2f(FARTHEST_NDC));
}

// Where the effect's transform had a position in the last frame.
fn placed_before(position: vec3f) -> vec3f {
    return (style.previous_from_local * vec4f(position, 1.0)).xyz;
}

fn motion_vector(position: vec3f, previous: vec3f) -> vec4f {
    let now = ndc_of(style.clip_from_local * vec4f(position, 1.0));
    let before = ndc_of(style.previous_clip_from_local * vec4f(previous, 1.0));
    let most = vec2f(LARGEST_HALF_FLOAT);
    return vec4f(clamp((now - before) * style.per_ndc, -most, most), 0.0, 1.0);
}
