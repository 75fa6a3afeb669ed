// Each team lets one sorted particle trade colour with its neighbours. What one gains the other
// loses, so the liquid's mean colour stays.

import package::gpu::workgroups::WORKGROUP;
import package::support::noise::hash;
import super::color::{COLOR_STEPS, darkness_of, tint_of};
import super::neighbors::search::{own_share, search_around};
import super::neighbors::table::{Place, TableParams, Traits};
import super::neighbors::team::{TEAM_SIZE, add_to_sums, join_team, leads_team, to_fixed, totals};
import super::slot::Slot;

struct MixParams {
    table: TableParams,
    // The share of their difference that two particles in one place trade in a substep.
    rate: f32,
}

var<uniform> params: MixParams;
var<storage, read> places: array<Place>;
var<storage, read> traits: array<Traits>;
var<storage, read_write> slots: array<Slot>;

const MIXING_RADIUS: f32 = 2.0;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let step = params;
    let member = join_team(group, lane);
    let own = traits[member.particle];
    let darkness = darkness_of(own.tint);
    let search = search_around(step.table, member, places[member.particle].position, MIXING_RADIUS);
    var sums = vec4i(0);
    for (var run = 0u; run < search.run_count; run++) {
        let share = own_share(search, run);
        for (var other = share.x; other < share.y; other += TEAM_SIZE) {
            let weight = 1.0 - distance(places[other].position, search.position) / MIXING_RADIUS;
            if weight > 0.0 {
                let difference = (darkness_of(traits[other].tint) - darkness) / COLOR_STEPS;
                sums += to_fixed(weight * vec4f(difference, 1.0));
            }
        }
    }
    add_to_sums(member, 0u, sums);
    workgroupBarrier();
    if leads_team(member) {
        let sum = totals(member, 0u);
        // In a pile it must not go past its neighbours' mean.
        let change = COLOR_STEPS * min(step.rate, 1.0 / sum.w) * sum.xyz;
        // Rounded up or down by chance, or a change of under half a step would never happen.
        let bits = bitcast<vec3u>(search.position);
        let chance = darkness_of(hash(bits.x + hash(bits.y + hash(bits.z + own.tint))));
        slots[own.slot].tint = tint_of(darkness + change + (chance + 0.5) / (COLOR_STEPS + 1.0));
    }
}
