// What a liquid knows of its surface near one of its balls. Balls alone make a lumpy surface, and
// this is how the metaballs find the normals of the smooth one. All zeros say nothing.

struct Facet {
    // The mean outer product of the surface's normal with itself. It has no sign, so the two sides
    // of a sheet agree; in a drop it favours no direction. No element is over 1.
    tensor: mat3x3f,
    // Toward a wall that the ball lies against, and of length 1 if it touches.
    to_wall: vec3f,
}

fn pack_facet(facet: Facet) -> vec4u {
    let it = facet.tensor;
    return vec4u(
        pack2x16snorm(vec2f(it[0].x, it[1].y)),
        pack2x16snorm(vec2f(it[2].z, it[0].y)),
        pack2x16snorm(vec2f(it[1].z, it[2].x)),
        pack4x8snorm(vec4f(facet.to_wall, 0.0)),
    );
}

// Returns the tensor's diagonal, its other three elements, and the way to the wall.
fn facet_parts(words: vec4u) -> mat3x3f {
    let middle = unpack2x16snorm(words.y);
    return mat3x3f(
        vec3f(unpack2x16snorm(words.x), middle.x),
        vec3f(middle.y, unpack2x16snorm(words.z)),
        unpack4x8snorm(words.w).xyz,
    );
}

fn facet_of(parts: mat3x3f) -> Facet {
    let along = parts[0];
    let across = parts[1];
    let tensor = mat3x3f(
        vec3f(along.x, across.xz),
        vec3f(across.x, along.y, across.y),
        vec3f(across.zy, along.z),
    );
    return Facet(tensor, parts[2]);
}
