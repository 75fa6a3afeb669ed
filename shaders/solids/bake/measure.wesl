// Each thread finds the nearest triangle to one sample, and those between it and its neighbours.
//
// A wall thinner than a voxel could pass between the samples. So each also looks one voxel behind
// the surface: if that is outside again, the wall is grown on both sides until it is a voxel thick.

import package::layout::vertex::PosedVertex;
import package::solids::field::MAX_SHIFT;
import package::support::vector::normalize_or_zero;
import super::sample::{
    BLOCK, FROM_WITHIN, GROWTH_BITS, GROWTH_STEP, Sample, is_in_grid, number_of, samples,
    shift_word,
};
import super::search::{Hit, corner_shares, corners, nearest_on_mesh, seen_from};
import super::tree::{SEARCH_RANGE, params};

var<storage, read_write> votes: array<u32>;
var<storage, read> triangles: array<u32>;
var<storage, read> posed: array<PosedVertex>;
var<storage, read> last_posed: array<PosedVertex>;
var<storage, read_write> field_out: array<u32>;

// Growth fades out from this far from the surface, which is a voxel's diagonal, to SEARCH_RANGE.
const FULL_GROWTH_RANGE: f32 = 1.75;
// A point that is this far from any triangle is on the same side as the sample nearest to it.
const CLEAR_OF_SURFACE: f32 = 0.9;

// A `Sample::thinness`, from a point that is a voxel behind the surface and what is nearest to
// that.
fn thinness_at(point: vec3f, hit: Hit, fade: f32) -> u32 {
    let gap = length(hit.way);
    let is_within_wall = hit.is_back && gap < CLEAR_OF_SURFACE;
    let growth = select(0.5 * fade * min(gap, 1.0), 0.0, is_within_wall);
    let clear = point - max(CLEAR_OF_SURFACE - gap, 0.0) * normalize_or_zero(hit.way);
    let witness = vec3u(clamp(round(clear), vec3f(0.0), vec3f(params.counts - 1u)));
    return (number_of(witness) << GROWTH_BITS) | u32(growth / GROWTH_STEP);
}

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
    var thinness = 0u;
    var fade = 1.0;
    var point = vec3f(place);
    // The sample, and then the point behind the surface. A loop, so that the search is compiled
    // once.
    for (var round = 0u; round < 2u && fade > 0.0; round++) {
        let hit = nearest_on_mesh(point, select(0.0, 1.001, round == 0u));
        if round == 0u {
            own = hit;
            // For a sample that may be within a thin wall, behind the surface is its own side.
            let may_be_within = hit.is_back && length(hit.way) < 0.5;
            point += hit.way + select(1.0, -1.0, may_be_within) * normalize_or_zero(hit.way);
            thinness = select(0u, FROM_WITHIN, may_be_within);
            let within = (SEARCH_RANGE - length(hit.way)) / (SEARCH_RANGE - FULL_GROWTH_RANGE);
            fade = select(saturate(within), 0.0, params.is_hollow != 0u);
        } else {
            thinness |= thinness_at(point, hit, fade);
        }
    }
    let number = number_of(place);
    samples[number] = Sample(own.way, thinness);
    votes[number] = own.links;
    if params.is_animated != 0u {
        var shift = vec3f(0.0);
        if length(own.way) <= SEARCH_RANGE {
            shift = shift_of(vec3f(place) + own.way, own.triangle) / MAX_SHIFT;
        }
        let word = shift_word(number);
        field_out[word] = pack2x16snorm(shift.xy);
        field_out[word + 1u] = pack2x16snorm(vec2f(shift.z, 0.0));
    }
}
