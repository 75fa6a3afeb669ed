// The normal of a liquid's smooth surface, at a point of the lumpy one that its balls make.

import package::effects::metaballs::field::{closeness, near_ball};
import package::effects::metaballs::locate::{list_length, listed_index, locate};
import package::layout::facet::{facet_of, facet_parts};
import package::support::vector::normalize_or_zero;

var<storage, read> facets: array<vec4u>;

// Sums are whole numbers, so that they do not depend on the order of the list.
const SUM_ONE: f32 = 262144.0;
// The surface starts to follow a wall at the first of these cosines to it, and lies flat against it
// from the second.
const WALL_COSINES: vec2f = vec2f(0.35, 0.75);
// The lumpy normal keeps this share. It decides where the facets say little.
const LUMPY_SHARE: f32 = 0.01;

// The normal is zero where no ball has a facet. In w is how much the surface lies against a wall.
fn polished_normal(position: vec3f) -> vec4f {
    let near = locate(position, vec3f(1.0));
    var outward = vec4i(0);
    var sums: array<vec3i, 3>;
    for (var number = 0u; number < list_length(near); number++) {
        let ball = near_ball(near, number);
        let u = min(closeness(ball, length(ball.center)), 2.0);
        if u > 0.0 {
            let weight = SUM_ONE * u * u;
            let parts = facet_parts(facets[listed_index(near, number)]);
            outward += vec4i(weight * vec4f(-normalize_or_zero(ball.center), 1.0));
            sums[0] += vec3i(weight * parts[0]);
            sums[1] += vec3i(weight * parts[1]);
            sums[2] += vec3i(weight * parts[2]);
        }
    }
    if all(sums[0] == vec3i(0)) && all(sums[2] == vec3i(0)) {
        return vec4f(0.0);
    }
    let total = max(f32(outward.w), 1.0);
    let facet = facet_of(mat3x3f(vec3f(sums[0]), vec3f(sums[1]), vec3f(sums[2])) * (1.0 / total));
    let lumpy = normalize_or_zero(vec3f(outward.xyz));
    // Twice, which all but removes the lesser directions of a gently curved surface.
    let once = normalize_or_zero(facet.tensor * lumpy + LUMPY_SHARE * LUMPY_SHARE * lumpy);
    let free = normalize_or_zero(facet.tensor * once + LUMPY_SHARE * once);
    let to_wall = normalize_or_zero(facet.to_wall);
    let is_near = saturate(3.0 * length(facet.to_wall));
    let against = is_near * smoothstep(WALL_COSINES.x, WALL_COSINES.y, dot(lumpy, to_wall));
    return vec4f(normalize_or_zero(mix(free, to_wall, against)), against);
}

// A normal that is turned, if need be, until a ray in some direction meets its front.
fn facing(normal: vec3f, direction: vec3f) -> vec3f {
    const LEAST_COSINE = 0.03;
    return normalize(normal - max(dot(normal, direction) + LEAST_COSINE, 0.0) * direction);
}
