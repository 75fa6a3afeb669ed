// Each thread moves one fleck through a frame, or tries to bring it to life. Flecks are only for
// the eye, and do nothing to the liquid.
//
// One on the liquid is foam, and rides its surface. One in the air is spray, and flies until it
// lands. A dead one looks at a few random particles, and is born at one that churns near the air.

import package::effects::liquid::flow::flow_at;
import package::effects::liquid::fullness::{level_at, sloped_level_at};
import package::effects::liquid::grid::{CELL, LiquidGrid, is_in_box, to_cell_speed, to_cells};
import package::effects::liquid::parcel::{Parcel, rewound};
import package::effects::liquid::sight::{height_over_wall, sight_from};
import package::gpu::workgroups::WORKGROUP;
import package::particles::slot::PoolCounts;
import package::support::noise::{hash, unit_float};
import package::support::vector::limited;

struct DriftFoamParams {
    grid: LiquidGrid,
    // In substeps: the frame, and a fleck's mean life.
    elapsed: f32,
    lifetime: f32,
    rewind: f32,
    // How many flecks a particle that churns fully bears in this frame.
    births: f32,
    seed: u32,
    // In the host's units.
    cell_size: f32,
}

// The first two vectors are what the draws read, in the host's units.
struct Fleck {
    center: vec3f,
    // 0 while it is dead.
    radius: f32,
    // In the latest frame.
    travel: vec3f,
    opacity: f32,
    velocity: vec3f,
    // From 1 at its birth down to 0.
    life: f32,
}

var<uniform> params: DriftFoamParams;
var<storage, read> slots: array<Parcel>;
var<storage, read> counts: PoolCounts;
var<storage, read_write> flecks: array<Fleck>;

const TRIES: u32 = 4u;
// The rest are chosen by eye. Births start at the first churn, and are at their most from the
// second; and they happen only at levels under this.
const BEARING_CHURNS: vec2f = vec2f(0.25, 0.8);
const BEARING_LEVEL: f32 = 0.9;
// Foam rides at the first level. Under the second it is spray.
const RIDING_LEVEL: f32 = 0.4;
const FLYING_LEVEL: f32 = 0.2;
// In wave speeds: the most at which foam rises to the surface or spray leaves its particle.
const RISING_SPEED: f32 = 1.0;
const SPRAY_SPEED: f32 = 0.7;
// In cells.
const RADII: vec2f = vec2f(0.1, 0.3);
// A fleck fades in over the first share of its life, and out over the last.
const FADES: vec2f = vec2f(0.03, 0.7);
// In wave speeds: foam creeps outward, or it would all gather in lines where the flow sinks.
const CREEP_SPEED: f32 = 0.12;

fn random_vector(seed: u32) -> vec3f {
    return limited(unpack4x8snorm(hash(seed)).xyz, 1.0);
}

fn in_host_units(place: vec3f) -> vec3f {
    return params.cell_size * (place + params.grid.origin / CELL);
}

fn born(number: u32) -> Fleck {
    let particles_for_each = f32(counts.end) / f32(TRIES * arrayLength(&flecks));
    var seed = hash(number + hash(params.seed));
    for (var attempt = 0u; attempt < select(TRIES, 0u, counts.end == 0u); attempt++) {
        seed = hash(seed);
        let slot = seed % counts.end;
        let churn = smoothstep(BEARING_CHURNS.x, BEARING_CHURNS.y, slots[slot].churn);
        if unit_float(hash(seed + 1u)) >= churn * params.births * particles_for_each {
            continue;
        }
        let place = to_cells(rewound(slots[slot], params.rewind)) + 0.25 * random_vector(seed + 2u);
        if level_at(sight_from(place), place) < BEARING_LEVEL {
            let scatter = SPRAY_SPEED * params.grid.wave_speed * churn * random_vector(seed + 3u);
            let velocity = to_cell_speed(slots[slot].velocity) + scatter;
            // Most are small.
            let size = pow(unit_float(hash(number)), 2.0);
            let radius = params.cell_size * mix(RADII.x, RADII.y, size);
            return Fleck(in_host_units(place), radius, vec3f(0.0), 0.0, velocity, 1.0);
        }
    }
    return Fleck();
}

fn moved(fleck: Fleck, number: u32) -> Fleck {
    let start = fleck.center / params.cell_size - params.grid.origin / CELL;
    let flow = flow_at(sight_from(start), start);
    let carried = start + params.elapsed * flow.velocity;
    let afloat = smoothstep(0.0, FLYING_LEVEL, level_at(sight_from(carried), carried));
    let flying = fleck.velocity + params.elapsed * params.grid.gravity;
    let velocity = mix(flying, flow.velocity, afloat * afloat);
    let creep = CREEP_SPEED * params.grid.wave_speed * random_vector(number);
    var place = start + params.elapsed * (velocity + creep);

    let level = sloped_level_at(sight_from(place), place);
    let to_surface = (RIDING_LEVEL - level.w) * level.xyz / max(dot(level.xyz, level.xyz), 0.1);
    let up = -params.grid.gravity / max(length(params.grid.gravity), 1e-9);
    let way = select(to_surface, up, level.w > BEARING_LEVEL) * f32(level.w > FLYING_LEVEL);
    place += limited(0.5 * way, RISING_SPEED * params.grid.wave_speed * params.elapsed);

    // Lives range from a third of the mean to five thirds of it.
    let span = params.lifetime * (1.0 + 4.0 * unit_float(hash(~number))) / 3.0;
    let life = fleck.life - params.elapsed / span;
    let is_in_wall = height_over_wall(vec3i(start), place) < 0.0;
    if life <= 0.0 || is_in_wall || !is_in_box(place) {
        return Fleck();
    }
    let opacity = saturate((1.0 - life) / FADES.x) * saturate(life / FADES.y);
    let center = in_host_units(place);
    return Fleck(center, fleck.radius, center - fleck.center, opacity, velocity, life);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&flecks) {
        return;
    }
    let fleck = flecks[thread.x];
    if params.elapsed == 0.0 {
        flecks[thread.x].travel = vec3f(0.0);
    } else if fleck.radius == 0.0 {
        flecks[thread.x] = born(thread.x);
    } else {
        flecks[thread.x] = moved(fleck, thread.x);
    }
}
