//! Picking bones and materials by name.

use crate::{Error, Result, check};

/// For each name, whether it equals the pattern or matches its `*`, `?` and `[..]`. `kind` says
/// what the names are of.
pub(crate) fn select(kind: &'static str, pattern: &str, names: &[String]) -> Result<Vec<bool>> {
    // To `glob`, two stars mean any number of folders.
    let mut letters: Vec<char> = pattern.chars().collect();
    letters.dedup_by(|a, b| (*a, *b) == ('*', '*'));
    let parsed = glob::Pattern::new(&String::from_iter(letters));
    let matches =
        |name: &String| name == pattern || parsed.as_ref().is_ok_and(|parsed| parsed.matches(name));
    let selected: Vec<bool> = names.iter().map(matches).collect();
    match parsed {
        _ if selected.contains(&true) => Ok(selected),
        Err(_) => Err(check::invalid(
            format_args!("the {kind} pattern"),
            pattern,
            "one whose `[` is closed by a `]`",
        )),
        Ok(_) => Err(Error::NotInModel { kind, name: pattern.into(), available: listed(names) }),
    }
}

/// Each name once, without those that are empty.
pub(crate) fn listed(names: &[String]) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    names.iter().filter(|name| !name.is_empty() && seen.insert(*name)).cloned().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn wildcards_and_literal_names_both_match() {
        let names = ["Wood", "Wood Side", "wood", "Glass[1]", "a/b"].map(String::from);
        for (pattern, expected) in [
            ("Wood", [1, 0, 0, 0, 0]),
            ("Wood**", [1, 1, 0, 0, 0]),
            ("?ood", [1, 0, 1, 0, 0]),
            ("[!W]ood", [0, 0, 1, 0, 0]),
            ("* S*", [0, 1, 0, 0, 0]),
            ("Glass[1]", [0, 0, 0, 1, 0]),
            ("*", [1; 5]),
        ] {
            assert_eq!(
                super::select("material", pattern, &names).unwrap(),
                expected.map(|bit| bit == 1),
                "{pattern}"
            );
        }
        let message = |pattern| super::select("material", pattern, &names).unwrap_err().to_string();
        assert!(message("Stone*").contains("Wood Side") && message("[Wood").contains("closed"));
    }
}
