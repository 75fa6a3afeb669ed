// Each team adds up what the neighbours do to one sorted particle, and how they shape its ball.

import package::gpu::workgroups::WORKGROUP;
import package::particles::neighbors::search::search_around;
import package::particles::neighbors::sieve::{Sieve, next_batch, take_marked};
import package::particles::neighbors::table::{Place, TableParams, Traits};
import package::particles::neighbors::team::{add_to_sums, join_team, leads_team, to_fixed, totals};
import package::particles::slot::{Slot, at_wall_of};
import super::look::{look_of, smoothing_weight};
import super::pairs::{COINCIDENT_SQUARED, CUTOFF, cohesion, repulsion, spike_force, window_at};

struct PairParams {
    table: TableParams,
    spikiness: f32,
    viscosity: f32,
}

var<uniform> params: PairParams;
var<storage, read> places: array<Place>;
var<storage, read> traits: array<Traits>;
var<storage, read_write> slots: array<Slot>;
// For each slot the force, and in w how many particles are in its very place, itself among them.
// With the feature `impulses`, the second half has its share of the torque between moments.
var<storage, read_write> forces: array<vec4f>;

// Where each vector starts among the team's sums.
const FORCE_SUMS: u32 = 0u;
const CROWD_SUMS: u32 = 4u;
const HUDDLE_SUMS: u32 = 8u;
const TWIST_SUMS: u32 = 12u;

@if(impulses)
const MEASURES_TWIST = true;
@if(!impulses)
const MEASURES_TWIST = false;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let step = params;
    let member = join_team(group, lane);
    let place = places[member.particle];
    let own = traits[member.particle];
    let search = search_around(step.table, member, place.position, CUTOFF);
    var force = vec4i(0);
    var crowd = vec4i(0);
    var huddle = vec4i(0);
    var twist = vec4i(0);
    var sieve = Sieve();
    while next_batch(search, &sieve) {
        while sieve.marks != 0u {
            let index = take_marked(search, &sieve);
            let other = places[index];
            let theirs = traits[index];
            let offset = place.position - other.position;
            let squared = dot(offset, offset);
            let pressures = place.pressure + other.pressure;
            let parting = own.velocity - theirs.velocity;
            let radial = repulsion(offset, squared, pressures, parting, step.viscosity)
                - cohesion(window_at(squared));
            let spiking = spike_force(step.spikiness, offset, squared, own.moment, theirs.moment);
            let push = radial * offset + spiking;
            if MEASURES_TWIST {
                twist += to_fixed(vec4f(0.5 * cross(offset, spiking), 0.0));
            }
            force += to_fixed(vec4f(push, f32(squared < COINCIDENT_SQUARED)));
            crowd += to_fixed(window_at(squared) * vec4f(offset, 1.0));
            huddle += to_fixed(smoothing_weight(squared) * vec4f(offset, 1.0));
        }
    }
    add_to_sums(member, FORCE_SUMS, force);
    add_to_sums(member, CROWD_SUMS, crowd);
    add_to_sums(member, HUDDLE_SUMS, huddle);
    if MEASURES_TWIST {
        add_to_sums(member, TWIST_SUMS, twist);
    }
    workgroupBarrier();
    if leads_team(member) {
        forces[own.slot] = totals(member, FORCE_SUMS);
        if MEASURES_TWIST {
            forces[arrayLength(&forces) / 2u + own.slot] = totals(member, TWIST_SUMS);
        }
        let whole_huddle = totals(member, HUDDLE_SUMS);
        let whole_crowd = totals(member, CROWD_SUMS);
        let sharpness = step.spikiness * (1.0 - at_wall_of(slots[own.slot].is_taken).y);
        slots[own.slot].look = look_of(whole_huddle, whole_crowd, own.moment, sharpness);
    }
}
