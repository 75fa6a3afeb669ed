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
    /// True, unless the kernel is built by [`Context::lean`](super::Context::lean).
    Optional(&'static str),
    All(&'static [Constant]),
}

impl Constant {
    fn source(&self, lean: bool) -> String {
        match self {
            Self::U32(name, value) => format!("const {name}: u32 = {value}u;\n"),
            Self::F32(name, value) => format!("const {name}: f32 = {value:?};\n"),
            Self::Optional(name) => format!("const {name}: bool = {};\n", !lean),
            Self::All(constants) => {
                constants.iter().map(|constant| constant.source(lean)).collect()
            }
        }
    }
}

impl Shader {
    pub fn source(&self) -> String {
        self.source_for(false)
    }

    /// Of its text, which tells roughly how long it takes to compile.
    pub fn length(&self) -> usize {
        self.files.iter().map(|file| file.len()).sum()
    }

    pub fn source_for(&self, lean: bool) -> String {
        Constant::All(self.constants).source(lean) + &self.files.join("\n")
    }
}
