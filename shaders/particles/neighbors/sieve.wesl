// Going through only those particles of a search's runs that do lie within its sphere.
//
// Two in three do not, and threads that run in step all wait for any one that has work. So where a
// pair costs much, each thread first marks its near particles in a batch of runs, a bit for each,
// and then goes from one set bit to the next:
//
//     var sieve = Sieve();
//     while next_batch(search, &sieve) {
//         while sieve.marks != 0u {
//             let index = take_marked(search, &sieve);

import entry::places;
import super::search::{Search, own_share};
import super::team::TEAM_SIZE;

// A batch fills the 32 bits of a word. Runs too long for that take several batches.
const BATCH_RUNS: u32 = 4u;
const MARKS_PER_RUN: u32 = 8u;
const BATCH_SPAN: u32 = MARKS_PER_RUN * TEAM_SIZE;

struct Sieve {
    // The batch's first run, and how far into each of its runs it begins.
    first_run: u32,
    skipped: u32,
    marks: u32,
    // The same of the next batch.
    next_run: u32,
    next_skipped: u32,
}

fn is_near(search: Search, index: u32) -> bool {
    let offset = search.position - places[index].position;
    return dot(offset, offset) < search.radius * search.radius;
}

// Marks this member's near particles in the next batch, or returns false if there is none.
fn next_batch(search: Search, sieve: ptr<function, Sieve>) -> bool {
    let first_run = (*sieve).next_run;
    let skipped = (*sieve).next_skipped;
    if first_run >= search.run_count {
        return false;
    }
    var marks = 0u;
    var goes_on = false;
    for (var run = 0u; run < BATCH_RUNS; run++) {
        let share = own_share(search, first_run + run);
        let start = share.x + skipped;
        let run_end = select(0u, share.y, first_run + run < search.run_count);
        let end = min(run_end, start + BATCH_SPAN);
        goes_on |= end < run_end;
        var bit = 1u << (run * MARKS_PER_RUN);
        // Two at a time, so that their reads overlap.
        for (var index = start; index < end; index += 2u * TEAM_SIZE) {
            let second = index + TEAM_SIZE;
            marks |= select(0u, bit, is_near(search, index));
            marks |= select(0u, bit << 1u, is_near(search, min(second, end - 1u)) && second < end);
            bit <<= 2u;
        }
    }
    let next_run = first_run + select(BATCH_RUNS, 0u, goes_on);
    *sieve = Sieve(first_run, skipped, marks, next_run, select(0u, skipped + BATCH_SPAN, goes_on));
    return true;
}

// Clears the lowest mark, and returns its particle's sorted index.
fn take_marked(search: Search, sieve: ptr<function, Sieve>) -> u32 {
    let mark = firstTrailingBit((*sieve).marks);
    (*sieve).marks &= (*sieve).marks - 1u;
    let share = own_share(search, (*sieve).first_run + mark / MARKS_PER_RUN);
    return share.x + (*sieve).skipped + TEAM_SIZE * (mark % MARKS_PER_RUN);
}
