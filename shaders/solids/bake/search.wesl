// Finding the triangle that is nearest to a point, and those between it and the next samples.

import package::spatial::box_tree::{TreeBox, squared_gap};
import super::tree::{Corners, LEAF_TRIANGLES, SEARCH_RANGE, doubled_facing, params};
import super::votes::{BACK, FRONT};

var<storage, read> corners: array<Corners>;
var<storage, read> nodes: array<TreeBox>;

// Further than any triangle, in voxels.
const FAR: f32 = 1e5;
// Where a front and a back lie this near to each other, a line meets the front.
const TWO_SIDED_GAP: f32 = 0.01;
// Triangles are widened by this share, so that no line slips between two.
const OVERLAP: f32 = 1e-4;

struct Hit {
    // From the point to the surface.
    way: vec3f,
    triangle: u32,
    // Whether that shows the point its back.
    is_back: bool,
    // What lies within a voxel along each axis, as `votes.wesl` packs it.
    links: u32,
}

// The first triangle so far along each axis, in one direction.
struct Sight {
    distances: vec3f,
    sides: vec3u,
}

fn way_to_edge(start: vec3f, end: vec3f) -> vec3f {
    let edge = end - start;
    return start + saturate(-dot(start, edge) / max(dot(edge, edge), 1e-20)) * edge;
}

fn shorter(a: vec3f, b: vec3f) -> vec3f {
    return select(b, a, dot(a, a) < dot(b, b));
}

fn seen_from(point: vec3f, triangle: Corners) -> Corners {
    return Corners(triangle.a - point, triangle.b - point, triangle.c - point);
}

// Twice the areas that the origin makes with a triangle's edges, as vectors. Along any direction,
// they are the corners' shares in the point where that line meets the triangle's plane.
fn corner_areas(seen: Corners) -> mat3x3f {
    return mat3x3f(
        cross(seen.b, seen.c - seen.b),
        cross(seen.c, seen.a - seen.c),
        cross(seen.a, seen.b - seen.a),
    );
}

// Those shares for the point of the plane that is nearest to the origin. Their sum is not 1.
fn corner_shares(seen: Corners) -> vec3f {
    return doubled_facing(seen) * corner_areas(seen);
}

// The point of a triangle that is nearest to the origin.
fn way_to_triangle(seen: Corners) -> vec3f {
    if all(corner_shares(seen) > vec3f(0.0)) {
        let facing = doubled_facing(seen);
        return facing * (dot(facing, seen.a) / dot(facing, facing));
    }
    let to_two = shorter(way_to_edge(seen.a, seen.b), way_to_edge(seen.b, seen.c));
    return shorter(to_two, way_to_edge(seen.c, seen.a));
}

// The first of a leaf's triangles, and the end of them.
fn triangles_of(leaf: u32) -> vec2u {
    let first = LEAF_TRIANGLES * (leaf - params.leaf_count);
    return vec2u(first, min(first + LEAF_TRIANGLES, params.triangle_count));
}

fn gap_to_node(node: u32, point: vec3f) -> f32 {
    return squared_gap(nodes[node].low, nodes[node].high, point);
}

// How far along each axis its line meets a triangle, which may be negative; FAR if it does not.
fn crossings(seen: Corners) -> vec3f {
    let facing = doubled_facing(seen);
    let areas = corner_areas(seen);
    let signs = sign(facing);
    let least = min(signs * areas[0], min(signs * areas[1], signs * areas[2]));
    let is_crossed = (least >= -OVERLAP * abs(facing)) & (abs(facing) > vec3f(1e-12));
    let along = dot(facing, seen.a) / select(vec3f(1.0), facing, is_crossed);
    return select(vec3f(FAR), along, is_crossed);
}

fn with_crossings(sight: Sight, along: vec3f, is_back: bool) -> Sight {
    let ranked = along + select(0.0, TWO_SIDED_GAP, is_back);
    let is_first = (along >= vec3f(0.0)) & (along <= vec3f(1.0)) & (ranked < sight.distances);
    let sides = select(sight.sides, vec3u(select(FRONT, BACK, is_back)), is_first);
    return Sight(select(sight.distances, ranked, is_first), sides);
}

// The nearest point of the mesh within SEARCH_RANGE, or else a way that is FAR long. Its links are
// complete if `at_least` is a voxel, since all that is within that is tried. The nearer child goes
// first, which rules out most of the other.
fn nearest_on_mesh(point: vec3f, at_least: f32) -> Hit {
    var hit = Hit(vec3f(FAR, 0.0, 0.0), 0u, false, 0u);
    var downward = Sight(vec3f(FAR), vec3u(0u));
    var upward = downward;
    var worth_trying = SEARCH_RANGE * SEARCH_RANGE;
    var node = 1u;
    // A bit for each level above, set while the sibling there is still to be tried.
    var pending = 0u;
    loop {
        if gap_to_node(node, point) < worth_trying {
            if node < params.leaf_count {
                let gaps = vec2f(gap_to_node(2u * node, point), gap_to_node(2u * node + 1u, point));
                node = 2u * node + u32(gaps.y < gaps.x);
                pending = 2u * pending + 1u;
                continue;
            }
            let range = triangles_of(node);
            for (var index = range.x; index < range.y; index++) {
                let seen = seen_from(point, corners[index]);
                let low = min(seen.a, min(seen.b, seen.c));
                let high = max(seen.a, max(seen.b, seen.c));
                // A pose hides a part by scaling it to nothing, which must leave no speck.
                if all(low == high) || squared_gap(low, high, vec3f(0.0)) >= worth_trying {
                    continue;
                }
                let way = way_to_triangle(seen);
                let is_behind = dot(doubled_facing(seen), seen.a) > 0.0;
                let is_back = is_behind != (params.is_mirrored != 0u);
                if dot(way, way) < min(dot(hit.way, hit.way), worth_trying) {
                    hit = Hit(way, index, is_back, 0u);
                    let nearer = max(length(way), at_least);
                    worth_trying = nearer * nearer;
                }
                if dot(way, way) < at_least * at_least {
                    let along = crossings(seen);
                    downward = with_crossings(downward, -along, is_back);
                    upward = with_crossings(upward, along, is_back);
                }
            }
        }
        if pending == 0u {
            break;
        }
        let levels = firstTrailingBit(pending);
        node = (node >> levels) ^ 1u;
        pending = (pending >> levels) ^ 1u;
    }
    hit.links = dot(downward.sides + 4u * upward.sides, vec3u(1u, 16u, 256u));
    return hit;
}
