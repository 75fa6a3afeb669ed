// Adds vorticity confinement to the carried velocity; see `confinement.wesl`. A thread takes one
// site's two faces. A workgroup shares the curl around its tile, and keeps one account.

import super::confinement::{Account, as_terms, sum_accounts};
import super::curl::curl_at;
import super::faces::faces;
import super::grid::{TILE, are_open, grid, index_of, is_site, limit_speed, wrap};
import super::links::links_at;

var<storage, read_write> carried: array<vec4f>;
var<storage, read_write> accounts_out: array<Account>;

// The side of the square of curls: a tile's faces need those from two cells before it to one past.
const CURLS: u32 = TILE + 3u;
// Confinement fades where the curl changes by less than this share of itself over two cells, since
// rounding alone would choose its direction there. Tuned.
const EVEN_CURL_SHARE: f32 = 0.02;

var<workgroup> curls: array<f32, CURLS * CURLS>;

// Returns the push at a place in `curls`: around each eddy's centre, to give back the spin that a
// coarse grid loses (Fedkiw, Stam and Jensen, 2001).
fn swirl_at(place: u32) -> vec2f {
    let slope = vec2f(
        abs(curls[place + 1u]) - abs(curls[place - 1u]),
        abs(curls[place + CURLS]) - abs(curls[place - CURLS]),
    );
    let steepness = length(slope) + EVEN_CURL_SHARE * abs(curls[place]) + 1e-30;
    return curls[place] * vec2f(slope.y, -slope.x) / steepness;
}

// Returns the largest push that leaves a face's velocity between those on either side of it, even
// if they are pushed toward it. Shear then grows sharper, but no peak grows higher.
fn room_at(site: vec2i, axis: u32) -> f32 {
    let along = vec2i(vec2(axis == 0u, axis == 1u));
    let last = grid.size - 1 + along;
    let own = faces[index_of(site)][axis];
    let before = own - faces[index_of(clamp(wrap(site - along.yx), vec2i(0), last))][axis];
    let after = faces[index_of(clamp(wrap(site + along.yx), vec2i(0), last))][axis] - own;
    return select(0.0, 0.5 * min(abs(before), abs(after)), before * after > 0.0);
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    for (var slot = lane; slot < CURLS * CURLS; slot += TILE * TILE) {
        let cell = vec2i(thread.xy - local.xy + vec2u(slot % CURLS, slot / CURLS)) - 2;
        curls[slot] = curl_at(cell);
    }
    workgroupBarrier();
    let site = vec2i(thread.xy);
    var own = Account();
    if is_site(site) {
        let place = local.x + 2u + (local.y + 2u) * CURLS;
        let swirl = swirl_at(place) + vec2f(swirl_at(place - 1u).x, swirl_at(place - CURLS).y);
        let room = vec2f(room_at(site, 0u), room_at(site, 1u));
        let open = vec2f(are_open(links_at(site)));
        let push = open * clamp(0.5 * grid.vorticity * swirl, -room, room);
        let face = carried[index_of(site)];
        carried[index_of(site)] = vec4f(limit_speed(face.xy + push), face.zw);
        // The coming projection is taken to do what the last one did.
        let after = open * (face.xy + push - face.zw - grid.wind);
        let faded = grid.velocity_kept * faces[index_of(site)].xy - grid.wind;
        let change = after - open * (1.0 - grid.wind_share) * faded;
        let by_push = dot(push, 2.0 * after - push);
        let by_change = dot(change, 2.0 * after - change);
        own = Account(open, after, push, change, dot(after, after), by_push, by_change);
    }
    let total = sum_accounts(lane, as_terms(own));
    if lane == 0u {
        let tile = thread.xy / TILE;
        accounts_out[tile.x + tile.y * (u32(grid.size.x) / TILE + 1u)] = total;
    }
}
