// WORKGROUP workgroups each survey a share of the balls, and empty a share of the cells.

@group(1) @binding(0) var<storage, read> balls: array<Ball>;
@group(1) @binding(1) var<storage, read_write> surveys: array<Survey>;
@group(1) @binding(2) var<storage, read_write> cells: array<vec2u>;

const THREADS: u32 = WORKGROUP * WORKGROUP;
const FAR: f32 = 1e30;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    for (var index = thread.x; index < params.cell_capacity; index += THREADS) {
        cells[index] = vec2u(0u);
    }
    var survey = Survey(vec3f(FAR), 0.0, vec3f(-FAR), vec4f(0.0));
    for (var index = thread.x; index < params.ball_count; index += THREADS) {
        let ball = balls[index];
        if is_visible(ball) {
            let r = reach(ball);
            survey = merge(survey, Survey(ball.center - r, r, ball.center + r, vec4f(1.0, r, r * r, r * r * r)));
        }
    }
    let total = merge_lanes(lane, survey);
    if lane == 0u {
        surveys[group.x] = total;
    }
}
