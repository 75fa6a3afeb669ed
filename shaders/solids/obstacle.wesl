// The obstacles in a grid: solid shapes that may move and turn.

import super::column::{Column, nearest_in_column};
import super::shape::{PackedShape, is_field, quaternion_of, rotate, shape_distance, shape_surface};

// The shortest stride along an obstacle's path, in cells. Obstacles are at least one thick, so it
// cannot jump over any.
const MIN_SWEEP_STEP: f32 = 0.25;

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

// Returns the velocity of an obstacle's material at a position.
fn obstacle_velocity(obstacle: PackedObstacle, position: vec3f) -> vec3f {
    var velocity = obstacle.velocity + cross(obstacle.spin, position - obstacle.pivot);
    if is_field(obstacle.shape) && obstacle.shape.pose_time > 0.0 {
        velocity += shape_surface(obstacle.shape, position, 0.0).velocity;
    }
    return velocity;
}

// Returns whether an obstacle passed through a column, by going back through the step as seen from
// the obstacle. Where it has too few samples to be sure, it says yes: a wall that is too thick for
// one step lets nothing through.
fn was_swept(obstacle: PackedObstacle, column: Column, cell_size: f32, samples: u32) -> bool {
    let angle = length(obstacle.turn);
    // Along a straight path the distance to a convex shape never falls faster than it now does.
    let is_simple = angle == 0.0 && !is_field(obstacle.shape);
    let arm = distance(column.foot, obstacle.pivot) + column.height;
    let longest_arm = arm + length(obstacle.travel);
    // The most that the column moves in a step, as seen from the obstacle.
    let pace = length(obstacle.travel) + angle * longest_arm;
    let budgeted_step = select(pace / f32(samples), 0.0, is_simple);
    let least = max(MIN_SWEEP_STEP * cell_size, budgeted_step);
    // The shape is grown so that no stride jumps over it.
    let growth = 0.5 * max(least - cell_size, 0.0);
    var ago = 0.0;
    var is_swept = true;
    for (var sample = 0u; sample <= samples; sample++) {
        let offset = column.foot - obstacle.pivot + ago * obstacle.travel;
        let turn = quaternion_of(ago * obstacle.turn);
        let foot = obstacle.pivot + rotate(turn, offset);
        let turned = Column(foot, rotate(turn, column.up), column.height);
        let point = nearest_in_column(obstacle.shape, turned);
        let gap = shape_distance(obstacle.shape, point) - growth;
        var closing = pace;
        if is_simple {
            closing = -dot(shape_surface(obstacle.shape, point, 0.0).normal, obstacle.travel);
        }
        if !(gap > 0.0 && gap <= (1.0 - ago) * closing) {
            is_swept = gap <= 0.0;
            break;
        }
        ago = min(ago + max(gap / closing, least / pace), 1.0);
    }
    return is_swept;
}
