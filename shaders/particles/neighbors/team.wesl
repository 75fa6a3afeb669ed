// A team of threads for each sorted particle, which share out its neighbours and their sums.
//
// With one thread each, a few thousand particles would leave most of a GPU idle. Sums are taken in
// fixed point, so they do not depend on who took which neighbour, and a run repeats exactly.

import package::gpu::workgroups::WORKGROUP;

// How many particles there are.
var<storage, read> entries_taken: u32;

// Measured: 4 are slower for few particles, and 16 for many.
const TEAM_SIZE: u32 = 8u;
const TEAMS: u32 = WORKGROUP / TEAM_SIZE;
// The most workgroups that every device allows along X. Any more go into further rows.
const GROUPS_PER_ROW: u32 = 65535u;
// How many numbers a team can add up. Odd, so that teams use different banks of memory.
@if(!impulses)
const TEAM_SUMS = 13u;
@if(impulses)
const TEAM_SUMS = 17u;

var<workgroup> team_sums: array<atomic<i32>, TEAMS * TEAM_SUMS>;

// Adding this leaves a float's fraction as a whole number of 2^-13 in its low bits. Those add up
// to the same in any order, and round alike for a force and its opposite.
const ROUNDER: f32 = 1536.0;
// 1 in that fixed point: 2^13.
const PAIR_SUM_ONE: f32 = 8192.0;

fn to_fixed(value: vec4f) -> vec4i {
    return bitcast<vec4i>(value + ROUNDER) - bitcast<i32>(ROUNDER);
}

struct Member {
    // Within the workgroup, and within the team.
    team: u32,
    seat: u32,
    // Its sorted index. A team past the last particle gets the first, and only keeps the barriers.
    particle: u32,
    has_particle: bool,
}

// Seats a thread, and clears its team's sums. A barrier must come before they are added to, such as
// that of `search_around`.
fn join_team(group: vec3u, lane: u32) -> Member {
    let team = lane / TEAM_SIZE;
    let seat = lane % TEAM_SIZE;
    for (var sum = seat; sum < TEAM_SUMS; sum += TEAM_SIZE) {
        atomicStore(&team_sums[team * TEAM_SUMS + sum], 0);
    }
    let particle = (group.y * GROUPS_PER_ROW + group.x) * TEAMS + team;
    let has_particle = particle < entries_taken;
    return Member(team, seat, select(0u, particle, has_particle), has_particle);
}

// Whether this is the one thread that writes its particle's results.
fn leads_team(member: Member) -> bool {
    return member.has_particle && member.seat == 0u;
}

fn add_to_sum(member: Member, sum: u32, share: i32) {
    atomicAdd(&team_sums[member.team * TEAM_SUMS + sum], share);
}

// Adds to four sums, from `first` on.
fn add_to_sums(member: Member, first: u32, shares: vec4i) {
    add_to_sum(member, first, shares.x);
    add_to_sum(member, first + 1u, shares.y);
    add_to_sum(member, first + 2u, shares.z);
    add_to_sum(member, first + 3u, shares.w);
}

// What the whole team has added. A barrier must come between.
fn total(member: Member, sum: u32) -> f32 {
    return f32(atomicLoad(&team_sums[member.team * TEAM_SUMS + sum])) / PAIR_SUM_ONE;
}

fn totals(member: Member, first: u32) -> vec4f {
    return vec4f(
        total(member, first),
        total(member, first + 1u),
        total(member, first + 2u),
        total(member, first + 3u),
    );
}
