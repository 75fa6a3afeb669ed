// Work that is only done once something needs it, which only the GPU may know.
//
// The work is recorded several times, each with a ticket that is lower than the last. Whatever
// needs it raises a word to its own ticket, so the work runs with the first ticket that is wanted.

// The work with this ticket runs whether it is wanted or not.
const FORCED_TICKET: u32 = 0u;

var<storage, read> demand: u32;

fn is_demanded(ticket: u32) -> bool {
    return ticket == FORCED_TICKET || ticket == demand;
}
