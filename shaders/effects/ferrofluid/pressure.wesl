// Each team finds one sorted particle's pressure from its density.

import package::gpu::workgroups::WORKGROUP;
import package::particles::neighbors::search::{own_share, search_around};
import package::particles::neighbors::table::{Place, TableParams};
import package::particles::neighbors::team::{
    TEAM_SIZE, add_to_sum, join_team, leads_team, to_fixed, total,
};

var<uniform> params: TableParams;
var<storage, read_write> places: array<Place>;

// A neighbour at distance r adds (1 - r / DENSITY_RADIUS)^3 to the density. `repulsion` in
// `pairs.wesl` uses that kernel's slope.
const DENSITY_RADIUS: f32 = 2.0;
// The density on a unit cubic lattice.
const REST_DENSITY: f32 = 2.0707;
// How hard the liquid resists being compressed. Tuned.
const STIFFNESS: f32 = 60.0;
// Beyond this, a substep would be too long for the pressure.
const MAX_COMPRESSION: f32 = 1.0;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let member = join_team(group, lane);
    let search = search_around(params, member, places[member.particle].position, DENSITY_RADIUS);
    var density = 0;
    // A term costs hardly more than a distance, so a sieve would save nothing.
    for (var run = 0u; run < search.run_count; run++) {
        let share = own_share(search, run);
        for (var other = share.x; other < share.y; other += TEAM_SIZE) {
            let offset = places[other].position - search.position;
            let nearness = max(1.0 - (1.0 / DENSITY_RADIUS) * sqrt(dot(offset, offset)), 0.0);
            density += to_fixed(vec4f(nearness * nearness * nearness)).x;
        }
    }
    add_to_sum(member, 0u, density);
    workgroupBarrier();
    if leads_team(member) {
        let with_wall = total(member, 0u) + places[member.particle].pressure;
        let compression = clamp(with_wall / REST_DENSITY - 1.0, 0.0, MAX_COMPRESSION);
        places[member.particle].pressure = STIFFNESS / REST_DENSITY * compression;
    }
}
