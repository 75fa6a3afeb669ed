// A batch of brushes, and how much each acts on a point. A brush is a shape that moves in a
// straight stroke, and its feather is the width of its soft edge. Rates have been multiplied by the
// time that they act for.

import package::solids::column::{Column, nearest_in_column};
import package::solids::shape::{PackedShape, is_field, shape_distance};
import super::column::{column_at, column_clearance, path_clearance, shifted, tallest_column};
import super::grid::grid;

struct PaintParams {
    brush_count: u32,
    // How many samples of one brush's stroke a point may take.
    samples_per_visit: f32,
}

struct PackedBrush {
    // At the end of its stroke.
    shape: PackedShape,
    travel: vec3f,
    // The shape lies within this of its centre.
    radius: f32,
    dye: vec4f,
    // Along the grid's axes.
    push: vec2f,
    velocity: vec2f,
    drag: f32,
    erase: f32,
    swell: f32,
    feather: f32,
}

// A stroke is cut into evenly spaced moments: this many for each feather that it travels. Tuned.
const MOMENTS_PER_FEATHER: f32 = 3.0;
// Keeps the count of moments well within what an f32 holds exactly.
const MAX_MOMENTS: f32 = 65536.0;
// Within the soft edge, one stride changes the distance by at most this share of a feather. Tuned.
const STRIDE_FEATHERS: f32 = 1.0 / 8.0;
// A stride is taken back if the cover ends lower than the last slope foretold: by more than
// rounding, and by enough to add up to this many moments of full cover. Both are tuned.
const ROUNDING: f32 = 1.0 / 2048.0;
const MAX_SURPRISE: f32 = 1.0 / 8.0;
// The last samples, this share of all, are spread evenly over what remains of the stroke. Tuned.
const HURRIED_SHARE: f32 = 0.25;
// Below this loss, (1 - exp(-loss)) / loss cancels badly, and its series 1 - loss / 2 stands in.
// The two differ there by about loss^2 / 6, or 2e-5.
const SMALL_LOSS: f32 = 0.01;

var<uniform> params: PaintParams;
var<storage, read> brushes: array<PackedBrush>;

// Returns a lower bound on the distance from a position to all that a brush's stroke touches.
fn clearance(index: u32, position: vec3f) -> f32 {
    let brush = brushes[index];
    let column = tallest_column(position, grid.brush_height);
    let by_path = path_clearance(brush.travel, brush.shape.center, column) - brush.radius;
    let from_midway = column_clearance(brush.shape, shifted(column, 0.5 * brush.travel));
    let by_shape = from_midway - 0.5 * length(brush.travel);
    return max(by_path, by_shape) - 0.5 * max(brush.feather, grid.cell_size);
}

// Returns the distance from a column to a brush, as that was a share of its stroke ago.
fn gap_to(brush: PackedBrush, column: Column, ago: f32) -> f32 {
    let nearest = nearest_in_column(brush.shape, shifted(column, ago * brush.travel));
    return shape_distance(brush.shape, nearest);
}

// Returns how fully a brush covers a point that lies `gap` feathers outside its shape.
fn cover(gap: f32) -> f32 {
    return smoothstep(0.0, 1.0, 0.5 - gap);
}

// Returns the share of the stroke for which the brush covers a point of the grid. Being an integral
// over time, it adds up the same however a path is cut into frames. Edges are at least `sharpest`
// wide.
//
// It is the mean over evenly spaced moments, of which few are sampled; a stride goes from one
// sample to the next. A shape is convex, so the distance to it falls ever more slowly and then
// rises: the last slope bounds all that is to come. Wherever the cover hardly changes, as under a
// brush that slides along the sheet, one stride does. A field may be concave, so there a stride
// goes no further than the nearest surface.
fn exposure(brush: PackedBrush, point: vec2f, sharpest: f32) -> f32 {
    let column = column_at(point, grid.brush_height);
    let feather = max(brush.feather, sharpest);
    let feathers = length(brush.travel) / feather;
    let moments = clamp(ceil(MOMENTS_PER_FEATHER * feathers), 1.0, MAX_MOMENTS);
    let last = moments - 1.0;
    // Distances are in feathers, and slopes are those over a moment.
    var gap = gap_to(brush, column, 0.5 / moments) / feather;
    var slope = -feathers / moments;
    var sum = 0.5 * cover(gap);
    var now = 0.0;
    // The nearest moment that was found too different to stride to.
    var too_far = 0.0;
    var samples_left = params.samples_per_visit;
    let is_convex = !is_field(brush.shape);
    for (; now < last && (gap < 0.5 || slope < 0.0 || !is_convex); samples_left -= 1.0) {
        let steepest = select(feathers / moments, abs(slope), is_convex);
        var stride = max(abs(gap) - 0.5, STRIDE_FEATHERS) / max(steepest, 1e-9);
        // Between two moments at full cover, all have it.
        stride = select(stride, last, is_convex && gap <= -0.5 && slope <= 0.0);
        stride = select(stride, min(stride, 0.5 * (too_far - now)), too_far > now);
        let is_hurried = samples_left <= max(HURRIED_SHARE * params.samples_per_visit, 1.0);
        stride = select(floor(stride), ceil((last - now) / max(samples_left, 1.0)), is_hurried);
        stride = clamp(stride, 1.0, last - now);
        let next = gap_to(brush, column, (now + stride + 0.5) / moments) / feather;
        // Well outside, the cover no longer tells how early the point was left.
        let has_left = gap < 0.5 && next > 0.5 + STRIDE_FEATHERS;
        let surprise = select(cover(gap + stride * slope) - cover(next), cover(gap), has_left);
        if stride > 1.0 && !is_hurried && surprise > max(MAX_SURPRISE / stride, ROUNDING) {
            too_far = now + stride;
        } else {
            // Simpson's rule stands in for the moments that a stride skips.
            let ends = 0.5 * (cover(gap) + cover(next));
            let middle = cover(0.5 * (gap + next));
            sum += select(ends, stride * mix(ends, middle, 2.0 / 3.0), stride > 1.0);
            slope = (next - gap) / stride;
            gap = next;
            now += stride;
        }
    }
    return (sum + 0.5 * cover(gap)) / moments;
}

// Returns a value after one unit of time under value' = gain - loss * value. The solution is exact,
// so that frame rate does not matter.
fn settle(value: vec4f, gain: vec4f, loss: vec4f) -> vec4f {
    let kept = exp(-loss);
    let exact = (1.0 - kept) / max(loss, vec4f(SMALL_LOSS));
    let series = 1.0 - 0.5 * loss;
    return value * kept + gain * select(exact, series, loss < vec4f(SMALL_LOSS));
}
