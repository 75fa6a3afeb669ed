// The obstacles in the fluid: solid shapes that may move and turn.

import package::solids::shape::{PackedShape, is_field, shape_surface};
import super::grid::{in_plane, limit_speed};

// An obstacle at the end of a step, and how it moved during the step.
struct PackedObstacle {
    shape: PackedShape,
    pivot: vec3f,
    // Everything that it swept lies within this of the shape's centre.
    reach: f32,
    travel: vec3f,
    // No point of it went further than this.
    path_length: f32,
    // A rotation vector, in radians.
    turn: vec3f,
    is_moving: u32,
    velocity: vec3f,
    // The shape lies within this of the pivot.
    arm: f32,
    spin: vec3f,
}

var<storage, read> obstacles: array<PackedObstacle>;

// Returns the velocity of an obstacle's material at a model-space position, along the grid's axes.
fn obstacle_velocity(obstacle: PackedObstacle, position: vec3f) -> vec2f {
    var velocity = obstacle.velocity + cross(obstacle.spin, position - obstacle.pivot);
    if is_field(obstacle.shape) && obstacle.shape.pose_time > 0.0 {
        velocity += shape_surface(obstacle.shape, position, 0.0).velocity;
    }
    return limit_speed(in_plane(velocity));
}
