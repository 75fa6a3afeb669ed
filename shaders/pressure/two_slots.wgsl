// Level 1 has two unknowns in each cell.

alias Slots = vec2f;
alias PackedCoupling = vec2u;

fn unpack_coupling(packed: PackedCoupling) -> mat2x2f {
    return mat2x2f(unpack_pair(packed.x), unpack_pair(packed.y));
}

fn widen(slots: Slots) -> vec4f {
    return vec4f(slots, 0.0, 0.0);
}

fn narrow(slots: vec4f) -> Slots {
    return slots.xy;
}

fn wide_coupling(packed: PackedCoupling) -> mat4x4f {
    let coupling = unpack_coupling(packed);
    return mat4x4f(widen(coupling[0]), widen(coupling[1]), vec4f(0.0), vec4f(0.0));
}
