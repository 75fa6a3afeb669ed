// Takes the liquid along with colliders that moved for longer, or faster, than the substeps follow.
// Each thread moves one slot's particle.
//
// No time passes for the liquid, so it keeps its velocity. A container takes along all it holds.
// A solid moves what is in its way, and also what lies up to LOOK_AHEAD times as far ahead, by less
// and less: to push only what it touches would press a pool into one sheet, which would then burst.

import package::gpu::workgroups::WORKGROUP;
import package::particles::slot::Slot;
import package::particles::units::MAX_POSITION;
import package::solids::shape::{is_field, shape_distance};
import super::collider::{
    PARTICLE_RADIUS, PackedCollider, Surroundings, arm_to, collider_tree, colliders, contact,
    is_vessel, next_near, riding, turned_back, way_back_in,
};

struct CarryParams {
    around: Surroundings,
    // How long before the end of the way this piece of it starts, and ends.
    piece: vec2f,
    slot_count: u32,
}

// The liquid before a solid is squeezed by one part in this many.
const LOOK_AHEAD: f32 = 8.0;
// The most steps in which to find where a path meets a solid. They end within CONTACT_GAP of it.
const NEWTON_STEPS: i32 = 12;
const MARCHING_STEPS: i32 = 96;
// In particle spacings. A push shorter than LEAST_PUSH does not use up a collider's turn. Tuned.
const CONTACT_GAP: f32 = 0.01;
const LEAST_PUSH: f32 = 0.01;
// A particle is kept this share of its present distance from a solid, or of its radius if that is
// less. It is a little under 1, so that sliding along a face is no meeting.
const SKIN_SHARE: f32 = 0.8;
// Rounds of all colliders that look ahead. One push may send a particle toward a collider that has
// had its turn, so there is a second.
const LOOKING_ROUNDS: u32 = 2u;
// Rounds after those, which only keep it out of every collider. Three may meet in a corner.
const TOUCHING_ROUNDS: u32 = 3u;

var<uniform> params: CarryParams;
var<storage, read_write> slots: array<Slot>;

// Where a point would end if it were fixed to the collider.
fn taken_along(collider: PackedCollider, point: vec3f, piece: vec2f) -> vec3f {
    let arm = riding(collider, point, piece.x) - collider.pivot;
    let turn = turned_back(collider, arm, piece.y) - arm_to(collider, point, piece.x);
    let is_turning = any(collider.spin != vec3f(0.0));
    return point + (piece.x - piece.y) * collider.velocity + select(vec3f(0.0), turn, is_turning);
}

struct Push {
    way: vec3f,
    // How far the particle began from the surface that pushes it.
    height: f32,
}

// What keeps a particle clear of a collider as that is at `until`, if it goes from `origin` by
// `look_ahead` times `path`.
fn push_from(
    collider: PackedCollider,
    until: f32,
    origin: vec3f,
    path: vec3f,
    look_ahead: f32,
) -> Push {
    let is_convex = !is_field(collider.shape);
    if is_vessel(collider) && is_convex {
        let back = way_back_in(collider, origin + look_ahead * path, until);
        let height = -look_ahead * dot(path, back) / max(length(back), 1e-9) - length(back);
        return Push(back / look_ahead, height);
    }
    var skin = 0.0;
    var push = Push();
    var along = 0.0;
    for (var step = 0; step < select(MARCHING_STEPS, NEWTON_STEPS, is_convex); step++) {
        let touch = contact(collider, origin + along * path, until);
        let away = touch.gap + PARTICLE_RADIUS;
        skin = select(skin, SKIN_SHARE * min(away, PARTICLE_RADIUS), step == 0);
        let gap = away - skin;
        // The distance to a convex solid is convex along a line, so Newton's steps never pass it.
        // A field may have a wall in any direction, so the particle stops where it meets that.
        let normal = select(-path / max(length(path), 1e-9), touch.normal, is_convex);
        let closing = -dot(normal, path);
        if skin < 0.0 || closing <= 1e-6 || gap >= (look_ahead - along) * closing {
            return Push();
        }
        along += max(gap, 0.0) / closing;
        push = Push((1.0 - along / look_ahead) * closing * normal, along * closing);
        if gap < CONTACT_GAP && (is_convex || step > 0) {
            break;
        }
    }
    return push;
}

// The share of a push that is given. Between two surfaces that close in, it leaves each particle at
// the same share of the way from one to the other.
fn share_against(push: Push, other: Push) -> f32 {
    let lengths = max(length(push.way) * length(other.way), 1e-12);
    let opposition = saturate(-dot(push.way, other.way) / lengths);
    let heights = max(vec2f(other.height, push.height), vec2f(1e-6));
    return mix(1.0, heights.x / (heights.x + heights.y), opposition);
}

// Whether a particle is in a vessel at the start of the piece. No other vessel acts on it.
fn holds(collider: PackedCollider, position: vec3f, piece: vec2f) -> bool {
    return shape_distance(collider.shape, riding(collider, position, piece.x)) <= 0.0;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let around = params.around;
    let piece = params.piece;
    if thread.x >= params.slot_count || slots[thread.x].is_taken == 0u {
        return;
    }
    let start = slots[thread.x].position;
    var end = start;
    var strongest = Push();
    // The first four leaves that have pushed it while looking ahead, which each does only once.
    var pushers = vec4u(0u);
    var pusher_count = 0u;
    // Round 0 lets the vessels take it along.
    for (var round = 0u; round <= LOOKING_ROUNDS + TOUCHING_ROUNDS; round++) {
        let look_ahead = select(1.0, LOOK_AHEAD, round <= LOOKING_ROUNDS);
        var leaf = next_near(around, 0u, start, 1.0 + look_ahead * distance(end, start));
        while leaf != 0u {
            let collider = colliders[collider_tree[leaf].item];
            let origin = taken_along(collider, start, piece);
            let is_held = is_vessel(collider) && holds(collider, start, piece);
            if round == 0u {
                let goes_further = distance(origin, start) > distance(end, start);
                end = select(end, origin, is_held && goes_further);
            } else if is_held || !is_vessel(collider) {
                let push = push_from(collider, piece.y, origin, end - origin, look_ahead);
                if round > LOOKING_ROUNDS {
                    end += push.way;
                } else if length(push.way) > LEAST_PUSH && all(pushers != vec4u(leaf)) {
                    end += share_against(push, strongest) * push.way;
                    let is_next = vec4u(pusher_count) == vec4u(0u, 1u, 2u, 3u);
                    pushers = select(pushers, vec4u(leaf), is_next);
                    pusher_count++;
                    if length(push.way) > length(strongest.way) {
                        strongest = push;
                    }
                }
            }
            let radius = 1.0 + look_ahead * distance(end, start);
            leaf = next_near(around, leaf, start, radius);
        }
    }
    slots[thread.x].position = clamp(end, vec3f(-MAX_POSITION), vec3f(MAX_POSITION));
}
