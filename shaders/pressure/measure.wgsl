@compute @workgroup_size(256)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    var dots = Dots();
    for (var index = thread.x; index < quad_count(); index += 256u * level.partials) {
        let z = proposal[index];
        let r = residual[index];
        let w = apply_operator(0u, quad_of(index));
        dots.curvatures.x += dot(z, w);
        dots.slopes.x += dot(r, z);
        if level.stage == WARM_START {
            applied[index] = w;
        } else if level.stage > FIRST {
            dots.curvatures += vec4f(0.0, dot(z, applied[index]), dot(direction[index], applied[index]), 0.0);
            dots.slopes.y += dot(r, direction[index]);
        }
    }
    let sum = sum_dots(lane, dots);
    if lane == 0u {
        partials[group.x] = sum;
    }
}
