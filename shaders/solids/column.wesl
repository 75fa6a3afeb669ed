// Where an upright line comes nearest to a shape. A flat simulation that stands for a layer of some
// thickness meets shapes along such lines.

import super::shape::PackedShape;
@if(columns) import super::shape::{PLANE, is_field, rotate, shape_distance, shape_surface};

// Each halves the stretch that holds the nearest point of a convex shape.
const COLUMN_HALVINGS: u32 = 10u;
// A surface that leans less than this, as a sine, is as near here as anywhere.
const UPRIGHT_LEAN: f32 = 0.01;
// The most heights at which a field is tried.
const COLUMN_SAMPLES: f32 = 12.0;

struct Column {
    foot: vec3f,
    // Of unit length.
    up: vec3f,
    height: f32,
}

// The lowest and the highest place on a column that is level with a shape's box. Rounded edges are
// left out, since nothing is nearer beside those.
@if(columns)
fn level_with(shape: PackedShape, column: Column) -> vec2f {
    let middle = dot(shape.center - column.foot, column.up);
    let reach = dot(abs(rotate(shape.inverse_rotation, column.up)), shape.half_size);
    let heights = clamp(middle + vec2f(-reach, reach), vec2f(0.0), vec2f(column.height));
    return select(heights, vec2f(0.0, column.height), shape.kind == PLANE);
}

// Kernels without the feature `columns` have only those of no height, and compile sooner.
@if(!columns)
fn nearest_in_column(shape: PackedShape, column: Column) -> vec3f {
    return column.foot;
}

// The point of a column that is nearest to a shape, or any that is inside it.
@if(columns)
fn nearest_in_column(shape: PackedShape, column: Column) -> vec3f {
    if column.height == 0.0 {
        return column.foot;
    }
    var span = level_with(shape, column);
    var best = 0.5 * (span.x + span.y);
    if is_field(shape) {
        // It may be concave, so the whole stretch is searched.
        let sides = abs(shape.voxel);
        let voxels = (span.y - span.x) / min(sides.x, min(sides.y, sides.z));
        let samples = min(ceil(voxels), COLUMN_SAMPLES);
        var least = 1e30;
        for (var index = 0.5; index < samples; index += 1.0) {
            let height = mix(span.x, span.y, index / samples);
            let gap = shape_distance(shape, column.foot + height * column.up);
            best = select(best, height, gap < least);
            least = min(least, gap);
        }
    } else {
        for (var round = 0u; round < COLUMN_HALVINGS && span.x < span.y; round++) {
            let surface = shape_surface(shape, column.foot + best * column.up, 0.0);
            let lean = dot(surface.normal, column.up);
            if abs(lean) < UPRIGHT_LEAN {
                break;
            }
            span = select(vec2f(best, span.y), vec2f(span.x, best), lean > 0.0);
            best = 0.5 * (span.x + span.y);
        }
    }
    return column.foot + best * column.up;
}
