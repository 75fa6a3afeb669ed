// What a block of pixels shows of the host's surfaces, and so where its rays should go.
//
// Ground fog depends on the height over the ground more than on the distance. A ray that is stopped
// at another pixel's distance would end above the ground or below it, so each ends on its own
// surface.

import package::view::view::view;
import super::rays::scene_distances;

// On a smooth surface, no two pixels that touch differ by more than this many times the mean of all
// such pairs in the block and around it. Across an edge, one pair has nearly all the difference.
const SMOOTH_STEP: f32 = 1.7;
// Distances that differ by this share are the same.
const ROUNDING: f32 = 2e-3;
// The pixels that are tried each way, for the farthest that a ray of the haze stands for.
const HAZE_TAPS: u32 = 5u;

// Everything comes in pairs: for the nearest surface, and for the farthest.
struct Block {
    // Where rays go through, in pixels.
    aims: mat2x2f,
    distances: vec2f,
    // On a smooth surface, how much the distance changes from here to the blocks around.
    slack: f32,
}

fn distances_at(place: vec2f, reach: f32) -> vec2f {
    return scene_distances(vec2u(clamp(place, vec2f(0.0), view.size - 1.0)), reach);
}

// The haze is blended between rays, so each must serve as far as its neighbours' middles.
fn haze_block(block: vec2u, pixels: vec2f, reach: f32) -> Block {
    let middle = (vec2f(block) + 0.5) * pixels;
    var farthest = 0.0;
    for (var tap = 0u; tap < HAZE_TAPS * HAZE_TAPS; tap++) {
        let node = vec2f(vec2u(tap % HAZE_TAPS, tap / HAZE_TAPS));
        let offset = 2.0 * node / f32(HAZE_TAPS - 1u) - 1.0;
        farthest = max(farthest, distances_at(middle + offset * pixels, reach).y);
    }
    return Block(mat2x2f(middle, middle), vec2f(farthest), 0.0);
}

// Returns the mean and the largest change in distance from pixel to pixel, on a line through a
// block and one pixel more at each end.
fn changes_along(middle: vec2f, axis: vec2f, side: f32, reach: f32) -> vec2f {
    var changes = vec2f(0.0);
    var last = 0.0;
    for (var index = 0.0; index < side + 2.0; index += 1.0) {
        let own = distances_at(middle + (index - 0.5 * side - 0.5) * axis, reach).x;
        let change = f32(index > 0.0) * (own - last);
        changes = vec2f(changes.x + change / (side + 1.0), max(changes.y, abs(change)));
        last = own;
    }
    return abs(changes);
}

fn picture_block(block: vec2u, side: f32, reach: f32) -> Block {
    let middle = (vec2f(block) + 0.5) * side;
    var found = Block(mat2x2f(middle, middle), distances_at(middle, reach), 0.0);
    if side == 1.0 {
        return found;
    }
    // The first round finds the range of distances, and the second the pixels at either end of it.
    var sums = mat2x4f();
    for (var round = 0u; round < 2u; round++) {
        let range = found.distances;
        sums = mat2x4f();
        for (var y = 0.5; y < side; y += 1.0) {
            for (var x = 0.5; x < side; x += 1.0) {
                let place = vec2f(block) * side + vec2f(x, y);
                let own = distances_at(place, reach);
                let known = found.distances;
                found.distances = vec2f(min(known.x, own.x), max(known.y, own.y));
                let is_far = own >= vec2f(0.5 * (range.x + range.y));
                let counts = select(vec2f(1.0), vec2f(vec2(!is_far.x, is_far.y)), round == 1u);
                sums[0] += counts.x * vec4f(place, own.x, 1.0);
                sums[1] += counts.y * vec4f(place, own.y, 1.0);
            }
        }
        if round == 0u {
            let changes = changes_along(middle, vec2f(1.0, 0.0), side, reach)
                + changes_along(middle, vec2f(0.0, 1.0), side, reach);
            let mean = 0.5 * (sums[0].z + sums[1].z) / (side * side);
            let step = SMOOTH_STEP * changes.x + ROUNDING * mean;
            if changes.y <= step && found.distances.y - found.distances.x <= side * step {
                return Block(found.aims, vec2f(mean), side * step);
            }
        }
    }
    let near = sums[0].xyz / max(sums[0].w, 1.0);
    let far = sums[1].xyz / max(sums[1].w, 1.0);
    if sums[0].w == 0.0 {
        return Block(mat2x2f(far.xy, far.xy), far.zz, 0.0);
    }
    return Block(mat2x2f(near.xy, far.xy), vec2f(near.z, far.z), 0.0);
}
