// Puts each bubble on its triangle of the posed mesh. `Anchor::place` does the same on the CPU.

struct PlaceParams {
    bubble_count: u32,
    lift: f32,
}

struct Anchor {
    // The shares of the triangle's second and third corners.
    shares: vec2f,
    triangle: u32,
    radius: f32,
}

struct Bubble {
    center: vec3f,
    radius: f32,
}

@group(0) @binding(0) var<uniform> params: PlaceParams;
@group(1) @binding(0) var<storage, read> anchors: array<Anchor>;
@group(1) @binding(1) var<storage, read> triangles: array<array<u32, 3>>;
@group(1) @binding(2) var<storage, read> posed: array<PosedVertex>;
@group(1) @binding(3) var<storage, read_write> bubbles_out: array<Bubble>;

fn blend(a: vec3f, b: vec3f, c: vec3f, shares: vec2f) -> vec3f {
    return a + (shares.x * (b - a) + shares.y * (c - a));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= params.bubble_count {
        return;
    }
    let anchor = anchors[thread.x];
    let corners = triangles[anchor.triangle];
    let a = posed[corners[0]];
    let b = posed[corners[1]];
    let c = posed[corners[2]];
    let normal = normalize_or_zero(blend(a.normal, b.normal, c.normal, anchor.shares));
    let center = blend(a.position, b.position, c.position, anchor.shares) + params.lift * anchor.radius * normal;
    bubbles_out[thread.x] = Bubble(center, anchor.radius);
}
