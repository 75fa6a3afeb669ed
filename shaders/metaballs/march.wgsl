// Finds where a ray first meets the surface: a walk through the grid's cells, with safe steps in
// those that the surface may cross. The includer also declares `grid` and `cells`.

const HIT_LEVEL: f32 = 0.999;
// Once out of safe steps, a ray strides by this share of the balls' mean reach.
const STRIDE_SHARE: f32 = 0.4;
// Of a longer list only this many balls are looked at.
const MAX_LIST: u32 = 4096u;
// A ray that has looked at this many list entries ends as a hit, so no scene can hang the GPU.
// Some software drivers also end all loops after 65,535 iterations.
const MAX_VISITS: u32 = 32768u;

struct Ray {
    origin: vec3f,
    direction: vec3f,
}

// What a ray has left to spend.
struct Budget {
    safe_steps: i32,
    // The length of the next stride: a jittered share for the first, then whole ones.
    stride: f32,
    visits: i32,
}

struct Hit {
    found: bool,
    near: Neighborhood,
    // From the neighbourhood's anchor.
    position: vec3f,
}

fn new_budget(safe_steps: u32, first_stride_share: f32) -> Budget {
    return Budget(i32(safe_steps), first_stride_share * STRIDE_SHARE * grid.mean_reach, i32(MAX_VISITS));
}

// The distance from the anchor to the surface within `length`, or a negative number.
fn march_cell(near: Neighborhood, direction: vec3f, length: f32, budget: ptr<function, Budget>) -> f32 {
    let visits = i32(near.list.y - near.list.x) + 1;
    var along = 0.0;
    var window = length;
    // Where the last stride began, and the level there; x is negative after a safe step.
    var strode_from = vec2f(-1.0);
    loop {
        let trial = min(window, length - along);
        let sums = probe(near, along * direction, direction, trial);
        let here = level(sums.x);
        let bound = level(sums.y);
        if here >= 1.0 {
            let share = (1.0 - strode_from.y) / (here - strode_from.y);
            return select(mix(strode_from.x, along, share), along, strode_from.x < 0.0);
        }
        // A saturated sum bounds nothing, so stay put and try a shorter window.
        let saturated = sums.y == FIXED_FULL;
        var step = trial;
        if bound > 1.0 {
            step = select(trial * (1.0 - here) / (bound - here), 0.0, saturated);
        }
        (*budget).visits -= visits;
        if here > HIT_LEVEL || (*budget).visits < 0 {
            return along + select(0.0, step, bound > 1.0);
        }
        if along + step >= length {
            return -1.0;
        }
        window = select(2.0 * step, trial / 8.0, saturated);
        strode_from.x = -1.0;
        (*budget).safe_steps--;
        if (*budget).safe_steps < 0 && step < (*budget).stride {
            strode_from = vec2f(along, here);
            step = (*budget).stride;
            window = step;
            (*budget).stride = STRIDE_SHARE * grid.mean_reach;
        } else if along + step == along && !saturated {
            // Closer than f32 can tell.
            return along;
        }
        along = min(along + step, length);
    }
    return -1.0;
}

// The ray is in the lens's local space, and its direction has unit length.
fn first_hit(ray: Ray, initial_budget: Budget) -> Hit {
    var hit = Hit();
    var budget = initial_budget;
    let forward = ray.direction >= vec3f(0.0);
    let per_direction = select(vec3f(-1.0), vec3f(1.0), forward) / max(abs(ray.direction), vec3f(1e-12));
    let corner = (grid.origin - params.lens.pivot) - ray.origin;
    let to_low = corner * per_direction;
    let to_high = (corner + vec3f(grid.size) * grid.cell_size) * per_direction;
    let enters = min(to_low, to_high);
    let leaves = max(to_low, to_high);
    let to_grid = max(max(enters.x, enters.y), max(enters.z, 0.0));
    if grid.size.x == 0u || to_grid >= min(leaves.x, min(leaves.y, leaves.z)) {
        return hit;
    }

    // Distances are from where the ray enters the grid.
    let entrance = ray.origin + to_grid * ray.direction;
    let in_cells = (to_grid * ray.direction - corner) / grid.cell_size;
    var cell = vec3u(clamp(in_cells, vec3f(0.0), vec3f(grid.size - 1u)));
    let per_cell = abs(per_direction) * grid.cell_size;
    let to_face = select(in_cells - vec3f(cell), vec3f(cell) + 1.0 - in_cells, forward);
    var crossings = max(to_face, vec3f(1e-6)) * per_cell;
    var entered = 0.0;
    while all(cell < grid.size) {
        // Lanes look for their next candidate cell together, and then march together.
        var span = vec2f(1.0, 0.0);
        while span.x >= span.y && all(cell < grid.size) {
            let left = min(crossings.x, min(crossings.y, crossings.z));
            let list = cells[cell_index(grid.size, cell)];
            if list.x < list.y {
                hit.near = Neighborhood(vec2u(list.x, min(list.y, list.x + MAX_LIST)), entrance + entered * ray.direction);
                span = surface_span(hit.near, ray.direction, left - entered);
                budget.visits -= i32(hit.near.list.y - list.x);
                span = select(span, vec2f(0.0, left - entered), budget.visits < 0);
            }
            let crossed = crossings <= vec3f(left);
            // Stepping below zero wraps, which also ends the walk.
            cell += select(vec3u(0u), select(vec3u(0xffffffffu), vec3u(1u), forward), crossed);
            crossings += select(vec3f(0.0), per_cell, crossed);
            entered = left;
        }
        if span.x < span.y {
            hit.near.anchor += span.x * ray.direction;
            let along = march_cell(hit.near, ray.direction, span.y - span.x, &budget);
            if along >= 0.0 {
                hit.found = true;
                hit.position = along * ray.direction;
                break;
            }
        }
    }
    return hit;
}
