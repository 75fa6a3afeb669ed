// The two questions that a bake asks of a mesh: what is nearest to a point, and is it inside?

import package::spatial::box_tree::{node_after, squared_gap};
import super::tree::{Bunch, Corners, LEAF_TRIANGLES, doubled_facing, params};

var<storage, read> corners: array<Corners>;
var<storage, read> bunches: array<Bunch>;

// A node is passed over unless it may be nearer by this many voxels. In the middle of a ball, all
// triangles would otherwise be tried.
const NEARNESS_SLACK: f32 = 0.02;
// From this many of its own radii away, a bunch counts as one small flat piece.
const FAR_RADII: f32 = 2.2;
// A point is inside where the mesh winds around it this often. Right behind a flat open sheet that
// is a half, so a little more keeps errors from putting lumps there.
const INSIDE_WINDING: f32 = 0.55;
const FULL_SOLID_ANGLE: f32 = 12.566371;

struct Hit {
    // From the point to the surface.
    way: vec3f,
    triangle: u32,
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

// Each corner's share in the point of a triangle's plane that is nearest to the origin, times the
// sum of the shares.
fn corner_shares(seen: Corners) -> vec3f {
    let facing = doubled_facing(seen);
    return vec3f(
        dot(facing, cross(seen.b, seen.c - seen.b)),
        dot(facing, cross(seen.c, seen.a - seen.c)),
        dot(facing, cross(seen.a, seen.b - seen.a)),
    );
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
    return squared_gap(bunches[node].low, bunches[node].high, point);
}

// The nearest point of the mesh. It takes the nearer child first, which rules out most of the other.
fn nearest_on_mesh(point: vec3f) -> Hit {
    var hit = Hit(vec3f(1e4, 0.0, 0.0), 0u);
    var worth_trying = 1e8;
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
                let way = way_to_triangle(seen);
                // A pose hides a part by scaling it to nothing, which must leave no speck.
                let has_size = any(seen.a != seen.b) || any(seen.a != seen.c);
                if has_size && dot(way, way) < dot(hit.way, hit.way) {
                    hit = Hit(way, index);
                }
            }
            let nearer = max(length(hit.way) - NEARNESS_SLACK, 0.0);
            worth_trying = nearer * nearer;
        }
        if pending == 0u {
            break;
        }
        let levels = firstTrailingBit(pending);
        node = (node >> levels) ^ 1u;
        pending = (pending >> levels) ^ 1u;
    }
    return hit;
}

// The solid angle of a triangle from the origin, positive from behind (Van Oosterom and Strackee).
fn solid_angle(seen: Corners) -> f32 {
    let arms = vec3f(length(seen.a), length(seen.b), length(seen.c));
    let between = vec3f(dot(seen.b, seen.c), dot(seen.c, seen.a), dot(seen.a, seen.b));
    let volume = dot(seen.a, doubled_facing(seen));
    // atan2 is not defined at the origin.
    let angle = 2.0 * atan2(volume, arms.x * arms.y * arms.z + dot(arms, between));
    return select(0.0, angle, volume != 0.0);
}

// Whether the mesh winds around a point, by the share of all directions in which it shows its back.
// That is 1 inside a closed surface and 0 outside, and it changes smoothly across any hole.
fn is_enclosed(point: vec3f) -> bool {
    var angle = 0.0;
    for (var node = 1u; node != 0u;) {
        let bunch = bunches[node];
        let center = bunch.center_sum / max(bunch.area, 1e-20);
        let radius = length(max(bunch.high - center, center - bunch.low));
        let away = distance(center, point);
        if bunch.area == 0.0 {
            node = node_after(node);
        } else if away > FAR_RADII * radius {
            angle += dot(center - point, bunch.facing) / (away * away * away);
            node = node_after(node);
        } else if node < params.leaf_count {
            node *= 2u;
        } else {
            let range = triangles_of(node);
            for (var index = range.x; index < range.y; index++) {
                angle += solid_angle(seen_from(point, corners[index]));
            }
            node = node_after(node);
        }
    }
    // A mesh that is inside out winds the other way.
    return abs(angle) > INSIDE_WINDING * FULL_SOLID_ANGLE;
}
