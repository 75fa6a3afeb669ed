//! Writing out the loops that are marked `@unroll`.
//!
//! wgpu adds a counter to every loop, so that none can run for ever. Drivers then no longer unroll
//! it, and each turn keeps its index arithmetic and waits for its own loads.

use super::syntax::{item_length, tokens};

const FORM: &str = "`@unroll` goes before `for (var i = FIRST; i < END; i++) {`, where both bounds \
                    are numbers or constants that are, and the body has no `break` or `continue`";

/// A declaration's text, with a block for each turn of its marked loops. `constant` gives the
/// value of a name.
pub fn unrolled(text: &str, constant: &impl Fn(&str) -> Option<u32>) -> Result<String, String> {
    let (offsets, words): (Vec<usize>, Vec<&str>) = tokens(text).unzip();
    let Some(mark) = words.windows(2).position(|pair| pair == ["@", "unroll"]) else {
        return Ok(text.to_owned());
    };
    let [
        "for",
        "(",
        "var",
        name,
        "=",
        first,
        ";",
        tested,
        "<",
        end,
        ";",
        raised,
        "+",
        "+",
        ")",
        ref block @ ..,
    ] = words[mark + 2..]
    else {
        return Err(FORM.into());
    };
    let length = item_length(block).ok_or(FORM)?;
    if [tested, raised] != [name; 2]
        || block[..length].iter().any(|it| ["break", "continue"].contains(it))
    {
        return Err(FORM.into());
    }
    let value = |word: &str| word.trim_end_matches('u').parse().ok().or_else(|| constant(word));
    let turns = value(first).ok_or(FORM)?..value(end).ok_or(FORM)?;
    let kind = if first.parse::<u32>().is_ok() { "i32" } else { "u32" };
    let opening = words.len() - block.len();
    let [inside, after] = [offsets[opening] + 1, offsets[opening + length - 1] + 1];
    let body = unrolled(&text[inside..after], constant)?;
    let blocks: Vec<_> =
        turns.map(|turn| format!("{{ let {name}: {kind} = {turn};{body}")).collect();
    Ok([&text[..offsets[mark]], &blocks.join(" "), &unrolled(&text[after..], constant)?].concat())
}
