// Following the flow, and reading fields on the way, without ever crossing a wall.
// The includer declares `state`, and defines `load(field, index)`.

const STATE: u32 = 0u;

// Where each of a cell's values lives in it.
const U_PLACE: vec2f = vec2f(0.0, 0.5);
const V_PLACE: vec2f = vec2f(0.5, 0.0);
const CENTER: vec2f = vec2f(0.5, 0.5);

// A point that knows its cell, and so its side of any wall.
struct Spot {
    index: i32,
    // From 0 to 1 across the cell.
    offset: vec2f,
}

// Four values, and how to blend them: first x with y and z with w, then those two.
struct Stencil {
    values: vec4f,
    weights: vec2f,
}

// Moves `by` cells, one open face at a time, and slides along any wall that it meets.
fn travel(start: Spot, by: vec2f) -> Spot {
    let forward = by > vec2f(0.0);
    let signs = select(vec2i(-1), vec2i(1), forward);
    let faces = select(vec2u(WEST, SOUTH), vec2u(EAST, NORTH), forward);
    let per_cell = 1.0 / max(abs(by), vec2f(1e-12));
    var spot = Spot(start.index, start.offset + by);
    var left = min(vec2u(select(-floor(spot.offset), ceil(spot.offset) - 1.0, forward)), vec2u(MAX_CELLS_PER_STEP));
    var crossings = select(start.offset, 1.0 - start.offset, forward) * per_cell;
    while any(left != vec2u(0u)) {
        let along_x = left.y == 0u || (left.x != 0u && crossings.x <= crossings.y);
        let axis = vec2u(u32(along_x), u32(!along_x));
        if (links_at(spot.index) & dot(faces, axis)) == 0u {
            left *= axis.yx;
            continue;
        }
        let step = signs * vec2i(axis);
        spot = Spot(spot.index + index_of(step), spot.offset - vec2f(step));
        crossings += per_cell * vec2f(axis);
        left -= axis;
    }
    return Spot(spot.index, saturate(spot.offset));
}

// The neighbours that a spot leans toward. A closed face leads back to the spot's own cell, so a
// wall neither drags the flow along it nor shows what is behind it.
struct Lean {
    faces: vec2u,
    steps: vec2i,
    open_steps: vec2i,
    weights: vec2f,
}

fn lean(spot: Spot) -> Lean {
    let high = spot.offset > CENTER;
    let faces = select(vec2u(WEST, SOUTH), vec2u(EAST, NORTH), high);
    let steps = select(vec2i(-1), vec2i(1), high) * vec2i(1, params.stride);
    let open = (vec2u(links_at(spot.index)) & faces) != vec2u(0u);
    return Lean(faces, steps, select(vec2i(0), steps, open), abs(spot.offset - CENTER));
}

fn u_stencil(field: u32, spot: Spot) -> Stencil {
    let toward = lean(spot);
    let own = spot.index;
    let other = own + toward.open_steps.y;
    let values = vec4f(load(field, own).x, load(field, own + 1).x, load(field, other).x, load(field, other + 1).x);
    return Stencil(values, vec2f(spot.offset.x, toward.weights.y));
}

fn v_stencil(field: u32, spot: Spot) -> Stencil {
    let toward = lean(spot);
    let own = spot.index;
    let other = own + toward.open_steps.x;
    let row = params.stride;
    let values = vec4f(load(field, own).y, load(field, own + row).y, load(field, other).y, load(field, other + row).y);
    return Stencil(values, vec2f(spot.offset.y, toward.weights.x));
}

fn density_stencil(field: u32, spot: Spot) -> Stencil {
    let toward = lean(spot);
    let own = spot.index;
    let beside = own + toward.open_steps;
    let onward = vec2u(links_at(beside.x), links_at(beside.y)) & toward.faces.yx;
    let reaches_corner = any((toward.open_steps != vec2i(0)) & (onward != vec2u(0u)));
    let corner = select(select(beside.x, beside.y, beside.x == own), own + toward.steps.x + toward.steps.y, reaches_corner);
    let values = vec4f(load(field, own).z, load(field, beside.x).z, load(field, beside.y).z, load(field, corner).z);
    return Stencil(values, toward.weights);
}

// As differences, so that equal values come back exactly.
fn interpolate(stencil: Stencil) -> f32 {
    let pairs = stencil.values.xz + stencil.weights.x * (stencil.values.yw - stencil.values.xz);
    return pairs.x + stencil.weights.y * (pairs.y - pairs.x);
}

fn velocity_at(spot: Spot) -> vec2f {
    return vec2f(interpolate(u_stencil(STATE, spot)), interpolate(v_stencil(STATE, spot)));
}

// Where the flow takes a place in a cell in `seconds`, by the midpoint rule.
fn follow(index: i32, place: vec2f, seconds: f32) -> Spot {
    let start = Spot(index, place);
    let cells_per_speed = seconds / params.cell_size;
    let halfway = travel(start, 0.5 * cells_per_speed * velocity_at(start));
    return travel(start, cells_per_speed * velocity_at(halfway));
}

struct Stencils {
    u: Stencil,
    v: Stencil,
    density: Stencil,
}

// Around where each of a cell's values goes in `seconds`, each from its own place.
fn stencils_after(field: u32, index: i32, seconds: f32) -> Stencils {
    return Stencils(
        u_stencil(field, follow(index, U_PLACE, seconds)),
        v_stencil(field, follow(index, V_PLACE, seconds)),
        density_stencil(field, follow(index, CENTER, seconds)),
    );
}

fn interpolate_all(stencils: Stencils) -> vec3f {
    return vec3f(interpolate(stencils.u), interpolate(stencils.v), interpolate(stencils.density));
}
