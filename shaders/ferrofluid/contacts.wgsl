// Colliders. A solid is convex, so it lies wholly behind the tangent plane at its nearest point;
// a particle that does not cross that plane in a substep cannot tunnel, at any speed.

struct PackedCollider {
    // At the start and end of this substep.
    start: PackedShape,
    end: PackedShape,
    pivot: vec3f,
    // 1 for a solid, and -1 for a container.
    side: f32,
    velocity: vec3f,
    // The share of its sliding that a touching particle loses in a substep.
    grip: f32,
    spin: vec3f,
    adhesion: f32,
}

@group(1) @binding(6) var<storage, read> colliders: array<PackedCollider>;

const PARTICLE_RADIUS: f32 = 0.5;
const ADHESION_RANGE: f32 = 2.0;
// How fast a particle leaves a solid that it finds itself in.
const ESCAPE_SPEED: f32 = 2.0;

struct Contact {
    gap: f32,
    normal: vec3f,
    velocity: vec3f,
}

fn contact(collider: PackedCollider, position: vec3f) -> Contact {
    return Contact(
        collider.side * shape_distance(collider.start, position) - PARTICLE_RADIUS,
        collider.side * shape_normal(collider.start, position),
        collider.velocity + cross(collider.spin, position - collider.pivot),
    );
}

// The velocity after adhesion and friction.
fn clinging(collider: PackedCollider, position: vec3f, velocity: vec3f) -> vec3f {
    let touch = contact(collider, position);
    let relative = velocity - touch.velocity;
    let sliding = relative - dot(relative, touch.normal) * touch.normal;
    let adhesion = collider.adhesion * saturate(1.0 - touch.gap / ADHESION_RANGE);
    return velocity - STEP * adhesion * touch.normal - collider.grip * saturate(1.0 - touch.gap) * sliding;
}

// The nearest velocity that does not end inside.
fn unblocked(collider: PackedCollider, position: vec3f, velocity: vec3f) -> vec3f {
    let touch = contact(collider, position);
    let least = min(-touch.gap / STEP, ESCAPE_SPEED) + min(dot(touch.velocity, touch.normal), 8.0 * MAX_SPEED);
    return velocity + max(least - dot(velocity, touch.normal), 0.0) * touch.normal;
}

// How far a particle must move to be in a container, which is concave and so may curve into its way.
fn way_back_in(collider: PackedCollider, position: vec3f) -> vec3f {
    let shape = collider.end;
    if collider.side > 0.0 || shape.is_plane != 0u {
        return vec3f(0.0);
    }
    let own = rotate(shape.inverse_rotation, position - shape.center);
    let core = max(shape.half_size + min(shape.radius - PARTICLE_RADIUS, 0.0), vec3f(0.0));
    let beyond = own - clamp(own, -core, core);
    return unrotate(shape.inverse_rotation, limited(beyond, max(shape.radius - PARTICLE_RADIUS, 0.0)) - beyond);
}
