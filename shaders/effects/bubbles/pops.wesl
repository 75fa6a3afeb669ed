// The list of bubbles that have vanished since the host last asked.

import super::bubble::Bubble;

// The most pops that are listed between two readings. The rest are only counted.
const MAX_POPS: u32 = 256u;

struct Pops {
    count: atomic<u32>,
    // What `tally.wesl` last found: how many bubbles are wiped, how many count toward a clean pet,
    // and how many are both.
    tally: array<atomic<u32>, 3>,
    list: array<Bubble, MAX_POPS>,
}

var<storage, read_write> pops: Pops;

fn report_pop(bubble: Bubble) {
    let place = atomicAdd(&pops.count, 1u);
    if place < MAX_POPS {
        pops.list[place] = bubble;
    }
}
