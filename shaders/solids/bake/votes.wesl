// Deciding which samples are inside a mesh that need not be closed.
//
// Along each axis, triangles cut the lines of samples into runs. What ends a run says where it
// lies: between two backs it is inside, and if it leaves the grid both ways it is outside. So a
// house with no floor is solid down to the foot of its walls, and a lone sheet has no inside. Each
// sample has three runs, and goes also by the scores of the samples along them, which settles the
// nooks.
//
// One word for each sample holds it all. From the low bits up: for each of six directions what lies
// before the next sample; the sum of its runs' scores; the sum of the means of that along them; and
// whether it is overruled.

const OPEN: u32 = 0u;
const FRONT: u32 = 1u;
const BACK: u32 = 2u;

const SCORE_SHIFT: u32 = 12u;
const MEANS_SHIFT: u32 = 18u;
const OVERRULED: u32 = 0x80000000u;
// The score of a run that tells nothing. Scores go from 0 for outside to twice this.
const NEUTRAL: u32 = 4u;
// Means are kept in steps of one over this.
const MEAN_STEPS: u32 = 16u;

// What lies between a sample and the next along an axis, downward or upward.
fn link_of(vote: u32, axis: u32, is_upward: bool) -> u32 {
    return (vote >> (4u * axis + 2u * u32(is_upward))) & 3u;
}

fn score_of_run(start: u32, end: u32) -> u32 {
    let ends = vec2u(start, end);
    let backs = dot(vec2u(ends == vec2u(BACK)), vec2u(1u));
    let escapes = dot(vec2u(ends == vec2u(OPEN)), vec2u(1u));
    // One open end says little: so it is in a cup, and also over a missing floor.
    return NEUTRAL + 2u * backs - select(2u * escapes, 1u, escapes == 1u && backs == 0u);
}

fn own_score(vote: u32) -> u32 {
    return (vote & ((1u << MEANS_SHIFT) - 1u)) >> SCORE_SHIFT;
}

fn is_voted_inside(vote: u32) -> bool {
    // Its own three scores, and three means of as many. A draw is outside.
    let total = MEAN_STEPS * own_score(vote) + ((vote & ~OVERRULED) >> MEANS_SHIFT);
    return (total > 4u * MEAN_STEPS * 3u * NEUTRAL) != (vote >= OVERRULED);
}
