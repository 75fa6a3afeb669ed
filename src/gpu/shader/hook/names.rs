//! The words of a hook's source.

use std::collections::HashSet;

/// What only another stage has, or what would reach outside the hook.
const FORBIDDEN: &[&str] = &[
    "discard",
    "override",
    "enable",
    "requires",
    "diagnostic",
    "dpdx",
    "dpdxCoarse",
    "dpdxFine",
    "dpdy",
    "dpdyCoarse",
    "dpdyFine",
    "fwidth",
    "fwidthCoarse",
    "fwidthFine",
    "storageBarrier",
    "textureBarrier",
    "workgroupBarrier",
];
/// They need derivatives too.
pub(super) const IMPLICIT_SAMPLING: &[&str] =
    &["textureSample", "textureSampleBias", "textureSampleCompare"];
const FORBIDDEN_ATTRIBUTES: &[&str] = &["group", "binding", "compute", "vertex", "fragment"];

pub(super) fn first_forbidden<'a>(source: &'a str, more: &[&str]) -> Option<(usize, &'a str)> {
    let tokens = tokens(source);
    let is_forbidden =
        |index: usize| match (index.checked_sub(1).map(|last| tokens[last].1), tokens[index].1) {
            (Some("@"), word) => FORBIDDEN_ATTRIBUTES.contains(&word),
            (Some("<"), "workgroup") => true,
            (_, word) => FORBIDDEN.contains(&word) || more.contains(&word),
        };
    (0..tokens.len()).find(|&index| is_forbidden(index)).map(|index| tokens[index])
}

/// Where a comment that never ends begins. naga 29 accepts one, and it would swallow our kernel.
pub(super) fn unclosed_comment(source: &str) -> Option<usize> {
    tokens(source).pop().filter(|&(_, token)| token == "/*").map(|(offset, _)| offset)
}

/// The source, with each of its buffers, textures and samplers given the next binding of the group
/// `HOOK_GROUP`. Its lines stay where they were.
pub(super) fn with_bindings(source: &str) -> String {
    let tokens = tokens(source);
    let (mut numbered, mut copied, mut depth, mut bindings) = (String::new(), 0, 0, 0..);
    for (index, &(offset, token)) in tokens.iter().enumerate() {
        depth += i32::from(token == "{") - i32::from(token == "}");
        let is_private = tokens.get(index + 2).is_some_and(|&(_, space)| space == "private");
        if (token, depth, is_private) == ("var", 0, false) {
            let place = format!("@group(HOOK_GROUP) @binding({}) ", bindings.next().unwrap_or(0));
            numbered.extend([&source[copied..offset], &place]);
            copied = offset;
        }
    }
    numbered + &source[copied..]
}

/// Valid source, with a prefix before every name that it declares at the top level.
pub(super) fn prefixed(source: &str, prefix: &str) -> String {
    let tokens = tokens(source);
    let word = |index: usize| tokens.get(index).map_or("", |token| token.1);
    let (mut declared, mut members) = (HashSet::new(), Vec::new());
    let (mut depth, mut in_struct) = (0, false);
    for index in 0..tokens.len() {
        match word(index) {
            "{" => depth += 1,
            "}" => (depth, in_struct) = (depth - 1, false),
            // `var name: …`, or `var<…> name = …`
            "var" if depth == 0 => {
                let end = (index..tokens.len()).find(|&at| matches!(word(at), ":" | "="));
                declared.extend(end.map(|end| word(end - 1)));
            }
            keyword @ ("fn" | "const" | "struct" | "alias") if depth == 0 => {
                declared.insert(word(index + 1));
                in_struct = keyword == "struct";
            }
            "." | "@" => members.push(index + 1),
            ":" if in_struct => members.push(index - 1),
            _ => {}
        }
    }
    let (mut renamed, mut copied) = (String::new(), 0);
    for (index, &(offset, token)) in tokens.iter().enumerate() {
        // Whatever already has the prefix gets it too, so that no two names become one.
        if (declared.contains(&token) || token.starts_with(prefix))
            && members.binary_search(&index).is_err()
        {
            renamed.extend([&source[copied..offset], prefix]);
            copied = offset;
        }
    }
    renamed + &source[copied..]
}

/// Words, numbers and single marks with their offsets. Comments are left out, but for the `/*` of
/// one that is never closed.
pub(super) fn tokens(source: &str) -> Vec<(usize, &str)> {
    let is_word = |letter: char| {
        letter == '_' || letter.is_alphanumeric() || !(letter.is_ascii() || letter.is_whitespace())
    };
    let (mut tokens, mut offset, mut open_comments) = (Vec::new(), 0, Vec::new());
    while let Some(first) = source[offset..].chars().next() {
        let rest = &source[offset..];
        let until = |is_end: &dyn Fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
        let mut length = first.len_utf8();
        if rest.starts_with("/*") {
            open_comments.push(offset);
            length = 2;
        } else if !open_comments.is_empty() {
            if rest.starts_with("*/") {
                open_comments.pop();
                length = 2;
            }
        } else if rest.starts_with("//") {
            length = until(&|letter| letter == '\n');
        } else if !first.is_whitespace() {
            if is_word(first) {
                length = until(&|letter| !is_word(letter));
            }
            tokens.push((offset, &rest[..length]));
        }
        offset += length;
    }
    tokens.extend(open_comments.first().map(|&start| (start, "/*")));
    tokens
}
