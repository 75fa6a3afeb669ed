// Each thread writes one cell's equation for the pressure.
//
// The air begins where the surface is, between two cells' centres, and not at the next centre: the
// ghost fluid of Gibou, Fedkiw, Cheng and Kang (2002). Without it, still water has steps in it.

import package::gpu::workgroups::WORKGROUP;
import package::pressure::volume::stencil::{FACE_TO_AIR, OUTLET_ONE, OUTLET_SHIFT, index_in};
import package::support::cube::side_step;
import super::carried::carried_speed;
import super::curvature::curvature_between;
import super::face::Brink;
import super::fullness::{is_liquid, level_of, surface_distance};
import super::grid::{face_on, is_ceiling, is_cell, site_of};
import super::sight::plane_of;
@publish import super::substep::params;
import super::walls::wall::{Gate, NO_OWNER, fifteenths_open, openness, owner_of};

var<storage, read> gates: array<Gate>;
var<storage, read_write> brinks_out: array<Brink>;
var<storage, read_write> stencils_out: array<u32>;
var<storage, read_write> sources_out: array<f32>;
// That of the last substep.
var<storage, read_write> pressure: array<f32>;

// The air is taken to be at least so far from a centre, so that six outlets fit their byte.
const LEAST_DEPTH: f32 = 0.2;
// In cells of depth: a smaller pressure is the solver's error.
const LEAST_PRESSING: f32 = 0.02;

// How much of gravity the liquid under an upward face bore in the last substep: none in free fall.
fn borne_weight(cell: vec3i, side: u32) -> f32 {
    let weight = max(-dot(params.grid.gravity, vec3f(side_step(side))), 0.0);
    let under = cell - side_step(side);
    if fifteenths_open(gates[face_on(cell, side ^ 1u)]) == 0u {
        return weight;
    } else if !is_liquid(under) {
        return 0.0;
    }
    let size = params.grid.size;
    return clamp(pressure[index_in(size, under)] - pressure[index_in(size, cell)], 0.0, weight);
}

// Whether the liquid did not press on a ceiling in the last substep. A ceiling pushes, but does not
// pull, so air is then let in.
fn hangs(cell: vec3i, side: u32, gate: Gate) -> bool {
    let to_ceiling = select(plane_of(cell).w, 0.5, owner_of(gate) == NO_OWNER);
    let central = pressure[index_in(params.grid.size, cell)];
    let at_ceiling = central - borne_weight(cell, side) * to_ceiling;
    return at_ceiling < LEAST_PRESSING * length(params.grid.gravity);
}

// Writes a face toward the air. Returns its outlet, and what it adds to the speed out of the cell.
fn open_to_air(cell: vec3i, side: u32, open: f32) -> vec2f {
    let beyond = cell + side_step(side);
    let inside = surface_distance(level_of(cell));
    let depth = inside / max(inside + surface_distance(level_of(beyond)), 1e-6);
    let outlet = max(round(f32(OUTLET_ONE) * open / max(depth, LEAST_DEPTH)), 1.0);
    let ease = outlet / (f32(OUTLET_ONE) * open);
    // The rounded outlet puts the air a little off. The liquid's weight over that way makes up.
    var outside = borne_weight(cell, side) * (depth - 1.0 / ease);
    if params.tension > 0.0 && is_cell(beyond) {
        outside += params.tension * curvature_between(cell, beyond);
    }
    brinks_out[face_on(cell, side)] = Brink(ease, outside);
    return vec2f(outlet, -ease * outside);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let cell = site_of(thread.x);
    if thread.x >= params.grid.site_count || !is_cell(cell) {
        return;
    }
    let index = index_in(params.grid.size, cell);
    var stencil = 0u;
    var outlet = 0u;
    var lets_go = false;
    // How fast the liquid leaves the ceilings that let it go.
    var parting = 0.0;
    var outflow = 0.0;
    for (var side = 0u; side < select(0u, 6u, is_liquid(cell)); side++) {
        let step = side_step(side);
        let axis = side / 2u;
        let outward = f32(step[axis]);
        let gate = gates[face_on(cell, side)];
        let open = openness(gate);
        var speed = carried_speed(cell + max(step, vec3i(0)), axis) + params.grid.gravity[axis];
        if open == 0.0 {
            if is_ceiling(-vec3f(step)) && hangs(cell, side, gate) {
                lets_go = true;
                parting += max(outward * (gate.speed - speed), 0.0);
            }
        } else if is_liquid(cell + step) {
            stencil |= fifteenths_open(gate) << (4u * side);
        } else {
            let to_air = open_to_air(cell, side, open);
            outlet += u32(to_air.x);
            speed += outward * to_air.y;
        }
        outflow += outward * mix(gate.speed, speed, open);
    }
    if lets_go && stencil != 0u {
        outlet += FACE_TO_AIR;
        outflow -= parting;
    }
    stencil |= outlet << OUTLET_SHIFT;
    stencils_out[index] = stencil;
    sources_out[index] = select(-outflow, 0.0, stencil == 0u);
    // No other thread reads it then: those read only liquid that they are linked to.
    if stencil == 0u {
        pressure[index] = 0.0;
    }
}
