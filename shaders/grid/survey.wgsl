// What planning the grid needs to know of a set of balls.
struct Survey {
    low: vec3f,
    max_reach: f32,
    high: vec3f,
    // The sums of 1, reach, reach^2 and reach^3.
    moments: vec4f,
}

var<workgroup> lane_surveys: array<Survey, WORKGROUP>;

fn merge(a: Survey, b: Survey) -> Survey {
    return Survey(min(a.low, b.low), max(a.max_reach, b.max_reach), max(a.high, b.high), a.moments + b.moments);
}

// Gives every lane the survey of all. The order of the sums is fixed, so the result repeats.
fn merge_lanes(lane: u32, own: Survey) -> Survey {
    lane_surveys[lane] = own;
    for (var half = WORKGROUP / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if lane < half {
            lane_surveys[lane] = merge(lane_surveys[lane], lane_surveys[lane + half]);
        }
    }
    workgroupBarrier();
    return lane_surveys[0];
}
