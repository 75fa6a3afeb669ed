// How a point is moved, and what that does to a vertex.

import package::support::vector::normalize_or_zero;

struct DeformedVertex {
    position: vec3f,
    volume_ratio: f32,
    normal: vec3f,
    tangent: vec4f,
}

struct Change {
    // In model units.
    shift: vec3f,
    gradient: mat3x3f,
}

// The unbent points.
var<storage, read> rest: array<DeformedVertex>;

const IDENTITY = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);

// A change with a share of another added.
fn plus(own: Change, share: f32, other: Change) -> Change {
    return Change(own.shift + share * other.shift, own.gradient + other.gradient * share);
}

// The same motion, continued in a straight line to a point at this offset.
fn continued(change: Change, offset: vec3f) -> Change {
    return Change(change.shift + change.gradient * offset, change.gradient);
}

fn cofactors(matrix: mat3x3f) -> mat3x3f {
    return mat3x3f(
        cross(matrix[1], matrix[2]),
        cross(matrix[2], matrix[0]),
        cross(matrix[0], matrix[1]),
    );
}

// The root of the sum of its entries' squares.
fn norm(matrix: mat3x3f) -> f32 {
    return length(vec3f(length(matrix[0]), length(matrix[1]), length(matrix[2])));
}

// The matrix that takes `x` to `column` times the dot product of `row` and `x`.
fn outer(column: vec3f, row: vec3f) -> mat3x3f {
    return mat3x3f(row.x * column, row.y * column, row.z * column);
}

// The vertex moved, with its normal and tangent turned to match.
fn applied(change: Change, unbent: DeformedVertex) -> DeformedVertex {
    let size = abs(change.shift)
        + abs(change.gradient[0])
        + abs(change.gradient[1])
        + abs(change.gradient[2]);
    // A vertex that does not move keeps its very bits.
    if all(size == vec3f(0.0)) {
        return unbent;
    }
    let jacobian = IDENTITY + change.gradient;
    let for_normals = cofactors(jacobian);
    let normal = normalize_or_zero(for_normals * unbent.normal);
    let tangent = jacobian * unbent.tangent.xyz;
    return DeformedVertex(
        unbent.position + change.shift,
        dot(jacobian[0], for_normals[0]),
        select(normal, unbent.normal, all(normal == vec3f(0.0))),
        vec4f(normalize_or_zero(tangent - dot(tangent, normal) * normal), unbent.tangent.w),
    );
}
