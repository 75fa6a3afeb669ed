// What the two kernels of flexible conjugate gradients share. They solve A p = b, where p is the
// pressure, b each cell's inflow, and r = b - A p the residual. Each step goes along d = z - beta
// d, where z is the multigrid cycle's proposal and beta makes d conjugate to the step before; q = A
// d.
//
// Dot products never leave the GPU: `measure` leaves a partial sum for each of its workgroups, and
// every workgroup of `advance` adds them up for itself.

import package::gpu::sum::sum_lanes;
@if(!in_3d) import super::planar::rows::quad_index;
@if(in_3d) import super::volume::operator::quad_index;

// The values of `level.stage`. The warm start scales the last solution to fit the new problem: z is
// the pressure, and r the inflow.
const WARM_START: u32 = 0u;
// A step with no direction before it.
const FIRST: u32 = 1u;
// Every later one.
const CONJUGATE: u32 = 2u;

// The dot products that a step needs, in which q and d are those of the step before.
struct Dots {
    // z.Az, z.q and d.q.
    curvatures: vec4f,
    // r.z and r.d.
    slopes: vec4f,
}

// z, r, d and q, in quads of four cells.
var<storage, read> proposal: array<vec4f>;
var<storage, read_write> residual: array<vec4f>;
var<storage, read_write> direction: array<vec4f>;
var<storage, read_write> applied: array<vec4f>;
// One for each workgroup of `measure`.
var<storage, read_write> partials: array<Dots>;

// Returns a quad of the proposal, which is the only field that these kernels apply A to.
fn load_quad(field: u32, quad: vec2i) -> vec4f {
    return proposal[quad_index(quad)];
}

// Sums over the workgroup. Every thread must call it, since it has barriers.
fn sum_dots(lane: u32, own: Dots) -> Dots {
    return Dots(sum_lanes(lane, own.curvatures), sum_lanes(lane, own.slopes));
}
