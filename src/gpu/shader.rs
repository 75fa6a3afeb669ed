use super::Binding;

/// WGSL files joined by concatenation, after the constants that they share with Rust.
pub(crate) struct Shader {
    /// Unique: it is the key of the pipeline cache.
    pub name: &'static str,
    pub constants: &'static [Constant],
    pub files: &'static [&'static str],
    /// By binding number: group 1 of a kernel, whose group 0 is its parameters; group 0 of a draw.
    pub bindings: &'static [Binding],
}

pub(crate) enum Constant {
    U32(&'static str, u32),
    F32(&'static str, f32),
    All(&'static [Constant]),
}

impl Constant {
    fn source(&self) -> String {
        match self {
            Self::U32(name, value) => format!("const {name}: u32 = {value}u;\n"),
            Self::F32(name, value) => format!("const {name}: f32 = {value:?};\n"),
            Self::All(constants) => constants.iter().map(Self::source).collect(),
        }
    }
}

impl Shader {
    pub fn source(&self) -> String {
        Constant::All(self.constants).source() + &self.files.join("\n")
    }
}
