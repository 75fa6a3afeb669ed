// Lays the walls. From what covers each cell, a thread works out one site's links (see
// `grid.wesl`), its pressure stencil, and the velocities of its closed faces.

import package::pressure::planar::stencil::{OUTLET, SIDES, step_toward};
import package::solids::column::nearest_in_column;
import package::solids::obstacle::{obstacle_velocity, obstacles};
import super::column::column_at;
import super::grid::{
    CLEARANCE_SHIFT, FIRST_OBSTACLE, FLUID, INFLOW, OPEN, OWNER_SHIFT, PARABOLIC_INFLOW, TILE,
    UNCOVERED, are_open, grid, in_grid, in_plane, index_of, is_site, limit_speed, wrap,
};

var<storage, read> owners: array<u32>;
var<storage, read_write> links: array<u32>;
var<storage, read_write> stencils_out: array<u32>;
var<storage, read_write> faces: array<vec4f>;
var<storage, read_write> pressure: array<f32>;

// The cells around a tile that are searched for obstacles, and so the largest clearance. With this
// rim, a row of cells fills a word.
const RIM: u32 = (32u - TILE) / 2u;

// A bit for each solid cell of the tile and its rim.
var<workgroup> solid_rows: array<atomic<u32>, 32>;
// Whether any of those is set. Most tiles are far from every wall.
var<workgroup> has_solids: atomic<u32>;
// The tile's stencils, four to a word.
var<workgroup> stencil_words: array<atomic<u32>, TILE * TILE / 4u>;

// Returns what covers a cell, which is nothing beyond an edge.
fn owner_at(unwrapped: vec2i) -> u32 {
    let cell = wrap(unwrapped);
    let owner = owners[index_of(clamp(cell, vec2i(0), grid.size))] >> OWNER_SHIFT;
    return select(0u, owner, in_grid(cell));
}

// Returns how many cells away the nearest solid one is, along the farther axis, and at most RIM.
fn clearance_around(in_tile: vec2u) -> u32 {
    var nearest = RIM;
    if atomicLoad(&has_solids) == 0u {
        return nearest;
    }
    for (var row = 1u; row < 2u * RIM; row++) {
        let bits = atomicLoad(&solid_rows[in_tile.y + row]);
        let to_east = countTrailingZeros(bits >> (in_tile.x + RIM));
        let to_west = countLeadingZeros(bits << (31u - RIM - in_tile.x));
        let sideways = min(to_east, to_west);
        nearest = min(nearest, max(sideways, max(row, RIM) - min(row, RIM)));
    }
    return nearest;
}

// Returns what kind of face is on the low side of `site` along `axis`: 1 between two fluid cells,
// OUTLET between one and an open edge, and 0 where it is closed.
fn passage(site: vec2i, axis: u32) -> u32 {
    let behind = site + step_toward(2u * axis);
    let inside = vec2(in_grid(wrap(behind)), in_grid(wrap(site)));
    if !any(inside) || owner_at(site) != 0u || owner_at(behind) != 0u {
        return 0u;
    }
    let at_edge = select(0u, OUTLET, grid.edge_kinds[2u * axis + u32(inside.x)] == OPEN);
    return select(at_edge, 1u, all(inside));
}

// Returns the velocity along `axis` of a site's closed face: an obstacle's, an inflow's, or zero.
fn wall_speed(site: vec2i, axis: u32) -> f32 {
    let behind = site + step_toward(2u * axis);
    let inside = vec2(in_grid(wrap(behind)), in_grid(wrap(site)));
    let owner = max(owner_at(site), owner_at(behind));
    let center = vec2f(select(wrap(site), site, !inside.y)) + 0.5;
    let middle = center + 0.5 * vec2f(step_toward(2u * axis));
    if owner >= FIRST_OBSTACLE {
        let obstacle = obstacles[owner - FIRST_OBSTACLE];
        let touched = nearest_in_column(obstacle.shape, column_at(middle, grid.obstacle_height));
        return limit_speed(in_plane(obstacle_velocity(obstacle, touched)))[axis];
    }
    let edge = 2u * axis + u32(inside.x);
    let kind = grid.edge_kinds[edge];
    if owner != 0u || !any(inside) || (kind != INFLOW && kind != PARABOLIC_INFLOW) {
        return 0.0;
    }
    let along = (middle / vec2f(grid.size))[1u - axis];
    let inward = select(1.0, -1.0, inside.x);
    let profile = select(1.0, 4.0 * along * (1.0 - along), kind == PARABOLIC_INFLOW);
    return inward * grid.edge_speeds[edge] * profile;
}

// Writes a site's links and closed faces, and returns its pressure stencil. Also clears the
// pressure of a cell that takes no part in the solve.
fn link(site: vec2i, in_tile: vec2u) -> u32 {
    let index = index_of(site);
    let passages = vec4u(
        passage(site, 0u),
        passage(site + vec2i(1, 0), 0u),
        passage(site, 1u),
        passage(site + vec2i(0, 1), 1u),
    );
    let owner = owner_at(site);
    let is_fluid = in_grid(site) && owner == 0u;
    let was_covered = (links[index] >> OWNER_SHIFT) != 0u;
    let state = select(0u, FLUID | select(0u, UNCOVERED, was_covered), is_fluid);
    let open = dot(min(passages, vec4u(1u)), SIDES);
    let clearance = clearance_around(in_tile);
    links[index] = open | state | (clearance << CLEARANCE_SHIFT) | (owner << OWNER_SHIFT);
    if !all(are_open(open)) {
        let walls = vec4f(wall_speed(site, 0u), wall_speed(site, 1u), 0.0, 0.0);
        faces[index] = select(walls, faces[index], are_open(open).xyxy);
    }
    let inner_faces = dot(passages % OUTLET, SIDES);
    let outlets = dot(passages & vec4u(OUTLET), vec4u(1u));
    let stencil = select(0u, inner_faces + outlets, is_fluid);
    if stencil == 0u {
        pressure[index] = 0.0;
    }
    return stencil;
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    if lane < TILE * TILE / 4u {
        atomicStore(&solid_rows[lane % 32u], 0u);
        atomicStore(&stencil_words[lane], 0u);
        atomicStore(&has_solids, 0u);
    }
    workgroupBarrier();
    let corner = vec2i(thread.xy - local.xy) - i32(RIM);
    for (var bit = lane; bit < 32u * 32u; bit += TILE * TILE) {
        if owner_at(corner + vec2i(vec2u(bit % 32u, bit / 32u))) != 0u {
            atomicOr(&solid_rows[bit / 32u], 1u << (bit % 32u));
            atomicStore(&has_solids, 1u);
        }
    }
    workgroupBarrier();
    let site = vec2i(thread.xy);
    if is_site(site) {
        atomicOr(&stencil_words[lane / 4u], link(site, local.xy) << (lane % 4u * 8u));
    }
    workgroupBarrier();
    if is_site(site) && lane % 4u == 0u {
        stencils_out[index_of(site) / 4] = atomicLoad(&stencil_words[lane / 4u]);
    }
}
