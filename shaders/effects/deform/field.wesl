// The smooth field that an edit makes of space: the lattice, the masks, and then the shapers.
// `src/effects/deform/field.rs` is the same on the CPU.

import package::support::vector::normalize_or_zero;
import super::change::{Change, outer, plus, rest};
import super::lattice::lattice;
import super::motion::motion_at;
import super::shapers::shaped_by_all;

// For each part that holds the mesh back, and each point: its offset from that, and its weight.
var<storage, read> masks: array<vec4f>;

// The feather is the distance over which a part's hold on the mesh fades. For the lattice it is at
// least 2 cells wide, and at least 3 times as wide as the movement, so that it does not fold. Both
// are tuned.
const MIN_FEATHER_SQUARED: f32 = 4.0;
const FEATHER_GROWTH_SQUARED: f32 = 9.0;
// For the shapers it is this share of the mesh's longest side. They move things so far that a
// feather which widened would take back more than a stronger lean adds.
const SHAPER_FEATHER: f32 = 0.25;
// The shapers' gradient is taken by differences over this share of the longest side.
const DIFFERENCE_STEP: f32 = 0.002;

// The share of a motion that a point takes in w, and that share's gradient in xyz. The part that
// holds it back most decides. `widening` is the feather's own gradient.
fn freedom(point: u32, feather: f32, widening: vec3f) -> vec4f {
    var least = vec4f(0.0, 0.0, 0.0, 1.0);
    for (var part = 0u; part < lattice.mask_count; part++) {
        let mask = masks[point + part * lattice.point_count];
        let t = min(length(mask.xyz) / feather, 1.0);
        // A smoothstep from the part's weight to 1, and its slope.
        let share = mask.w + (1.0 - mask.w) * t * t * (3.0 - 2.0 * t);
        let slope = (1.0 - mask.w) * 6.0 * t * (1.0 - t) / feather;
        let own = vec4f(slope * (normalize_or_zero(mask.xyz) - t * widening), share);
        least = select(least, own, own.w < least.w);
    }
    return least;
}

// What is left of the lattice's motion at a point, after the gain and the masks.
fn by_lattice(point: u32, gain: f32) -> Change {
    let full = motion_at(rest[point].position);
    let displacement = gain * full.displacement;
    let gradient = full.gradient * gain;
    let movement_squared = dot(displacement, displacement);
    let feather = sqrt(MIN_FEATHER_SQUARED + FEATHER_GROWTH_SQUARED * movement_squared);
    let widening = FEATHER_GROWTH_SQUARED * (displacement * gradient) / feather;
    let share = freedom(point, feather, widening);
    return Change(
        lattice.cell_size * share.w * displacement,
        gradient * share.w + outer(displacement, share.xyz),
    );
}

// Adds what the shapers do to a point that the lattice has moved.
fn by_shapers(point: u32, before: Change, gain: f32) -> Change {
    if lattice.shaper_count == 0u {
        return before;
    }
    let unbent = (rest[point].position - lattice.origin) / lattice.cell_size;
    let place = unbent + before.shift / lattice.cell_size;
    let share = gain * freedom(point, SHAPER_FEATHER * lattice.span, vec3f(0.0));
    // Toward the middle, since an axis often ends just at the mesh's top or bottom.
    let is_low = unbent < 0.5 * vec3f(lattice.size - 1);
    let steps = DIFFERENCE_STEP * lattice.span * select(vec3f(-1.0), vec3f(1.0), is_low);
    var own = vec3f(0.0);
    var gradient = mat3x3f();
    // The point itself, and then a step along each axis.
    for (var probe = 0; probe < 4; probe++) {
        let axis = vec3f(vec3i(probe) == vec3i(1, 2, 3));
        let aside = steps * axis;
        let probed = place + aside + before.gradient * aside;
        let moved = shaped_by_all(probed, share.w + dot(share.xyz, aside));
        own = select(own, moved, probe == 0);
        gradient += outer(moved - own, axis / steps);
    }
    return plus(before, 1.0, Change(lattice.cell_size * own, gradient));
}
