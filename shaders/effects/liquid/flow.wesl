// Reading the finished faces at a place.

import package::support::cube::{axis_step, cube_corner};
import super::face::{GridFace, IN_LIQUID};
import super::grid::{corner_weight, corners_around, face_index, face_offset};
import super::sight::{Sight, sees_face};

var<storage, read> faces: array<GridFace>;

const WHOLE_WEIGHT: f32 = 0.98;

struct Flow {
    velocity: vec3f,
    carried: vec3f,
    shift: vec3f,
    // For each part of the velocity.
    slopes: array<vec3f, 3>,
    // Whether any of it comes from outside the liquid.
    is_at_edge: bool,
}

fn flow_at(sight: Sight, place: vec3f) -> Flow {
    var flow = Flow();
    for (var axis = 0u; axis < 3u; axis++) {
        let corners = corners_around(place, face_offset(axis));
        var sum = vec4f(0.0, 0.0, 0.0, 1e-9);
        // Of the speed, and of the weight of the faces that hold one.
        var slope = vec3f(0.0);
        var weight_slope = vec3f(0.0);
        for (var corner = 0u; corner < 8u; corner++) {
            let site = corners.lowest + cube_corner(corner);
            let face = faces[face_index(site, axis)];
            let counts = face.mass > 0.0 && sees_face(sight, site, axis);
            let weight = f32(counts) * corner_weight(corners, corner);
            sum += weight.w * vec4f(face.speed, face.carried, face.shift, 1.0);
            slope += weight.xyz * face.speed;
            weight_slope += weight.xyz;
            flow.is_at_edge |= face.mass < IN_LIQUID;
        }
        let mean = sum.xyz / sum.w;
        let along = vec3f(axis_step(axis));
        flow.velocity += mean.x * along;
        flow.carried += mean.y * along;
        flow.shift += mean.z * along;
        // Beside a thin wall a slope has only one side to go by, and would feed eddies.
        flow.slopes[axis] = (slope - mean.x * weight_slope) * f32(sum.w > WHOLE_WEIGHT);
    }
    return flow;
}
