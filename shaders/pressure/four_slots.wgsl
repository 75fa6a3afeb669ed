// Levels from 2 up have four unknowns in each cell.

alias Slots = vec4f;
alias PackedCoupling = WideCoupling;

fn unpack_column(halves: vec2u) -> vec4f {
    return vec4f(unpack_pair(halves.x), unpack_pair(halves.y));
}

fn unpack_coupling(packed: PackedCoupling) -> mat4x4f {
    return mat4x4f(
        unpack_column(packed.low.xy),
        unpack_column(packed.low.zw),
        unpack_column(packed.high.xy),
        unpack_column(packed.high.zw),
    );
}

fn widen(slots: Slots) -> vec4f {
    return slots;
}

fn narrow(slots: vec4f) -> Slots {
    return slots;
}

fn wide_coupling(packed: PackedCoupling) -> mat4x4f {
    return unpack_coupling(packed);
}
