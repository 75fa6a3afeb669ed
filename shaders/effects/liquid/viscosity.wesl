// One round toward the speeds at which viscosity and inertia balance, with a thread for each site.
// The rounds are Jacobi's, sped up by Chebyshev's coefficients, and need no sums over the grid.

import package::gpu::workgroups::WORKGROUP;
import super::face::GridFace;
import super::grid::{TOP_SPEED, is_face, site_of};
import super::stress::{Guess, IN_SOLID, guesses, viscous_force};
@publish import super::substep::params;
import super::walls::wall::{Gate, openness};

var<storage, read> gates: array<Gate>;
var<storage, read_write> faces: array<GridFace>;
// It holds the guesses from before those in `guesses`.
var<storage, read_write> guesses_out: array<Guess>;

// The values of `params.stage`. The first only starts the guesses, and the last sets the faces.
const SEEDING: u32 = 0u;
const REFINING: u32 = 1u;
const FINISHING: u32 = 2u;
// At this viscosity, particles next to a wall are halfway from gliding to sticking.
const STICKING_VISCOSITY: f32 = 0.1;

fn refine(site: vec3i, axis: u32, index: u32) {
    let face = faces[index];
    var guess = guesses[index];
    var speed = mix(face.speed, guess.speed, 1.0 / (1.0 + STICKING_VISCOSITY / params.viscosity));
    if guess.mass > 0.0 && guess.mass != IN_SOLID {
        let force = params.viscosity * viscous_force(site, axis);
        let wanting = (guess.mass * (face.speed - guess.speed) + force.x) / (guess.mass + force.y);
        let last_move = select(guess.speed - guesses_out[index].speed, 0.0, params.inertia == 0.0);
        speed = guess.speed + params.gain * wanting + params.inertia * last_move;
        guess.speed = speed;
    }
    guesses_out[index] = guess;
    if params.stage == FINISHING {
        faces[index].speed = clamp(speed, -TOP_SPEED, TOP_SPEED);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let site = site_of(thread.x);
    for (var axis = 0u; axis < 3u; axis++) {
        let index = 3u * thread.x + axis;
        if thread.x >= params.grid.site_count || !is_face(site, axis) {
            continue;
        } else if params.stage != SEEDING {
            refine(site, axis, index);
        } else if openness(gates[index]) < 0.5 {
            guesses_out[index] = Guess(gates[index].speed, IN_SOLID, 0.0);
        } else {
            guesses_out[index] = Guess(faces[index].speed, faces[index].mass, gates[index].speed);
        }
    }
}
