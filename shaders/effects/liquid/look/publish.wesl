// Each thread writes one slot's metaball and its facet.
//
// Particles lie at random, so balls at their places would make a surface like gravel. Each ball is
// drawn toward the middle of the liquid around it, the more so the further it sticks out. That
// flattens a pool, and presses a sheet's balls into one plane.

import package::effects::liquid::fullness::{NO_ROOM, level_at, level_seen};
import package::effects::liquid::grid::{CELL, Corners, block_step, corner_weight, to_cells};
import package::effects::liquid::parcel::{Parcel, as_slot, rewound};
import package::effects::liquid::sight::sight_from;
import package::gpu::workgroups::WORKGROUP;
import package::layout::facet::{Facet, pack_facet};
import package::particles::show::show;
import package::support::cube::cube_corner;
import package::support::vector::limited;
@publish import super::params::params;
import super::to_wall::way_to_wall;

var<storage, read_write> slots: array<Parcel>;
var<storage, read_write> facets_out: array<vec4u>;

// The rest are chosen by eye. In cells: how far a ball moves for each unit of the level's relative
// slope, and the most that it does.
const GATHERING: f32 = 0.2;
const MAX_GATHERING: f32 = 0.4;
// In the pool's units: a lone ball's radius, that of one in a sheet of FULL_SIZE_LEVEL or more, and
// their blend width.
const LONE_RADIUS: f32 = 0.3;
const FULL_RADIUS: f32 = 0.52;
const FULL_SIZE_LEVEL: f32 = 0.3;
const BLEND: f32 = 1.5;
const BEND_SHARE: f32 = 0.5;
// Levels above the first of these are mostly noise, and from the second on all count as full.
const NOISY_LEVELS: vec2f = vec2f(0.8, 1.0);

// The blurred level at a place, and what its slopes around there have in common.
struct Vicinity {
    level: f32,
    slope: vec3f,
    tensor: mat3x3f,
}

fn quieted(level: f32) -> f32 {
    let over = clamp(level, NOISY_LEVELS.x, NOISY_LEVELS.y) - NOISY_LEVELS.x;
    return min(level, NOISY_LEVELS.y) - 0.5 * over * over / (NOISY_LEVELS.y - NOISY_LEVELS.x);
}

fn vicinity_of(place: vec3f) -> Vicinity {
    let cell = vec3i(floor(place));
    let sight = sight_from(place);
    let own = level_at(sight, place);
    var levels_around: array<f32, 27>;
    @unroll for (var neighbor = 0u; neighbor < 27u; neighbor++) {
        let level = level_seen(sight, cell + block_step(neighbor));
        levels_around[neighbor] = quieted(select(level, own, level == NO_ROOM));
    }
    var vicinity = Vicinity();
    var bends = mat3x3f();
    // Each corner of the cell has a level and a slope, from the eight cells that meet there.
    @unroll for (var corner = 0u; corner < 8u; corner++) {
        var it = vec4f(0.0);
        @unroll for (var other = 0u; other < 8u; other++) {
            let neighbor = dot(cube_corner(corner) + cube_corner(other), vec3i(1, 3, 9));
            it += levels_around[neighbor] * vec4f(0.5 * vec3f(cube_corner(other)) - 0.25, 0.125);
        }
        let weight = corner_weight(Corners(cell, fract(place)), corner);
        let weighted = weight.w * it;
        vicinity.level += weighted.w;
        vicinity.slope += weighted.xyz;
        vicinity.tensor += mat3x3f(weighted.x * it.xyz, weighted.y * it.xyz, weighted.z * it.xyz);
        bends += mat3x3f(weight.x * it.xyz, weight.y * it.xyz, weight.z * it.xyz);
    }
    // In the middle of a thin sheet the level has no slope, but it bends across the sheet.
    vicinity.tensor += BEND_SHARE * bends * transpose(bends);
    return vicinity;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let showing = params.showing;
    if thread.x >= showing.slot_count {
        return;
    }
    let parcel = slots[thread.x];
    let position = rewound(parcel, showing.rewind);
    let place = clamp(to_cells(position), vec3f(0.0), vec3f(params.grid.size));
    let around = vicinity_of(place);
    let level = max(around.level, 0.02);
    let center = position + CELL * limited(GATHERING * around.slope / level, MAX_GATHERING);
    let sizes = vec2f(mix(LONE_RADIUS, FULL_RADIUS, saturate(level / FULL_SIZE_LEVEL)), BLEND);
    slots[thread.x].shown_at = show(showing, thread.x, as_slot(parcel), center, sizes);
    // Over the level, so that a thin sheet's slopes count as much as a pool's.
    let strength = around.tensor[0].x + around.tensor[1].y + around.tensor[2].z;
    let tensor = around.tensor * (1.0 / max(strength, 0.5 * level * level));
    facets_out[thread.x] = pack_facet(Facet(tensor, way_to_wall(place)));
}
