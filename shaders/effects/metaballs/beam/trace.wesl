// A workgroup traces one tile's rays as a beam, exactly. In turns, it
//
// 1. surveys the next legs of the beam, a lane for each, for cells that may hold the surface;
// 2. takes a stretch of such legs, and gathers and sorts the balls that reach it;
// 3. lets each ray that is still going take its safe steps among those balls.
//
// A beam that is wider than the cells, as far from the eye, shares too little. Its tile is handed
// on, and so is one with more balls than the workgroup can hold.

import package::effects::metaballs::screen::work::{BEAM_STAGE, RAY_STAGE, tile_of, tile_work};
import package::effects::metaballs::step::Budget;
import package::effects::metaballs::store_hit::{jittered_share, store_hit, store_miss};
import package::effects::metaballs::surface::{Ray, camera_ray, surface};
import package::gpu::workgroups::PIXEL_TILE;
import super::beam::{LANES, beam, corner_rays, enclose_corner_rays, half_width, leg_start};
import super::gather::{
    MAX_BEAM_BALLS, SET_SLOTS, Stretch, found, found_count, gather_leg, load_of_leg,
    stretch_between,
};
import super::kept::{find_starts, sort_found, take_found, unsorted_count};
import super::rays::{
    Cluster, FIRST_WINDOW_CELLS, SLICES, bound_slice, look_in_cluster, march_cluster, next_cluster,
    open_cluster, open_slices, slice_bounds,
};

// The most that a beam's radius may be, in legs, and its spread, in radians. Tuned.
const MAX_BEAM_RADIUS: f32 = 1.0;
const MAX_BEAM_SPREAD: f32 = 0.1;
// Beyond this many legs from the eye, positions are too coarse to tell legs apart.
const MAX_LEGS_FROM_EYE: f32 = 1e5;
// A stretch takes legs until their lists have this many entries. Tuned.
const STRETCH_LOAD: u32 = 600u;
// No single leg may have more.
const MAX_LEG_LOAD: u32 = 4096u;
// A stretch with fewer balls than this for each leg is a spray. Tuned.
const SPRAY_BALLS_PER_LEG: u32 = 6u;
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
    let most = min(progress.most_legs, progress.surveyed_until - leg);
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
    atomicStore(&unsorted_count, 0u);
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

// Where a ray meets the surface in a stretch, if it does.
struct Arrival {
    found: bool,
    along: f32,
    cluster: Cluster,
}

fn cross_stretch(
    ray: Ray,
    stretch: Stretch,
    count: u32,
    is_spray: bool,
    budget: ptr<function, Budget>,
) -> Arrival {
    var arrival = Arrival();
    let window = select(FIRST_WINDOW_CELLS, 1.0, is_spray) * beam.leg_length;
    while arrival.cluster.end < count && !arrival.found {
        if is_spray {
            arrival.cluster = next_cluster(ray, arrival.cluster.end, count);
        } else {
            arrival.cluster = open_cluster(stretch, count);
        }
        arrival.cluster.span = clamp(arrival.cluster.span, vec2f(0.0), vec2f(stretch.length));
        if arrival.cluster.span.x < arrival.cluster.span.y {
            let march = march_cluster(ray, arrival.cluster, window, budget);
            arrival.found = march.has_hit;
            arrival.along = march.along;
        }
    }
    return arrival;
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(local_invocation_id) within: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let texel = thread.xy;
    let tile = tile_of(texel);
    if lane == 0u {
        next_turn.task = select(FINISH, SURVEY, tile_work[tile].primary_stage >= BEAM_STAGE);
    }
    if workgroupUniformLoad(&next_turn.task) == FINISH {
        return;
    }
    let ray = camera_ray(texel);
    if all(within.xy % (PIXEL_TILE - 1u) == vec2u(0u)) {
        corner_rays[min(within.x, 1u) + 2u * min(within.y, 1u)] = ray;
    }
    for (var slot = lane; slot < SET_SLOTS; slot += LANES) {
        atomicStore(&found[slot], 0u);
    }
    workgroupBarrier();
    if lane == 0u {
        enclose_corner_rays(tile_work[tile].span);
        progress = Progress(0u, 0u, select(0u, LANES, beam.spread.w < MAX_BEAM_SPREAD));
        atomicStore(&rays_going, LANES);
    }
    var is_going = true;
    var budget = Budget(i32(surface.step_budget), jittered_share(texel));
    for (var turns = 0u; ; turns++) {
        workgroupBarrier();
        if lane == 0u {
            next_turn = plan_turn();
        }
        let turn = workgroupUniformLoad(&next_turn);
        if turn.task == FINISH {
            break;
        }
        if turn.task == HAND_ON || turns == MAX_TURNS {
            tile_work[tile].primary_stage = RAY_STAGE;
            return;
        }
        if turn.task == SURVEY {
            survey(turn.first_leg + lane, lane);
            continue;
        }
        let start = leg_start(turn.first_leg);
        let stretch = stretch_between(start, leg_start(turn.first_leg + turn.leg_count));
        let count = keep_balls(turn, stretch, lane);
        let is_spray = count < SPRAY_BALLS_PER_LEG * turn.leg_count;
        if !is_spray {
            bound_slice(stretch, count, lane);
            workgroupBarrier();
        }
        if is_going {
            let offset = (ray.origin - beam.origin) + start * (ray.direction - beam.direction);
            let own = Ray(offset, ray.direction);
            let arrival = cross_stretch(own, stretch, count, is_spray, &budget);
            if arrival.found {
                is_going = false;
                atomicSub(&rays_going, 1u);
                let look = look_in_cluster(own, arrival.along, arrival.cluster);
                if all(texel < surface.size) {
                    store_hit(texel, ray, start + arrival.along, look);
                }
            }
        }
    }
    if is_going && all(texel < surface.size) {
        store_miss(texel);
    }
}
