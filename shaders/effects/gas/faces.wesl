// The velocity through each site's faces. A face that is closed has that of its wall.

import super::grid::gas;

var<storage, read_write> faces: array<f32>;

// Beyond the sites, the nearest stands in.
fn first_face(site: vec3i) -> i32 {
    let held = clamp(site, vec3i(0), gas.size);
    return 3 * (held.x + (gas.size.x + 1) * (held.y + (gas.size.y + 1) * held.z));
}

fn faces_at(site: vec3i) -> vec3f {
    let first = first_face(site);
    return vec3f(faces[first], faces[first + 1], faces[first + 2]);
}

fn set_faces(site: vec3i, velocity: vec3f) {
    let first = first_face(site);
    faces[first] = velocity.x;
    faces[first + 1] = velocity.y;
    faces[first + 2] = velocity.z;
}

// Returns the velocity through a cell's three high faces.
fn high_faces(cell: vec3i) -> vec3f {
    return vec3f(
        faces[first_face(cell + vec3i(1, 0, 0))],
        faces[first_face(cell + vec3i(0, 1, 0)) + 1],
        faces[first_face(cell + vec3i(0, 0, 1)) + 2],
    );
}
