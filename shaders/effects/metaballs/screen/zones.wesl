// A coarse map of where balls are on the screen, and how far away. A zone is a square of blocks.

// As many as a workgroup can hold twice over.
const MAX_ZONES: u32 = 1024u;

struct ScreenParams {
    // What stands for the balls, if it has a radius: the sphere around the user's shape.
    sphere: vec4f,
    zone_counts: vec2u,
    // Of the viewport, in the host's depth texture.
    corner: vec2u,
    pixel_size: vec2u,
    zone_blocks: u32,
    ball_count: u32,
    downscale: u32,
    // For each pixel of the host's depth; 0 where that hides nothing.
    samples: i32,
    first_stages: vec2u,
    // For the grid and for the baked field; see `shaders/spatial/demand.wesl`.
    tickets: vec2u,
    // Whether every live block is drawn, since no later pass tells which are empty.
    draws_live_blocks: u32,
    // How many threads share the rows of zones that one ball reaches.
    team: u32,
}

var<uniform> params: ScreenParams;

// The nearest and farthest range, as words that both grow with the span. Zeros are an empty one.
fn pack_span(span: vec2f) -> vec2u {
    return vec2u(~bitcast<u32>(span.x), bitcast<u32>(span.y));
}

fn unpack_span(words: vec2u) -> vec2f {
    return bitcast<vec2f>(select(vec2u(~words.x, words.y), vec2u(0u), words.y == 0u));
}
