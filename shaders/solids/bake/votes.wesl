// Deciding which samples are inside a mesh that need not be closed.
//
// Along each axis, triangles cut the lines of samples into runs. What ends a run says where it lies:
// between two backs it is inside, and if it leaves the grid both ways it is outside. So a house with
// no floor is solid down to the foot of its walls, and a lone sheet has no inside. Each sample has
// three runs, and goes by the scores of all the samples along them, which settles the nooks.
//
// One word for each sample holds it all. From the low bits up: for each of six directions what lies
// before the next sample; the sum of its runs' scores; and the sum of the means of that along them.

const OPEN: u32 = 0u;
const FRONT: u32 = 1u;
const BACK: u32 = 2u;

const SCORE_SHIFT: u32 = 12u;
const MEANS_SHIFT: u32 = 18u;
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
    return NEUTRAL + 2u * backs - 2u * escapes;
}

fn own_score(vote: u32) -> u32 {
    return (vote & ((1u << MEANS_SHIFT) - 1u)) >> SCORE_SHIFT;
}

fn is_voted_inside(vote: u32) -> bool {
    // Three means, each of three scores. A draw is outside.
    return (vote >> MEANS_SHIFT) > 3u * MEAN_STEPS * 3u * NEUTRAL;
}
