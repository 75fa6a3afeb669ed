//! A saved edit.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Budget, DeformRig, DeformSettings, Emitter};
use crate::support::text;
use crate::{Error, Mesh, Result};

const FORMAT: u64 = 2;
/// The fields that format 1 lacks: of a recipe, of its settings, and of an emitter.
const SINCE_FORMAT_2: [&[&str]; 3] = [
    &["budget"],
    &["part_weights", "base_height", "attach", "rigid", "followers", "allow_unmatched"],
    &["kind", "axis", "direction"],
];

/// All that it takes to bend a mesh again. Every later release reads what this one writes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// For [`DeformRig::new`](crate::DeformRig::new).
    pub settings: DeformSettings,
    /// The edit.
    pub emitters: Vec<Emitter>,
    /// For [`DeformRig::cut_for`]. `None` adds no triangle.
    pub budget: Option<Budget>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: u64,
    #[serde(default)]
    settings: DeformSettings,
    #[serde(default)]
    emitters: Vec<Emitter>,
    #[serde(default)]
    budget: Option<Budget>,
}

impl Recipe {
    /// A recipe with no budget.
    pub fn new(settings: DeformSettings, emitters: impl Into<Vec<Emitter>>) -> Self {
        Self { settings, emitters: emitters.into(), budget: None }
    }

    /// Sets [`budget`](Self::budget).
    #[must_use]
    pub fn with_budget(self, budget: impl Into<Budget>) -> Self {
        Self { budget: Some(budget.into()), ..self }
    }

    /// Binds a mesh with the settings, and cuts it for the emitters if there is a budget.
    ///
    /// # Errors
    /// As [`DeformRig::new`] and [`DeformRig::cut_for`].
    pub fn rig(&self, mesh: &Mesh) -> Result<DeformRig> {
        DeformRig::new(mesh, &self.settings)?
            .cut_for(&self.emitters, self.budget.unwrap_or(0.into()))
    }

    /// Reads what [`Self::to_json`] wrote. Settings that are left out take their defaults. A
    /// recipe of format 1 has [`attach`](DeformSettings::attach) off, and so keeps its shape.
    ///
    /// # Errors
    /// [`Error::InvalidRecipe`] for a misspelt field or a newer format, with its line; and if a
    /// value is out of range.
    pub fn from_json(json: &str) -> Result<Self> {
        let json = text::tidy(json);
        let refusal = |error: serde_json::Error| Error::InvalidRecipe(error.to_string());
        // A newer format may have fields that this one lacks, so it is looked at first.
        let tree: serde_json::Value = serde_json::from_str(&json).map_err(refusal)?;
        match tree["format"].as_u64() {
            Some(1) => require_format_1(&tree)?,
            Some(FORMAT) => {}
            Some(newer @ 1..) => {
                return Err(Error::InvalidRecipe(format!(
                    "its format is version {newer}, and this release reads up to {FORMAT}; use a newer ferrofx"
                )));
            }
            _ => {
                return Err(Error::InvalidRecipe(format!(
                    "its `format` must be a whole number, such as {FORMAT}"
                )));
            }
        }
        let Stored { format, mut settings, emitters, budget } =
            serde_json::from_str(&json).map_err(refusal)?;
        settings.attach &= format > 1;
        let recipe = Self { settings, emitters, budget };
        recipe.check().map(|()| recipe)
    }

    /// As indented text.
    ///
    /// # Errors
    /// If a value is out of range, since it could not be read back.
    pub fn to_json(&self) -> Result<String> {
        self.check()?;
        let stored = Stored {
            format: FORMAT,
            settings: self.settings.clone(),
            emitters: self.emitters.clone(),
            budget: self.budget,
        };
        serde_json::to_string_pretty(&stored)
            .map(|json| json + "\n")
            .map_err(|error| Error::InvalidRecipe(error.to_string()))
    }

    /// Reads a file, however an editor has saved it.
    ///
    /// # Errors
    /// As [`Self::from_json`], or [`Error::Read`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_json(&text::read(path.as_ref())?)
    }

    /// Writes a file, whole or not at all.
    ///
    /// # Errors
    /// As [`Self::to_json`], or [`Error::Write`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::support::file::write_whole(path.as_ref(), self.to_json()?.as_bytes())
    }

    fn check(&self) -> Result<()> {
        self.settings.check()?;
        self.budget.map(Budget::check).transpose()?;
        Emitter::check_all(&self.emitters)
    }
}

/// A newer field in an older format would be read in a way that its author did not mean.
fn require_format_1(recipe: &serde_json::Value) -> Result<()> {
    let [of_recipe, of_settings, of_emitter] = SINCE_FORMAT_2;
    let emitters = recipe["emitters"].as_array().into_iter().flatten().map(|own| (own, of_emitter));
    for (object, fields) in
        [(recipe, of_recipe), (&recipe["settings"], of_settings)].into_iter().chain(emitters)
    {
        if let Some(field) = fields.iter().find(|&field| object.get(field).is_some()) {
            return Err(Error::InvalidRecipe(format!(
                "`{field}` needs a `format` of 2, and it is 1"
            )));
        }
    }
    Ok(())
}
