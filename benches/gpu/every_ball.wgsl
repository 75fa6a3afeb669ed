// The usual metaball shader: sphere tracing over a chained polynomial smooth minimum of all balls.

// Centre, and the radius that is also the blend width.
@group(0) @binding(0) var<storage, read> balls: array<vec4f>;
// The normal, and the distance or -1.
@group(0) @binding(1) var<storage, read_write> hits: array<vec4f>;

const STEPS = 32u;

fn scene(point: vec3f) -> f32 {
    var nearest = 1e9;
    for (var index = 0u; index < arrayLength(&balls); index++) {
        let ball = balls[index];
        let away = distance(point, ball.xyz) - ball.w;
        let overlap = max(ball.w - abs(nearest - away), 0.0);
        nearest = min(nearest, away) - 0.25 * overlap * overlap / ball.w;
    }
    return nearest;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= SIZE) {
        return;
    }
    let on_screen = (vec2f(SIZE) - 2.0 * vec2f(thread.xy) - 1.0) / f32(SIZE.y);
    let direction = normalize(vec3f(on_screen * tan(0.5 * FOV), 1.0));
    var along = 0.0;
    var hit = vec4f(-1.0);
    for (var step = 0u; step < STEPS && along < 6.0; step++) {
        let point = EYE + along * direction;
        let away = scene(point);
        if away < 1e-3 {
            let e = vec2f(1e-4, -1e-4);
            let gradient = e.xyy * scene(point + e.xyy) + e.yyx * scene(point + e.yyx) + e.yxy * scene(point + e.yxy) + e.xxx * scene(point + e.xxx);
            hit = vec4f(normalize(gradient), along);
            break;
        }
        along += away;
    }
    hits[thread.x + thread.y * SIZE.x] = hit;
}
