@group(1) @binding(6) var<storage, read_write> pressure: array<vec4f>;

fn quotient(numerator: f32, denominator: f32) -> f32 {
    return select(0.0, numerator / max(denominator, 1e-30), denominator > 1e-30);
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    var own = Dots();
    for (var index = lane; index < level.partials; index += 256u) {
        own = Dots(own.curvatures + partials[index].curvatures, own.slopes + partials[index].slopes);
    }
    let dots = sum_dots(lane, own);
    let beta = quotient(dots.curvatures.y, dots.curvatures.z);
    // Unclamped, rounding makes a converged solve drift away again.
    let length = clamp(quotient(dots.slopes.x - beta * dots.slopes.y, dots.curvatures.x - beta * dots.curvatures.y), 0.0, level.max_step);
    for (var index = thread.x; index < quad_count(); index += 256u * level.partials) {
        if level.stage == WARM_START {
            residual[index] -= length * applied[index];
            pressure[index] *= length;
            continue;
        }
        var d = proposal[index];
        var q = apply_operator(0u, quad_of(index));
        if level.stage > FIRST {
            d -= beta * direction[index];
            q -= beta * applied[index];
        }
        direction[index] = d;
        applied[index] = q;
        residual[index] -= length * q;
        pressure[index] += length * d;
    }
}
