// The moving shapes that the liquid cannot enter, or cannot leave, and finding those near a point.
//
// Each is given as it is at the end of a call. Where it was some time `ago` follows from its
// motion.

import package::solids::shape::{
    PLANE, PackedShape, in_own_axes, is_field, quaternion_of, rotate, shape_distance, shape_surface,
    unrotate,
};
import package::spatial::box_tree::{TreeBox, node_after, squared_gap};
import package::support::vector::{limited, normalize_or_zero};

struct PackedCollider {
    shape: PackedShape,
    pivot: vec3f,
    // 1 for a solid, and -1 for a container.
    side: f32,
    velocity: vec3f,
    // The share of its sliding that a touching particle loses in a substep.
    grip: f32,
    spin: vec3f,
    adhesion: f32,
    // As a magnet: its strength, and one over its range.
    attraction: f32,
    per_range: f32,
}

var<storage, read> colliders: array<PackedCollider>;
// Each collider's box holds all that it can touch or pull during the call.
var<storage, read> collider_tree: array<TreeBox>;

// How far a particle's centre stays from a collider: half the spacing.
const PARTICLE_RADIUS: f32 = 0.5;

// What a kernel needs to know of the colliders.
struct Surroundings {
    leaf_count: u32,
    // Planes are near everything, so they are listed after the tree's nodes. After them, the
    // vessels are listed once more.
    plane_count: u32,
    vessel_count: u32,
    // A collider that is further away cannot be reached in the substep.
    reach: f32,
}

struct Contact {
    gap: f32,
    normal: vec3f,
    velocity: vec3f,
}

// The entry of `collider_tree` after `last` that is a plane's, or a leaf within `radius` of a
// point. With 0 it gives the first, and at the end it gives 0.
fn next_near(around: Surroundings, last: u32, point: vec3f, radius: f32) -> u32 {
    let first_plane = 2u * around.leaf_count;
    let is_before_tree = last == 0u || last >= first_plane;
    let plane = max(last + 1u, first_plane);
    if is_before_tree && plane < first_plane + around.plane_count {
        return plane;
    }
    var at = select(node_after(last), 1u, is_before_tree);
    while at != 0u {
        if squared_gap(collider_tree[at].low, collider_tree[at].high, point) > radius * radius {
            at = node_after(at);
        } else if at < around.leaf_count {
            at *= 2u;
        } else {
            break;
        }
    }
    return at;
}

// Whether a collider closes around the liquid. A plane that contains it does not: that is just a
// solid that faces the other way.
fn is_vessel(collider: PackedCollider) -> bool {
    return collider.side < 0.0 && collider.shape.kind != PLANE;
}

// Where a point would be at the end of the call, had it been fixed to the collider `ago`.
fn riding(collider: PackedCollider, point: vec3f, ago: f32) -> vec3f {
    let moved = point + ago * collider.velocity;
    let arm = moved - collider.pivot;
    return moved + (rotate(quaternion_of(ago * collider.spin), arm) - arm);
}

// A direction that is fixed to the collider, as it was `ago`.
fn turned_back(collider: PackedCollider, direction: vec3f, ago: f32) -> vec3f {
    return unrotate(quaternion_of(ago * collider.spin), direction);
}

// From the collider's pivot, as it was `ago`, to a point.
fn arm_to(collider: PackedCollider, point: vec3f, ago: f32) -> vec3f {
    return point - collider.pivot + ago * collider.velocity;
}

// The gap between a particle and a collider as it was `ago`, and its normal and velocity there.
fn contact(collider: PackedCollider, position: vec3f, ago: f32) -> Contact {
    let nearest = shape_surface(collider.shape, riding(collider, position, ago), ago);
    let rigid = collider.velocity + cross(collider.spin, arm_to(collider, position, ago));
    return Contact(
        collider.side * nearest.distance - PARTICLE_RADIUS,
        collider.side * turned_back(collider, nearest.normal, ago),
        rigid + turned_back(collider, nearest.velocity, ago),
    );
}

// The normal of a contact, without the facets that a field has between its samples.
fn smooth_normal(collider: PackedCollider, touch: Contact, position: vec3f, ago: f32) -> vec3f {
    if !is_field(collider.shape) {
        return touch.normal;
    }
    let center = riding(collider, position, ago);
    var slope = vec3f(0.0);
    // The corners of a tetrahedron about a particle across.
    for (var corner = 0u; corner < 4u; corner++) {
        let is_ahead = (vec3u(corner) == vec3u(0u, 1u, 2u)) | vec3(corner == 3u);
        let way = select(vec3f(-0.5), vec3f(0.5), is_ahead);
        slope += way * shape_distance(collider.shape, center + way);
    }
    return collider.side * turned_back(collider, normalize_or_zero(slope), ago);
}

// How far a particle must move to be in a vessel that is a rounded box, as that was `ago`. Seen
// from inside it is concave, and may curve into the particle's way.
fn way_back_in(collider: PackedCollider, position: vec3f, ago: f32) -> vec3f {
    let shape = collider.shape;
    let own = in_own_axes(shape, riding(collider, position, ago));
    let core = max(shape.half_size + min(shape.radius - PARTICLE_RADIUS, 0.0), vec3f(0.0));
    let beyond = own - clamp(own, -core, core);
    let allowed = limited(beyond, max(shape.radius - PARTICLE_RADIUS, 0.0));
    return turned_back(collider, unrotate(shape.inverse_rotation, allowed - beyond), ago);
}
