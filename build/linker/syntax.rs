//! Cutting a shader file into its imports and declarations. What is inside those is left to naga.

use std::collections::BTreeSet;

/// From `@if(feature)` or `@if(!feature)`: the feature, and whether it must be on.
pub type Condition<'a> = Option<(&'a str, bool)>;

pub struct Module<'a> {
    pub file: &'a str,
    /// From the package's root, such as `view::lens`.
    pub path: String,
    pub imports: Vec<Import<'a>>,
    pub declarations: Vec<Declaration<'a>>,
}

/// One name of an `import`.
pub struct Import<'a> {
    pub condition: Condition<'a>,
    /// Whether others may import it from this module in turn.
    pub is_published: bool,
    /// `None` for `entry`, which stands for whichever file is being assembled.
    pub from: Option<String>,
    pub name: &'a str,
}

pub struct Declaration<'a> {
    pub condition: Condition<'a>,
    pub name: &'a str,
    /// The comment lines right above it.
    pub comment: &'a str,
    /// Without its condition.
    pub text: &'a str,
    /// The names that it uses and does not declare itself, built-in ones among them.
    pub uses: BTreeSet<&'a str>,
    /// Its text, as words and single marks.
    pub words: Vec<&'a str>,
}

impl<'a> Module<'a> {
    pub fn parse(file: &'a str, source: &'a str) -> Result<Self, String> {
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let path = stem.split('/').skip(1).collect::<Vec<_>>().join("::");
        let mut module = Self { file, path, imports: Vec::new(), declarations: Vec::new() };
        let (offsets, words): (Vec<usize>, Vec<&str>) = tokens(source).unzip();
        let mut first = 0;
        while first < words.len() {
            let line = source[..offsets[first]].matches('\n').count() + 1;
            let fault = |message: &str| format!("{file}:{line}: {message}");
            let comment = comment_before(&source[..offsets[first]]);
            let (condition, rest) = match &words[first..] {
                ["@", "if", "(", feature, ")", rest @ ..] => (Some((*feature, true)), rest),
                ["@", "if", "(", "!", feature, ")", rest @ ..] => (Some((*feature, false)), rest),
                ["@", "if", ..] => return Err(fault("`@if` takes one feature, perhaps after `!`")),
                rest => (None, rest),
            };
            let item = &rest[..item_length(rest).ok_or_else(|| fault("this never ends"))?];
            let start = words.len() - rest.len();
            first = start + item.len();
            match item {
                ["import", path @ .., ";"] | ["@", "publish", "import", path @ .., ";"] => {
                    module.add_imports(path, condition, item[0] == "@").map_err(fault)?;
                }
                ["@", "group" | "binding", ..] => {
                    return Err(fault("leave out `@group` and `@binding`: Rust binds by name"));
                }
                _ => module.declarations.push(Declaration {
                    condition,
                    name: declared_name(item).ok_or_else(|| fault("this declares nothing"))?,
                    comment,
                    text: &source[offsets[start]..=offsets[first - 1]],
                    uses: free_names(item),
                    words: item.to_vec(),
                }),
            }
        }
        Ok(module)
    }

    /// From the words of `a::b::name` or `a::b::{name, other}`.
    fn add_imports(
        &mut self,
        words: &[&'a str],
        condition: Condition<'a>,
        is_published: bool,
    ) -> Result<(), &'static str> {
        const FORMS: &str = "write `import package::PATH::NAME;`, or `super::` or `entry::` first, \
                             and several names as `{NAME, NAME}`";
        let (path, names) =
            words.split_at(words.iter().rposition(|&word| word == ":").ok_or(FORMS)?);
        let path: Vec<&str> = path.iter().copied().filter(|&word| word != ":").collect();
        let folder = self.path.rsplit_once("::").map_or("", |(folder, _)| folder);
        let from = match &path[..] {
            _ if names.contains(&"as") || path.contains(&"{") => return Err(FORMS),
            ["package", rest @ ..] => Some(rest.join("::")),
            ["super", rest @ ..] => Some(format!("{folder}::{}", rest.join("::"))),
            ["entry"] => None,
            _ => return Err(FORMS),
        };
        let import = |&name| Import { condition, is_published, from: from.clone(), name };
        self.imports.extend(names.iter().filter(|word| is_name(word)).map(import));
        Ok(())
    }

    /// All that its `@if`s ask for.
    pub fn features(&self) -> impl Iterator<Item = &'a str> {
        let of_imports = self.imports.iter().map(|import| import.condition);
        let of_declarations = self.declarations.iter().map(|declaration| declaration.condition);
        of_imports.chain(of_declarations).flatten().map(|(feature, _)| feature)
    }

    pub fn is_entry(&self) -> bool {
        self.is_kernel() || self.has_stage("vertex")
    }

    pub fn is_kernel(&self) -> bool {
        self.has_stage("compute")
    }

    fn has_stage(&self, stage: &str) -> bool {
        self.declarations.iter().any(|declaration| declaration.words.starts_with(&["@", stage]))
    }
}

impl<'a> Declaration<'a> {
    /// Whether it is a buffer, texture or sampler that Rust must bind.
    pub fn is_resource(&self) -> bool {
        self.words[0] == "var" && !["private", "workgroup"].contains(&self.words[2])
    }

    pub fn is_uniform(&self) -> bool {
        self.words.starts_with(&["var", "<", "uniform"])
    }

    /// Whether it is a uniform whose name says that branches read it only at a varying index.
    pub fn is_table(&self) -> bool {
        self.is_uniform() && self.name.ends_with("_table")
    }

    /// The name of its type, if it is the uniform that each dispatch is given anew.
    pub fn params_type(&self) -> Option<&'a str> {
        let [.., kind, ";"] = self.words[..] else { return None };
        (self.is_uniform() && kind.ends_with("Params")).then_some(kind)
    }

    /// The name, type and value of `const NAME: u32 = 8u;`, as Rust writes them.
    pub fn as_number(&self) -> Option<[&'a str; 3]> {
        let ["const", name, ":", kind @ ("u32" | "f32"), ..] = self.words[..] else { return None };
        let value = self.text.split_once('=')?.1.trim_matches([' ', 'u', ';']);
        let is_hex = |digits| u32::from_str_radix(digits, 16).is_ok();
        let is_number =
            value.parse::<f64>().is_ok() || value.strip_prefix("0x").is_some_and(is_hex);
        (self.condition.is_none() && is_number).then_some([name, kind, value])
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// Words and single marks with their offsets, but for `//` comments.
pub fn tokens(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let mut rest = source[offset..].trim_start();
        while rest.starts_with("//") {
            rest = rest.split_once('\n')?.1.trim_start();
        }
        let word = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let length = word.unwrap_or(rest.len()).max(rest.chars().next()?.len_utf8());
        offset = source.len() - rest.len() + length;
        Some((offset - length, &rest[..length]))
    })
}

fn comment_before(before: &str) -> &str {
    let lines = before.split_inclusive('\n').rev().take_while(|line| line.starts_with("//"));
    &before[before.len() - lines.map(str::len).sum::<usize>()..]
}

/// A function or struct ends with its braces, and anything else with a semicolon.
pub fn item_length(words: &[&str]) -> Option<usize> {
    let is_import = words.iter().take(3).any(|&word| word == "import");
    let mut depth = 0;
    let is_last = |&word: &&str| {
        depth += i32::from(word == "{") - i32::from(word == "}");
        depth == 0 && (word == ";" || (word == "}" && !is_import))
    };
    words.iter().position(is_last).map(|last| last + 1)
}

fn declared_name<'a>(words: &[&'a str]) -> Option<&'a str> {
    match words {
        ["var", ..] => words.split(|&word| word == ":" || word == "=").next()?.last().copied(),
        ["const" | "struct" | "alias", name, ..] => Some(name),
        ["fn", ..] | ["@", "compute" | "vertex" | "fragment", ..] => {
            words.windows(2).find(|pair| pair[0] == "fn").map(|pair| pair[1])
        }
        _ => None,
    }
}

/// The names that refer to something outside a declaration: not its members, arguments or
/// variables.
fn free_names<'a>(words: &[&'a str]) -> BTreeSet<&'a str> {
    let mut free = BTreeSet::new();
    // Each open block's own names. A variable counts from the end of the statement that declares
    // it.
    let (mut blocks, mut declared) = (vec![Vec::new()], None);
    for (index, &word) in words.iter().enumerate() {
        let mut add_local = |name| blocks.last_mut().into_iter().for_each(|block| block.push(name));
        match (&words[..index], word, words.get(index + 1)) {
            (_, "{", _) => blocks.push(Vec::new()),
            (_, "}", _) => _ = blocks.pop(),
            (_, ";", _) => declared.take().into_iter().for_each(add_local),
            ([.., "." | "@"] | [.., "@", "builtin" | "interpolate", "("], _, _) => {}
            ([.., "let" | "var" | "const"], _, _) if is_name(word) => declared = Some(word),
            ([.., before], _, Some(&":")) if *before != "case" => add_local(word),
            _ if is_name(word) && !blocks.iter().flatten().any(|&local| local == word) => {
                free.insert(word);
            }
            _ => {}
        }
    }
    free
}
