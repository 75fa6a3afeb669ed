// Each thread finds the nearest triangle to one sample, and whether the sample is inside.
//
// A wall thinner than a voxel could pass between the samples. So each also looks one voxel behind
// the surface: if that is outside again, the wall is grown on both sides until it is a voxel thick.

import package::layout::vertex::PosedVertex;
import package::solids::field::MAX_SHIFT;
import super::sample::{BLOCK, INSIDE_BIT, Sample, is_in_grid, number_of, samples};
import super::search::{Hit, corner_shares, corners, is_enclosed, nearest_on_mesh, seen_from};
import super::tree::params;

var<storage, read> triangles: array<u32>;
var<storage, read> posed: array<PosedVertex>;
var<storage, read> last_posed: array<PosedVertex>;
var<storage, read_write> field_out: array<u32>;

// A sample nearer to the surface than this has no clear direction to it.
const TOUCHING: f32 = 1e-3;

fn shift_of_corner(triangle: u32, corner: u32) -> vec3f {
    let vertex = triangles[3u * triangle + corner];
    return (posed[vertex].position - last_posed[vertex].position) * params.per_voxel;
}

// How far a point of the mesh has moved since the last pose.
fn shift_of(point: vec3f, triangle: u32) -> vec3f {
    let shares = max(corner_shares(seen_from(point, corners[triangle])), vec3f(1e-20));
    let shifts = mat3x3f(
        shift_of_corner(triangle, 0u),
        shift_of_corner(triangle, 1u),
        shift_of_corner(triangle, 2u),
    );
    return shifts * (shares / (shares.x + shares.y + shares.z));
}

@compute @workgroup_size(BLOCK, BLOCK, BLOCK)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let place = thread + vec3u(0u, 0u, params.first);
    if !is_in_grid(vec3i(place)) {
        return;
    }
    var own = Hit();
    var is_inside = false;
    var growth = 0.0;
    var point = vec3f(place);
    // The sample, and then the point behind the surface. A loop, so that each is compiled once.
    for (var round = 0u; round < 2u; round++) {
        let hit = nearest_on_mesh(point);
        let gap = length(hit.way);
        let is_within = params.is_hollow == 0u && is_enclosed(point);
        if round == 0u {
            own = hit;
            is_inside = is_within;
            let inward = select(1.0, -1.0, is_within) * hit.way / max(gap, TOUCHING);
            point += hit.way + select(vec3f(0.0), inward, gap > TOUCHING);
        } else if !is_within {
            growth = 0.5 * min(gap, 1.0);
        }
    }
    let number = number_of(place);
    samples[number] = Sample(own.way, bitcast<u32>(growth) | select(0u, INSIDE_BIT, is_inside));
    if params.is_animated != 0u {
        let shift = shift_of(vec3f(place) + own.way, own.triangle) / MAX_SHIFT;
        let word = params.counts.x * params.counts.y * params.counts.z + 2u * number;
        field_out[word] = pack2x16snorm(shift.xy);
        field_out[word + 1u] = pack2x16snorm(vec2f(shift.z, 0.0));
    }
}
