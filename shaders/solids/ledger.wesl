// Adding up the impulses on solids, each of which has an account.
//
// Sums are 64-bit whole numbers, so they neither overflow nor depend on the order of threads. Most
// of a workgroup touches the same few solids, so it adds those up by itself first.

// 1 in that fixed point: 2^20.
const LEDGER_ONE: f32 = 1048576.0;
// An impulse and its moment, each sum as a low and a high word.
const ACCOUNT_SUMS: u32 = 6u;
// How many accounts a workgroup keeps by itself. With their sums, they fit its threads.
const GROUP_ACCOUNTS: u32 = 32u;

var<storage, read_write> ledger: array<atomic<u32>>;

// One more than the account in each place, or 0 while it is free.
var<workgroup> group_accounts: array<atomic<u32>, GROUP_ACCOUNTS>;
var<workgroup> group_sums: array<atomic<u32>, 2u * ACCOUNT_SUMS * GROUP_ACCOUNTS>;
// For each place, how many threads have asked for it. The first gets it.
var<workgroup> group_claims: array<atomic<u32>, GROUP_ACCOUNTS>;

// Every lane of the workgroup must call this before any `credit`, and `close_ledger` after.
fn open_ledger(lane: u32) {
    if lane < GROUP_ACCOUNTS {
        atomicStore(&group_accounts[lane], 0u);
        atomicStore(&group_claims[lane], 0u);
    }
    if lane < ACCOUNT_SUMS * GROUP_ACCOUNTS {
        atomicStore(&group_sums[2u * lane], 0u);
        atomicStore(&group_sums[2u * lane + 1u], 0u);
    }
    workgroupBarrier();
}

fn as_two_words(value: f32) -> vec2u {
    const WORD = 4294967296.0;
    let size = min(round(abs(value) * LEDGER_ONE), 1e18);
    let high = floor(size / WORD);
    let words = vec2u(u32(size - high * WORD), u32(high));
    let negated = vec2u(0u - words.x, ~words.y + u32(words.x == 0u));
    return select(words, negated, value < 0.0);
}

// The high word to add, with what adding the low word to `before` carried.
fn with_carry(words: vec2u, before: u32) -> u32 {
    return words.y + u32(before + words.x < before);
}

fn add_to_ledger(sum: u32, words: vec2u) {
    let high = with_carry(words, atomicAdd(&ledger[2u * sum], words.x));
    if high != 0u {
        atomicAdd(&ledger[2u * sum + 1u], high);
    }
}

// Adds an impulse, and its moment about the solid's pivot.
fn credit(account: u32, impulse: vec3f, moment: vec3f) {
    if all(impulse == vec3f(0.0)) && all(moment == vec3f(0.0)) {
        return;
    }
    let place = account % GROUP_ACCOUNTS;
    if atomicLoad(&group_accounts[place]) == 0u && atomicAdd(&group_claims[place], 1u) == 0u {
        atomicStore(&group_accounts[place], account + 1u);
    }
    let is_in_group = atomicLoad(&group_accounts[place]) == account + 1u;
    for (var sum = 0u; sum < ACCOUNT_SUMS; sum++) {
        let words = as_two_words(select(impulse, moment, sum >= 3u)[sum % 3u]);
        if is_in_group {
            let low = 2u * (ACCOUNT_SUMS * place + sum);
            let before = atomicAdd(&group_sums[low], words.x);
            atomicAdd(&group_sums[low + 1u], with_carry(words, before));
        } else {
            add_to_ledger(ACCOUNT_SUMS * account + sum, words);
        }
    }
}

fn close_ledger(lane: u32) {
    workgroupBarrier();
    if lane < ACCOUNT_SUMS * GROUP_ACCOUNTS {
        let account = atomicLoad(&group_accounts[lane / ACCOUNT_SUMS]);
        let low = atomicLoad(&group_sums[2u * lane]);
        let words = vec2u(low, atomicLoad(&group_sums[2u * lane + 1u]));
        if account != 0u {
            add_to_ledger(ACCOUNT_SUMS * (account - 1u) + lane % ACCOUNT_SUMS, words);
        }
    }
}
