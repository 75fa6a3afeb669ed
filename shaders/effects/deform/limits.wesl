// What the guards against folding found, and the gains by which they scale an edit down.
// `src/effects/deform/guard.rs` is the same on the CPU.

struct FoldLimits {
    // From `limit.wesl`.
    squash: f32,
    // From `search.wesl`: a bit for each round in which a vertex folded.
    folds: u32,
}

// The largest share by which the lattice may shorten any direction. Under 1, nothing can fold.
const MAX_SQUASH: f32 = 0.9;
// The share of a point's thickness that the shapers must leave it.
const LEAST_THICKNESS: f32 = 0.1;
// The first round tries the full strength, and each later one halves the range that is left.
const SEARCH_ROUNDS: u32 = 14u;

fn sphere_gain(squash: f32) -> f32 {
    return MAX_SQUASH / max(squash, MAX_SQUASH);
}

// The highest gain of the shapers that passed in the rounds before `end`. Round n is worth 2^-n.
fn gain_before(folds: u32, end: u32) -> f32 {
    let passed = ~folds & ((1u << end) - 1u);
    return min(f32(reverseBits(passed)) / f32(1u << 31u), 1.0);
}

fn shaper_gain(folds: u32) -> f32 {
    return gain_before(folds, SEARCH_ROUNDS);
}
