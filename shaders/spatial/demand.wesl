// Work that is only done once something needs it, which only the GPU may know.
//
// The work is recorded several times, each with a ticket that is lower than the last. Whatever
// needs it raises a word to its own ticket, so the work runs with the first ticket that is wanted.
// The last ticket is 0, with which it runs if it has not run yet.

var<storage, read> demand: u32;

fn is_demanded(ticket: u32) -> bool {
    return ticket == demand;
}
