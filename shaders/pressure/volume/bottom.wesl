// Solves the last level in one workgroup, by red-black sweeps with over-relaxation. A thread holds
// two cells side by side: one red, and one black.

import super::level::{LAST_SIDE, is_cell, level};
import super::stencil::{diagonals, index_in, sides_of};

// About the best for a box of that side, and enough sweeps to leave a hundredth of the error.
const BOTTOM_RELAXATION: f32 = 1.5;
const BOTTOM_SWEEPS: u32 = 12u;
const BOTTOM_CELLS: u32 = LAST_SIDE * LAST_SIDE * LAST_SIDE;
const BOTTOM_STRIDES: vec3u = vec3u(1u, LAST_SIDE, LAST_SIDE * LAST_SIDE);

var<storage, read> stencils: array<u32>;
var<storage, read> sources: array<f32>;
var<storage, read_write> pressure_out: array<f32>;

var<workgroup> pressures: array<f32, BOTTOM_CELLS>;

struct Equation {
    cell: vec3i,
    slot: u32,
    stencil: u32,
    source: f32,
}

fn equation_of(thread: vec3u, color: u32) -> Equation {
    let cell = vec3u(2u * thread.x + (thread.y + thread.z + color) % 2u, thread.yz);
    var equation = Equation(vec3i(cell), dot(cell, BOTTOM_STRIDES), 0u, 0.0);
    if is_cell(equation.cell) {
        equation.stencil = stencils[index_in(level.size, equation.cell)];
        equation.source = sources[index_in(level.size, equation.cell)];
    }
    return equation;
}

fn relax(equation: Equation) {
    // Past the box's sides lie cells of the same colour, which other threads are changing.
    let is_last = equation.cell == vec3i(i32(LAST_SIDE) - 1);
    let low = equation.slot - BOTTOM_STRIDES * vec3u(equation.cell > vec3i(0));
    let high = equation.slot + BOTTOM_STRIDES * vec3u(!is_last);
    let sides = sides_of(equation.stencil);
    let sum = equation.source
        + dot(sides[0], vec3f(pressures[low.x], pressures[low.y], pressures[low.z]))
        + dot(sides[1], vec3f(pressures[high.x], pressures[high.y], pressures[high.z]));
    if equation.stencil != 0u {
        let solved = sum / diagonals(vec4u(equation.stencil)).x;
        pressures[equation.slot] = mix(pressures[equation.slot], solved, BOTTOM_RELAXATION);
    }
}

fn store(equation: Equation) {
    if is_cell(equation.cell) {
        pressure_out[index_in(level.size, equation.cell)] = pressures[equation.slot];
    }
}

@compute @workgroup_size(LAST_SIDE / 2u, LAST_SIDE, LAST_SIDE)
fn main(@builtin(local_invocation_id) thread: vec3u) {
    let red = equation_of(thread, 0u);
    let black = equation_of(thread, 1u);
    pressures[red.slot] = 0.0;
    pressures[black.slot] = 0.0;
    for (var sweep = 0u; sweep < BOTTOM_SWEEPS; sweep++) {
        workgroupBarrier();
        relax(red);
        workgroupBarrier();
        relax(black);
    }
    store(red);
    store(black);
}
