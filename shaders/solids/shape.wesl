// The shapes of obstacles, colliders and regions, with their signed distances and normals.
//
// Those made from meshes and height maps read a field. Only kernels with the feature `fields` can
// have them, so that the others pay nothing for it.

@if(fields) import super::field::{field_distance, field_surface};

// A rotated box with rounded edges, which is a sphere or a capsule where it has no extent;
// everything below the rotated XY plane; or a field, whose samples fill the box.
struct PackedShape {
    center: vec3f,
    radius: f32,
    half_size: vec3f,
    kind: u32,
    // The quaternion that turns offsets into the shape's own axes.
    inverse_rotation: vec4f,
    // The rest is a field's. The step between samples along each axis: negative where mirrored.
    voxel: vec3f,
    first_word: u32,
    last_sample: vec3u,
    // How long an animated surface took to come from its last pose; 0 if it stands still.
    pose_time: f32,
}

const ROUNDED_BOX: u32 = 0u;
const PLANE: u32 = 1u;
const VOLUME: u32 = 2u;
const TERRAIN: u32 = 3u;

// The part of a surface that is nearest to a position.
struct Nearest {
    // Negative inside.
    distance: f32,
    // Outward, and of unit length.
    normal: vec3f,
    // How an animated surface moves there, apart from how the whole shape does.
    velocity: vec3f,
}

// Turns a vector by a unit quaternion.
fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// Undoes `rotate`.
fn unrotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return rotate(vec4f(-rotation.xyz, rotation.w), vector);
}

// The unit quaternion of a rotation vector, whose length is the angle.
fn quaternion_of(turn: vec3f) -> vec4f {
    let angle = length(turn);
    let turned = normalize(vec4f(turn / max(angle, 1e-20) * sin(0.5 * angle), cos(0.5 * angle)));
    return select(vec4f(0.0, 0.0, 0.0, 1.0), turned, angle > 0.0);
}

fn in_own_axes(shape: PackedShape, position: vec3f) -> vec3f {
    return rotate(shape.inverse_rotation, position - shape.center);
}

// The exact distance to a box about the origin, and the direction in which it grows.
fn box_surface(half_size: vec3f, own: vec3f) -> Nearest {
    let beyond = abs(own) - half_size;
    let most = max(beyond.x, max(beyond.y, beyond.z));
    // Outside the box it points away from the nearest point, and inside toward the nearest face.
    let from_outside = max(beyond / max(most, 1e-20), vec3f(0.0));
    let from_inside = select(vec3f(0.0), vec3f(1.0), beyond == vec3f(most));
    let outward = select(from_inside, from_outside, most > 1e-20);
    let normal = normalize(select(outward, -outward, own < vec3f(0.0)));
    return Nearest(length(max(beyond, vec3f(0.0))) + min(most, 0.0), normal, vec3f(0.0));
}

// Whether it is a field, which unlike the other shapes may be concave.
@if(fields)
fn is_field(shape: PackedShape) -> bool {
    return shape.kind >= VOLUME;
}

@if(!fields)
fn is_field(shape: PackedShape) -> bool {
    return false;
}

@if(!fields)
fn field_surface(shape: PackedShape, own: vec3f, ago: f32) -> Nearest {
    return Nearest();
}

@if(!fields)
fn field_distance(shape: PackedShape, own: vec3f) -> f32 {
    return 0.0;
}

// The surface near a position. An animated one is taken as it was `ago` before its latest pose.
fn shape_surface(shape: PackedShape, position: vec3f, ago: f32) -> Nearest {
    let own = in_own_axes(shape, position);
    var nearest = box_surface(shape.half_size, own);
    if is_field(shape) {
        nearest = field_surface(shape, own, ago);
        nearest.velocity = unrotate(shape.inverse_rotation, nearest.velocity);
    } else if shape.kind == PLANE {
        nearest = Nearest(own.z, vec3f(0.0, 0.0, 1.0), vec3f(0.0));
    }
    let normal = unrotate(shape.inverse_rotation, nearest.normal);
    return Nearest(nearest.distance - shape.radius, normal, nearest.velocity);
}

// The distance from a position to the shape's surface, negative inside. It is exact for all but
// fields; for one that is stretched it falls short, so that it stays a safe stride.
fn shape_distance(shape: PackedShape, position: vec3f) -> f32 {
    let own = in_own_axes(shape, position);
    if is_field(shape) {
        return field_distance(shape, own) - shape.radius;
    }
    return box_distance(shape, own);
}

// The distance to the plane, or to the rounded box, which for a field is the box around it.
fn box_distance(shape: PackedShape, own: vec3f) -> f32 {
    let to_box = box_surface(shape.half_size, own).distance - shape.radius;
    return select(to_box, own.z, shape.kind == PLANE);
}

// A lower bound on the distance, which reads no field.
fn shape_clearance(shape: PackedShape, position: vec3f) -> f32 {
    return box_distance(shape, in_own_axes(shape, position));
}

fn is_inside(shape: PackedShape, position: vec3f) -> bool {
    return shape_clearance(shape, position) <= 0.0
        && (!is_field(shape) || shape_distance(shape, position) <= 0.0);
}

// The distance from a straight path, `travel` long, to a point that is `offset` from its end.
fn path_distance(travel: vec3f, offset: vec3f) -> f32 {
    let ago = saturate(-dot(offset, travel) / max(dot(travel, travel), 1e-30));
    return length(offset + ago * travel);
}
