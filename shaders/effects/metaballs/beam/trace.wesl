// A workgroup traces one tile's rays as a beam, exactly. In turns, it
//
// 1. surveys the next legs of the beam, a lane for each, for cells that may hold the surface;
// 2. takes a stretch of such legs, and gathers and sorts the balls that reach it;
// 3. lets each ray that is still going take its safe steps among those balls.
//
// The first two steps cost about as much for a wider beam, so where balls are large on the screen,
// one workgroup takes a square of four tiles. A beam that is wider than the cells, as far from the
// eye, shares too little. Its tile is handed on, and so is one with more balls than fit.

import package::effects::metaballs::field::cubed;
import package::effects::metaballs::locate::grid;
import package::effects::metaballs::screen::work::{BEAM_STAGE, RAY_STAGE, tile_of, tile_work};
import package::effects::metaballs::store_hit::store_miss;
import package::effects::metaballs::surface::{camera_ray, pivot, surface};
import package::gpu::workgroups::PIXEL_TILE;
import package::spatial::grid::report::report;
import super::beam::{LANES, beam, corner_rays, enclose_corner_rays, half_width, leg_start};
import super::gather::{
    MAX_BEAM_BALLS, SET_SLOTS, Stretch, found, found_count, gather_leg, load_of_leg,
    stretch_between,
};
import super::kept::{find_starts, sort_found, take_found, taken_count};
import super::rays::{Crossing, trace_stretch};
import super::slices::{SLICES, bound_slice, open_slices, slice_bounds};

// The most that a beam's radius may be, in legs, and its spread, in radians. Tuned.
const MAX_BEAM_RADIUS: f32 = 1.0;
const MAX_BEAM_SPREAD: f32 = 0.1;
// Four tiles share a beam if the longest list, grown by the beam's volume, stays under this. Tuned.
const MAX_WIDE_BEAM_LOAD: f32 = 400.0;
// Beyond this many legs from the eye, positions are too coarse to tell legs apart.
const MAX_LEGS_FROM_EYE: f32 = 1e5;
// A stretch takes legs until their lists have this many entries. Tuned.
const STRETCH_LOAD: u32 = 600u;
// No single leg may have more.
const MAX_LEG_LOAD: u32 = 4096u;
// A stretch is a spray if it has this many legs or more, and fewer balls than this each. Tuned.
const LEAST_SPRAY_LEGS: u32 = 6u;
const SPRAY_BALLS_PER_LEG: u32 = 4u;
// Bounds the work of one tile.
const MAX_TURNS: u32 = 64u;

// What the workgroup does next.
const SURVEY: u32 = 0u;
const MARCH: u32 = 1u;
const FINISH: u32 = 2u;
const HAND_ON: u32 = 3u;

struct Turn {
    task: u32,
    // Of the survey or the stretch.
    first_leg: u32,
    leg_count: u32,
}

// How far the workgroup has come. Only its first lane uses this.
struct Progress {
    // The first leg that is not done, and the first that is not surveyed.
    next_leg: u32,
    surveyed_until: u32,
    most_legs: u32,
}

// How many tiles the beam is wide; 0 if the workgroup has none to trace.
var<workgroup> beam_tiles: u32;
var<workgroup> next_turn: Turn;
var<workgroup> progress: Progress;
var<workgroup> leg_loads: array<u32, LANES>;
// A bit for each surveyed leg that has a load.
var<workgroup> loaded_legs: array<atomic<u32>, 2>;
var<workgroup> rays_going: atomic<u32>;
var<workgroup> kept_count: u32;

fn is_traceable(leg: u32) -> bool {
    let end = leg_start(leg + 1u);
    return half_width(end).w <= MAX_BEAM_RADIUS * beam.leg_length
        && end < MAX_LEGS_FROM_EYE * beam.leg_length;
}

fn survey(leg: u32, lane: u32) {
    var load = 0u;
    if leg_start(leg) < beam.span.y {
        load = MAX_LEG_LOAD + 1u;
        if is_traceable(leg) {
            load = load_of_leg(leg);
        }
    }
    leg_loads[lane] = load;
    if load > 0u {
        atomicOr(&loaded_legs[lane / 32u], 1u << (lane % 32u));
    }
}

// The first surveyed leg from `leg` on that has a load, or else the first that is not surveyed.
fn next_loaded_leg(leg: u32) -> u32 {
    let first = progress.surveyed_until - LANES;
    for (var place = leg - first; place < LANES; place = (place | 31u) + 1u) {
        let ahead = atomicLoad(&loaded_legs[place / 32u]) >> (place % 32u);
        if ahead != 0u {
            return first + place + firstTrailingBit(ahead);
        }
    }
    return progress.surveyed_until;
}

fn plan_turn() -> Turn {
    let leg = next_loaded_leg(progress.next_leg);
    if atomicLoad(&rays_going) == 0u || leg_start(leg) >= beam.span.y {
        return Turn(FINISH, 0u, 0u);
    }
    if leg == progress.surveyed_until {
        progress = Progress(leg, leg + LANES, progress.most_legs);
        atomicStore(&loaded_legs[0], 0u);
        atomicStore(&loaded_legs[1], 0u);
        return Turn(SURVEY, leg, LANES);
    }
    var load = leg_loads[leg % LANES];
    if load > MAX_LEG_LOAD || progress.most_legs == 0u {
        return Turn(HAND_ON, 0u, 0u);
    }
    var count = 1u;
    let legs_left = u32(min((beam.span.y - leg_start(leg)) / beam.leg_length, f32(LANES))) + 1u;
    let most = min(min(progress.most_legs, legs_left), progress.surveyed_until - leg);
    for (var tried = 1u; tried < most; tried++) {
        let own = leg_loads[(leg + tried) % LANES];
        load += own;
        if load > STRETCH_LOAD {
            break;
        }
        count = select(count, tried + 1u, own > 0u);
    }
    progress.next_leg = leg + count;
    atomicStore(&found_count, 0u);
    atomicStore(&taken_count, 0u);
    atomicStore(&open_slices, 0u);
    return Turn(MARCH, leg, count);
}

// Keeps the balls that reach a turn's stretch, and returns their count. If there are too many, it
// has the next turn try half as many legs, and returns 0. Every lane must call it.
fn keep_balls(turn: Turn, stretch: Stretch, lane: u32) -> u32 {
    let team = LANES / turn.leg_count;
    let leg = lane / team;
    if leg < turn.leg_count {
        gather_leg(stretch, turn.first_leg + leg, leg == 0u, lane % team, team);
    }
    workgroupBarrier();
    take_found(lane);
    atomicStore(&slice_bounds[lane % SLICES], 0u);
    if lane == 0u {
        kept_count = atomicLoad(&found_count);
        if kept_count > MAX_BEAM_BALLS {
            kept_count = 0u;
            progress.next_leg = turn.first_leg;
            progress.most_legs = turn.leg_count / 2u;
        }
    }
    let count = workgroupUniformLoad(&kept_count);
    find_starts(stretch, count, lane);
    workgroupBarrier();
    sort_found(stretch, count, lane);
    workgroupBarrier();
    return count;
}

// One of the corners of a unit square.
fn corner_offset(quarter: u32) -> vec2u {
    return vec2u(quarter % 2u, quarter / 2u);
}

// See `beam_tiles`. All four tiles of a square judge alike whether its first takes them all.
fn choose_beam(corner: vec2u) -> u32 {
    let square = corner / (2u * PIXEL_TILE) * (2u * PIXEL_TILE);
    let work = tile_work[tile_of(corner)];
    if work.primary_stage == 0u {
        return 0u;
    }
    // The wide beam's radius in cells, halfway and at the end: half its diagonal.
    let spacings = surface.ray_spacing.x
        + surface.ray_spacing.y * vec2f(0.5 * (work.span.x + work.span.y), work.span.y);
    let radii = sqrt(2.0) * f32(PIXEL_TILE) * spacings * grid.levels[0].per_cell;
    let load = f32(atomicLoad(&report.longest_list)) * cubed(1.0 + radii.x);
    // After the baked stage, only some tiles are due, and those are few.
    if surface.is_baked == 0u && radii.y < MAX_BEAM_RADIUS && load < MAX_WIDE_BEAM_LOAD {
        return select(0u, 2u, all(corner == square));
    }
    return u32(work.primary_stage >= BEAM_STAGE);
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) within: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let corner = group.xy * PIXEL_TILE;
    if lane == 0u {
        beam_tiles = choose_beam(corner);
        atomicStore(&rays_going, 0u);
    }
    let side = workgroupUniformLoad(&beam_tiles);
    if side == 0u {
        return;
    }
    pivot = surface.lens.pivot;
    if lane < 4u {
        let offset = (side * PIXEL_TILE - 1u) * corner_offset(lane);
        corner_rays[lane] = camera_ray(corner + offset);
    }
    // A lane has a ray in each tile. This has a bit for each that has met no surface.
    let first_texel = corner + within.xy;
    var going = 0u;
    for (var quarter = 0u; quarter < side * side; quarter++) {
        let texel = first_texel + PIXEL_TILE * corner_offset(quarter);
        going |= u32(all(texel < surface.size)) << quarter;
    }
    atomicAdd(&rays_going, countOneBits(going));
    for (var slot = lane; slot < SET_SLOTS; slot += LANES) {
        atomicStore(&found[slot], 0u);
    }
    workgroupBarrier();
    if lane == 0u {
        enclose_corner_rays(tile_work[tile_of(corner)].span);
        progress = Progress(0u, 0u, select(0u, LANES, beam.spread.w < MAX_BEAM_SPREAD));
    }
    for (var turns = 0u; ; turns++) {
        if lane == 0u {
            next_turn = plan_turn();
        }
        let turn = workgroupUniformLoad(&next_turn);
        if turn.task == FINISH {
            break;
        }
        if turn.task == HAND_ON || turns == MAX_TURNS {
            let tile = tile_of(corner + PIXEL_TILE * corner_offset(lane % (side * side)));
            tile_work[tile].primary_stage = RAY_STAGE;
            return;
        }
        if turn.task == SURVEY {
            survey(turn.first_leg + lane, lane);
        } else {
            let start = leg_start(turn.first_leg);
            let stretch = stretch_between(start, leg_start(turn.first_leg + turn.leg_count));
            let count = keep_balls(turn, stretch, lane);
            let is_sparse = count < SPRAY_BALLS_PER_LEG * turn.leg_count;
            let is_spray = is_sparse && turn.leg_count >= LEAST_SPRAY_LEGS;
            if !is_spray {
                bound_slice(stretch, count, lane);
                workgroupBarrier();
            }
            let is_open = count > 0u && (is_spray || atomicLoad(&open_slices) != 0u);
            let crossing = Crossing(stretch, start, count, is_spray);
            for (var left = select(0u, going, is_open); left != 0u; left &= left - 1u) {
                let quarter = firstTrailingBit(left);
                if trace_stretch(first_texel + PIXEL_TILE * corner_offset(quarter), crossing) {
                    going ^= 1u << quarter;
                    atomicSub(&rays_going, 1u);
                }
            }
        }
        workgroupBarrier();
    }
    for (; going != 0u; going &= going - 1u) {
        store_miss(first_texel + PIXEL_TILE * corner_offset(firstTrailingBit(going)));
    }
}
