// What the media do before a surface, told from rays that passed nearby and may have ended on
// others. Everything comes in pairs: for the nearest surface, and for the farthest.

import package::view::quad::quad_corner;

// Relative differences in distance well below this count as the same surface. Tuned.
const SAME_SURFACE_MISMATCH: f32 = 0.02;
// Added to each ray's bilinear weight, so that even the farthest serves if it alone matches. Tuned.
const MIN_RAY_WEIGHT: f32 = 1e-3;

// Premultiplied.
var rays_near: texture_2d<f32>;
var rays_far: texture_2d<f32>;
// Each ray's distance to those two surfaces; to the middle of what it saw; and by how much
// its surface may differ nearby, and be the same.
var ray_ends: texture_2d<f32>;

struct Estimate {
    colors: mat2x4f,
    // By what share of their distance the surfaces were missed.
    mismatch: vec2f,
}

// Returns what one ray found before surfaces at these distances.
fn estimate_from(near: vec4f, far: vec4f, ends: vec4f, wanted: vec2f) -> Estimate {
    let known = ends.xy;
    let shares = saturate((wanted - known.x) / max(known.y - known.x, 1e-20));
    let gap = max(min(abs(wanted - known.x), abs(wanted - known.y)) - ends.w, vec2f(0.0));
    let colors = mat2x4f(mix(near, far, shares.x), mix(near, far, shares.y));
    return Estimate(colors, min(gap / max(wanted, vec2f(1e-20)), vec2f(1e3)));
}

// Blends the four rays around a place, which is in rays from the first one's middle.
fn between_rays(place: vec2f, distances: vec2f) -> Estimate {
    var sums = mat2x4f();
    var totals = vec2f(0.0);
    var mismatch = vec2f(0.0);
    @unroll for (var corner = 0u; corner < 4u; corner++) {
        let node = floor(place) + quad_corner(corner);
        let ray = min(vec2u(max(node, vec2f(0.0))), textureDimensions(ray_ends) - 1u);
        let near = textureLoad(rays_near, ray, 0);
        let far = textureLoad(rays_far, ray, 0);
        let its = estimate_from(near, far, textureLoad(ray_ends, ray, 0), distances);
        let closeness = 1.0 - abs(node - place);
        let doubt = SAME_SURFACE_MISMATCH + its.mismatch;
        let weights = (closeness.x * closeness.y + MIN_RAY_WEIGHT) / (doubt * doubt);
        sums += mat2x4f(weights.x * its.colors[0], weights.y * its.colors[1]);
        mismatch += weights * its.mismatch;
        totals += weights;
    }
    return Estimate(mat2x4f(sums[0] / totals.x, sums[1] / totals.y), mismatch / totals);
}
