// A workgroup lists the puffs that may cover its tile.
//
// They are marked in a row of bits first, and listed from that. So the list is in the puffs' own
// order, and sums over it come out the same every time.

import package::gpu::workgroups::WORKGROUP;
import super::puff::{MAX_PUFFS, PuffRun, SeenPuff, overlaps};

var<storage, read> seen: array<SeenPuff>;
var<storage, read> runs: array<PuffRun>;

// Any more in one tile are left out.
const MAX_LISTED: u32 = 2560u;
const WORDS_PER_RUN: u32 = WORKGROUP / 32u;

var<workgroup> marks: array<atomic<u32>, MAX_PUFFS / 32u>;
var<workgroup> marked_in_run: array<atomic<u32>, MAX_PUFFS / WORKGROUP>;
var<workgroup> is_run_near: array<u32, MAX_PUFFS / WORKGROUP>;
var<workgroup> listed: array<u32, MAX_LISTED>;

// Every thread calls it. Returns how many there are.
fn list_puffs(tile: vec2u, lane: u32, puff_count: u32) -> u32 {
    let run_count = (puff_count + WORKGROUP - 1u) / WORKGROUP;
    for (var word = lane; word < run_count * WORDS_PER_RUN; word += WORKGROUP) {
        atomicStore(&marks[word], 0u);
    }
    if lane < run_count {
        atomicStore(&marked_in_run[lane], 0u);
        is_run_near[lane] = u32(overlaps(runs[lane].tiles, tile));
    }
    workgroupBarrier();
    for (var index = lane; index < puff_count; index += WORKGROUP) {
        if is_run_near[index / WORKGROUP] == 0u {
            continue;
        }
        if overlaps(seen[index].tiles, tile) {
            atomicOr(&marks[index / 32u], 1u << (index % 32u));
            atomicAdd(&marked_in_run[index / WORKGROUP], 1u);
        }
    }
    workgroupBarrier();

    // Each thread lists one run's, after those of the runs before it.
    var total = 0u;
    var place = 0u;
    for (var run = 0u; run < run_count; run++) {
        place = select(place, total, run == lane);
        total += atomicLoad(&marked_in_run[run]);
    }
    let end = select(0u, (lane + 1u) * WORDS_PER_RUN, lane < run_count && total > 0u);
    for (var word = lane * WORDS_PER_RUN; word < end; word++) {
        var bits = atomicLoad(&marks[word]);
        for (; bits != 0u && place < MAX_LISTED; bits &= bits - 1u) {
            listed[place] = 32u * word + firstTrailingBit(bits);
            place++;
        }
    }
    workgroupBarrier();
    return min(total, MAX_LISTED);
}
