// Writing a slot's metaball, in the host's units, and where that was in the last frame.

import package::layout::ball::Ball;
import super::color::color_of;
import super::slot::{FREE, Slot};

// What a kernel needs to know of the frame that it shows.
struct Showing {
    slot_count: u32,
    particle_size: f32,
    // How far back toward the last substep, so that balls move between substeps too.
    rewind: f32,
    // How long the latest frame was, and whether the balls are first written for it.
    elapsed: f32,
    starts_frame: u32,
}

var<storage, read_write> balls_out: array<Ball>;
var<storage, read_write> previous_out: array<vec4f>;

// `sizes` are the ball's radius and blend width. A free slot's ball has no size. Returns the slot's
// next `shown_at`.
fn show(showing: Showing, index: u32, slot: Slot, center: vec3f, sizes: vec2f) -> u32 {
    let size = showing.particle_size * f32(slot.is_taken != FREE);
    if slot.shown_at != index + 1u {
        // It is new, or has filled a gap, so its ball's last place is gone.
        previous_out[index] = vec4f(size * (center - showing.elapsed * slot.velocity), 0.0);
    } else if showing.starts_frame != 0u {
        previous_out[index] = vec4f(balls_out[index].center, 0.0);
    }
    balls_out[index] = Ball(size * center, size * sizes.x, color_of(slot.tint), size * sizes.y);
    return index + 1u;
}
