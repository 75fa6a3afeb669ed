// The space that a point of the grid stands for: a column from the ground up to some height. With
// no thickness and no ground, that is just the point.

import package::solids::column::{Column, nearest_in_column};
import package::solids::shape::{PackedShape, ROUNDED_BOX, is_field, path_distance, shape_clearance};
import super::grid::{grid, model_position};

// A texel for each cell, whose red is the ground's height.
var ground: texture_2d<f32>;

// Returns the column over a point that is given in cells.
fn column_at(point: vec2f, height: f32) -> Column {
    var foot = model_position(point);
    if any(grid.ground_span != vec2f(0.0)) {
        foot += grid.up * textureLoad(ground, clamp(vec2i(point), vec2i(0), grid.size - 1), 0).r;
    }
    return Column(foot, grid.up, height);
}

// Returns a column that holds the one over a position of the grid, whatever the ground does there.
fn tallest_column(position: vec3f, height: f32) -> Column {
    let span = grid.ground_span;
    return Column(position + span.x * grid.up, grid.up, height + span.y - span.x);
}

fn shifted(column: Column, by: vec3f) -> Column {
    return Column(column.foot + by, column.up, column.height);
}

// Returns a lower bound on the distance from a column to a shape, which reads no field.
fn column_clearance(shape: PackedShape, column: Column) -> f32 {
    var around = shape;
    around.kind = select(shape.kind, ROUNDED_BOX, is_field(shape));
    return shape_clearance(around, nearest_in_column(around, column));
}

// Returns a lower bound on the distance from a column to the straight path that ends at `end`.
fn path_clearance(travel: vec3f, end: vec3f, column: Column) -> f32 {
    // One that has any height is taken to be endless.
    let ignored = column.up * f32(column.height > 0.0);
    let offset = column.foot - end;
    let level_travel = travel - ignored * dot(travel, ignored);
    return path_distance(level_travel, offset - ignored * dot(offset, ignored));
}
