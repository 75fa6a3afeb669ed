// The safe step, with which a ray nears the surface and cannot cross it.
//
// Distance from a ball is convex along a ray, so each closeness u lies under its tangent. The cube
// norm of those lines is convex too, so over a window ahead the level lies under the chord between
// two sums: of the u^3 here, and of their tangents' at the window's end. The ray advances to where
// that chord reaches 1.

// Safe steps only ever approach the surface, at level 1, so a ray has hit it from this level on.
const HIT_LEVEL: f32 = 0.999;
// Under this level, the cube root makes too much of a sum's rounding.
const LEAST_LEVEL: f32 = 0.15;
// Once out of safe steps, a ray strides by this many cells. Tuned.
const STRIDE_CELLS: f32 = 0.35;
// The next window, in lengths of the last step: after one that crossed its whole window, and after
// one that the surface cut short. A short window has a tight bound. Tuned.
const OPEN_WINDOW_GROWTH: f32 = 2.0;
const CLOSING_WINDOW_GROWTH: f32 = 1.0;
// How many times shorter a window gets when its sum has saturated. Tuned.
const WINDOW_SHRINKAGE: f32 = 8.0;

// What a ray has left to spend.
struct Budget {
    safe_steps: i32,
    // Of the next stride: jittered for the first, and then 1.
    stride_share: f32,
}

// A ray's way along one stretch.
struct March {
    along: f32,
    end: f32,
    // How far ahead the next sums look.
    window: f32,
    cell_size: f32,
    // Where the last stride began, and the level there; x is negative after a safe step.
    strode_from: vec2f,
    has_hit: bool,
}

fn begin_march(span: vec2f, window: f32, cell_size: f32) -> March {
    return March(span.x, span.y, min(window, span.y - span.x), cell_size, vec2f(-1.0), false);
}

// Takes one step, given the level `here` and its `bound` at the window's end. A saturated sum
// bounds nothing. Returns whether the march goes on.
fn take_step(
    march: ptr<function, March>,
    budget: ptr<function, Budget>,
    here: f32,
    bound: f32,
    saturated: bool,
) -> bool {
    let last = *march;
    if here >= 1.0 {
        let share = (1.0 - last.strode_from.y) / (here - last.strode_from.y);
        let crossing = mix(last.strode_from.x, last.along, share);
        (*march).along = select(crossing, last.along, last.strode_from.x < 0.0);
        (*march).has_hit = true;
        return false;
    }
    var step = last.window;
    var window = OPEN_WINDOW_GROWTH * step;
    if bound > 1.0 {
        let at_most = max(here, LEAST_LEVEL);
        step = select(last.window * (1.0 - at_most) / (bound - at_most), 0.0, saturated);
        window = select(CLOSING_WINDOW_GROWTH * step, last.window / WINDOW_SHRINKAGE, saturated);
    }
    if here > HIT_LEVEL {
        (*march).along += select(0.0, step, bound > 1.0);
        (*march).has_hit = true;
        return false;
    }
    if step >= last.end - last.along {
        return false;
    }
    (*march).strode_from.x = -1.0;
    (*budget).safe_steps--;
    let stride = (*budget).stride_share * STRIDE_CELLS * last.cell_size;
    if (*budget).safe_steps < 0 && step < stride {
        (*march).strode_from = vec2f(last.along, here);
        step = stride;
        window = step;
        (*budget).stride_share = 1.0;
    } else if last.along + step == last.along && bound > 1.0 && !saturated {
        // Closer than f32 can tell.
        (*march).has_hit = true;
        return false;
    }
    (*march).along = min(last.along + step, last.end);
    (*march).window = min(window, last.end - (*march).along);
    return true;
}
