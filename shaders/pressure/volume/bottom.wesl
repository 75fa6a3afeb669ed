// The cycle's last two levels, in one workgroup, since a dispatch takes longer to start than these
// take to relax. It smooths the finer, solves the last by many sweeps, and corrects and smooths the
// finer again.
//
// A lone workgroup waits for each instruction that it has not run before, so this keeps to loops
// over single cells, whose code is short.

import super::correction::cell_correction;
import super::level::{LAST_SIDE, OVER_RELAXATION, block_counts, is_block, is_cell, level};
import super::restriction::coarse_source;
import super::stencil::{diagonals, index_in, sides_of};

// About the best for a box of that side, and enough sweeps to leave a hundredth of the error.
const BOTTOM_RELAXATION: f32 = 1.5;
const BOTTOM_SWEEPS: u32 = 12u;
const FINER_SIDE: u32 = 2u * LAST_SIDE;
// There is a thread for each cell in a layer of the finer level.
const LAYER: u32 = FINER_SIDE * FINER_SIDE;

var<storage, read> stencils: array<u32>;
var<storage, read> sources: array<f32>;
var<storage, read> coarse_stencils: array<u32>;
var<storage, read_write> pressure_out: array<f32>;

// The finer level's pressure, which takes all the memory that a workgroup has. So the last level
// borrows its first two layers, which the threads hold meanwhile.
var<workgroup> pressures: array<f32, LAYER * FINER_SIDE>;

struct Equation {
    cell: vec3i,
    // That of the cube which its level fills in `pressures`.
    side: u32,
    stencil: u32,
    source: f32,
}

fn slot_of(cell: vec3i, side: u32) -> u32 {
    return dot(vec3u(cell), vec3u(1u, side, side * side));
}

// Returns one of the cells of a colour in a cube, which are numbered in row order.
fn cell_of_color(number: u32, color: u32, side: u32) -> vec3i {
    let row = vec2u(2u * number / side % side, 2u * number / (side * side));
    return vec3i(vec3u(2u * number % side + (row.x + row.y + color) % 2u, row));
}

fn finer_equation(cell: vec3i) -> Equation {
    let index = select(0, index_in(level.size, cell), is_cell(cell));
    return Equation(cell, FINER_SIDE, select(0u, stencils[index], is_cell(cell)), sources[index]);
}

fn last_equation(cell: vec3i) -> Equation {
    var equation = Equation(cell, LAST_SIDE, 0u, 0.0);
    if is_block(cell) {
        equation.stencil = coarse_stencils[index_in(block_counts(), cell)];
        equation.source = coarse_source(cell);
    }
    return equation;
}

// Returns a cell's source, plus what its neighbours' pressures bring to it.
fn inflow_of(equation: Equation) -> f32 {
    let slot = slot_of(equation.cell, equation.side);
    let strides = vec3u(1u, equation.side, equation.side * equation.side);
    // Past the cube's sides lie cells of the same colour, which other threads are changing.
    let low = slot - strides * vec3u(equation.cell > vec3i(0));
    let high = slot + strides * vec3u(vec3u(equation.cell) < vec3u(equation.side - 1u));
    let sides = sides_of(equation.stencil);
    return equation.source
        + dot(sides[0], vec3f(pressures[low.x], pressures[low.y], pressures[low.z]))
        + dot(sides[1], vec3f(pressures[high.x], pressures[high.y], pressures[high.z]));
}

fn relax(equation: Equation, factor: f32) {
    let slot = slot_of(equation.cell, equation.side);
    let solved = inflow_of(equation) / max(diagonals(vec4u(equation.stencil)).x, 1e-3);
    pressures[slot] = select(mix(pressures[slot], solved, factor), 0.0, equation.stencil == 0u);
}

// For `restriction.wesl`.
fn residual_at(cell: vec3i) -> f32 {
    let equation = finer_equation(cell);
    let own = pressures[slot_of(cell, FINER_SIDE)];
    let residual = inflow_of(equation) - diagonals(vec4u(equation.stencil)).x * own;
    return select(residual, 0.0, equation.stencil == 0u);
}

// For `correction.wesl`.
fn coarse_pressure_at(block: vec3i) -> f32 {
    return pressures[slot_of(block, LAST_SIDE)];
}

// Two sweeps. Every thread must call this and the next, since they have barriers.
fn smooth_finer(lane: u32) {
    for (var turn = 0u; turn < 4u; turn++) {
        workgroupBarrier();
        for (var number = lane; 2u * number < LAYER * u32(level.size.z); number += LAYER) {
            relax(finer_equation(cell_of_color(number, turn, FINER_SIDE)), OVER_RELAXATION);
        }
    }
    workgroupBarrier();
}

// Adds the last level's solution to the finer's pressure. `column` is the thread's cell of a layer.
fn correct_finer(lane: u32, column: vec2i) {
    let red = last_equation(cell_of_color(lane, 0u, LAST_SIDE));
    let black = last_equation(cell_of_color(lane, 1u, LAST_SIDE));
    var lent = vec2f(pressures[lane], pressures[lane + LAYER]);
    workgroupBarrier();
    pressures[lane] = 0.0;
    pressures[lane + LAYER] = 0.0;
    for (var sweep = 0u; sweep < BOTTOM_SWEEPS; sweep++) {
        workgroupBarrier();
        relax(red, BOTTOM_RELAXATION);
        workgroupBarrier();
        relax(black, BOTTOM_RELAXATION);
    }
    workgroupBarrier();
    for (var layer = 0; layer < level.size.z; layer++) {
        let correction = cell_correction(vec3i(column, layer));
        lent += select(vec2f(0.0), vec2f(correction), vec2i(layer) == vec2i(0, 1));
        if layer > 1 {
            pressures[lane + LAYER * u32(layer)] += correction;
        }
    }
    workgroupBarrier();
    pressures[lane] = lent.x;
    pressures[lane + LAYER] = lent.y;
}

@compute @workgroup_size(FINER_SIDE, FINER_SIDE)
fn main(@builtin(local_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let column = vec2i(thread.xy);
    for (var layer = 0u; layer < FINER_SIDE; layer++) {
        pressures[lane + LAYER * layer] = 0.0;
    }
    smooth_finer(lane);
    correct_finer(lane, column);
    smooth_finer(lane);
    for (var cell = vec3i(column, 0); is_cell(cell); cell.z++) {
        pressure_out[index_in(level.size, cell)] = pressures[slot_of(cell, FINER_SIDE)];
    }
}
