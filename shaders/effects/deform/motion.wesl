// The motion at any point: the cubic B-spline through the lattice's nodes.

import super::lattice::{lattice, node_index};

struct Motion {
    displacement: vec3f,
    gradient: mat3x3f,
}

var<storage, read> nodes: array<vec4f>;

// The weights of the four nodes around a point that is `t` of the way between the middle two, and
// in the second column their slopes.
fn spline(t: f32) -> mat2x4f {
    let a = 1.0 - t;
    let weights = vec4f(
        a * a * a,
        3.0 * t * t * t - 6.0 * t * t + 4.0,
        3.0 * a * a * a - 6.0 * a * a + 4.0,
        t * t * t,
    );
    let slopes = vec4f(-0.5 * a * a, 1.5 * t * t - 2.0 * t, 2.0 * a - 1.5 * a * a, 0.5 * t * t);
    return mat2x4f(weights / 6.0, slopes);
}

// The value along a row of four nodes, and its slope.
fn along_row(first: i32, x: mat2x4f) -> mat2x3f {
    let row = mat4x3f(
        nodes[first].xyz,
        nodes[first + 1].xyz,
        nodes[first + 2].xyz,
        nodes[first + 3].xyz,
    );
    return row * x;
}

// The displacement in cells, and its gradient, from the 4x4x4 nodes around a point of model space.
fn motion_at(position: vec3f) -> Motion {
    let in_cells = (position - lattice.origin) / lattice.cell_size;
    // A vertex that no triangle uses may lie anywhere.
    let place = clamp(in_cells, vec3f(1.0), vec3f(lattice.size - 2));
    let cell = min(vec3i(place), lattice.size - 3);
    let within = place - vec3f(cell);
    let x = spline(within.x);
    let y = spline(within.y);
    let z = spline(within.z);
    var motion = Motion();
    for (var layer = 0; layer < 4; layer++) {
        let first = node_index(cell + vec3i(-1, -1, layer - 1));
        let a = along_row(first, x);
        let b = along_row(first + lattice.size.x, x);
        let c = along_row(first + 2 * lattice.size.x, x);
        let d = along_row(first + 3 * lattice.size.x, x);
        let sheet = mat4x3f(a[0], b[0], c[0], d[0]) * y;
        let weight = z[0][layer];
        motion.displacement += weight * sheet[0];
        let x_slope = mat4x3f(a[1], b[1], c[1], d[1]) * y[0];
        motion.gradient += mat3x3f(weight * x_slope, weight * sheet[1], z[1][layer] * sheet[0]);
    }
    return motion;
}
