//! The command line, and the recipe that it stands for.

use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser, ValueEnum};
use ferrofx::{Budget, Emitter, EmitterKind, Lattice, Mesh, Recipe, Selection};
use ferrofx_demo::cli::Outcome;
use ferrofx_demo::emitters::fitted;

use crate::values::{self, Shaper};

/// How many triangles `--subdivide` allows, for each of the model's own and in addition.
const SUBDIVISION_BUDGET: [usize; 2] = [8, 30_000];

const NOTES: &str = "\
Spheres act first, and the other emitters in the order given. Those take more after a colon each:
  from=X,Y,Z and to=X,Y,Z   the axis; by default it runs up the middle from the pinned base
  at=X,Y,Z                  the same as from=, for a push; by default in the middle
  toward=X,Y,Z              which way it goes; by default +X
  radius=R and reach=R      how far from the axis it acts in full, and where it has faded out
For example: --lean 8 --bend 20:toward=0,0,1 --push 0.3:at=0,3,0:toward=0,-1,0:radius=0.4:reach=1.5

PARTS is a pattern for materials' names, or node:PATTERN, part:X,Y,Z or box:X,Y,Z,X,Y,Z.";

/// Bends a glTF model. Lengths are in the model's world units.
#[derive(Parser)]
#[command(after_help = NOTES)]
pub struct Arguments {
    /// A .glb or .gltf file
    #[arg(value_name = "IN")]
    pub model: PathBuf,
    /// Lists its bounds, nodes, materials and loose parts
    #[arg(long)]
    pub info: bool,
    /// The .glb to write
    #[arg(long, value_name = "OUT.glb")]
    pub out: Option<PathBuf>,
    /// Renders the result [default: deform.png, if nothing else is asked for]
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Takes the picture from further round the model
    #[arg(long, value_name = "DEGREES", default_value_t, allow_hyphen_values = true)]
    #[arg(value_parser = values::number)]
    pub turn: f32,
    /// Bends another file along with it, such as a level of detail or a collider. It gets as many
    /// percent more triangles
    #[arg(long, num_args = 2, value_names = ["IN", "OUT.glb"])]
    pub also: Vec<PathBuf>,

    /// A sphere that reaches twice its radius; positive strength pulls
    #[arg(long, value_name = "X,Y,Z,RADIUS,STRENGTH", allow_hyphen_values = true)]
    #[arg(value_parser = values::sphere)]
    emitter: Vec<Emitter>,
    /// Moves what is near a point one way
    #[arg(long, value_name = "DISTANCE", allow_hyphen_values = true, value_parser = values::shaper)]
    push: Vec<Shaper>,
    /// Tips it over, with its floors level, by up to 80 degrees
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = values::shaper)]
    lean: Vec<Shaper>,
    /// Turns its top
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = values::shaper)]
    twist: Vec<Shaper>,
    /// Narrows its top by a share, up to 0.9; a negative one widens it
    #[arg(long, value_name = "SHARE", allow_hyphen_values = true, value_parser = values::shaper)]
    taper: Vec<Shaper>,
    /// Curves it into an arc of up to 183 degrees
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = values::shaper)]
    bend: Vec<Shaper>,
    /// Those five, in the order in which they were given.
    #[arg(skip)]
    shapers: Vec<(usize, EmitterKind, Shaper)>,

    /// Cuts faces where this edit bends them: the triangles in all, or how many more, as in +15%
    #[arg(long, value_name = "N", value_parser = values::budget)]
    budget: Option<Budget>,
    /// Cuts all long edges, whatever the edit
    #[arg(long)]
    subdivide: bool,
    /// Parts that move with their wall and keep their shape
    #[arg(long, value_name = "PARTS", value_parser = values::selection)]
    rigid: Vec<Selection>,
    /// Parts of the same file that only follow, such as a level of detail or a collider
    #[arg(long, value_name = "PARTS", value_parser = values::selection)]
    follower: Vec<Selection>,
    /// How much materials with matching names move, from 0 to 1; the first match counts
    #[arg(long, value_name = "PATTERN=W", value_parser = values::weight)]
    weight: Vec<(String, f32)>,
    /// The same for any parts
    #[arg(long, value_name = "PARTS=W", value_parser = values::part_weight)]
    part_weight: Vec<(Selection, f32)>,
    /// Reports a pattern that matches nothing, and goes on
    #[arg(long)]
    allow_unmatched: bool,
    /// Keeps the base on the ground
    #[arg(long)]
    pin_base: bool,
    /// Pins the base up to this height
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true)]
    base_height: Option<f32>,
    /// Whether details stay on their walls [default: true, but false in a recipe of format 1]
    #[arg(long, value_name = "BOOL")]
    attach: Option<bool>,
    /// The lattice's shape [default: conforming]
    #[arg(long)]
    lattice: Option<LatticeKind>,
    /// Cells along the longest side [default: 16]
    #[arg(long, value_name = "N")]
    resolution: Option<u32>,

    /// Starts from a saved edit, to which the other options add
    #[arg(long, value_name = "FILE")]
    pub recipe: Option<PathBuf>,
    /// Saves the whole edit
    #[arg(long, value_name = "FILE")]
    pub save_recipe: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LatticeKind {
    Box,
    Conforming,
}

impl Arguments {
    pub fn read() -> Self {
        use EmitterKind::{Bend, Lean, Push, Taper, Twist};
        let matches = Self::command().get_matches();
        let mut own = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let lists = [
            (Push, &own.push),
            (Lean, &own.lean),
            (Twist, &own.twist),
            (Taper, &own.taper),
            (Bend, &own.bend),
        ];
        for (kind, list) in lists {
            let places = matches.indices_of(&kind.to_string()).into_iter().flatten();
            own.shapers
                .extend(places.zip(list).map(|(place, shaper)| (place, kind, shaper.clone())));
        }
        own.shapers.sort_by_key(|&(place, ..)| place);
        own
    }

    /// Where to save a picture, if anywhere.
    pub fn picture(&self) -> Option<PathBuf> {
        let is_idle =
            !self.info && self.out.is_none() && self.save_recipe.is_none() && self.also.is_empty();
        self.png.clone().or(is_idle.then(|| "deform.png".into()))
    }

    pub fn recipe(&self, mesh: &Mesh) -> Outcome<Recipe> {
        let mut recipe = self.recipe.as_ref().map(Recipe::load).transpose()?.unwrap_or_default();
        let (settings, triangles) = (&mut recipe.settings, mesh.triangles().len());
        settings.weights.splice(..0, self.weight.iter().cloned());
        settings.part_weights.splice(..0, self.part_weight.iter().cloned());
        settings.masked |= !(self.weight.is_empty() && self.part_weight.is_empty());
        settings.rigid.extend(self.rigid.iter().cloned());
        settings.followers.extend(self.follower.iter().cloned());
        settings.allow_unmatched |= self.allow_unmatched;
        settings.pin_base |= self.pin_base || self.base_height.is_some();
        settings.base_height = self.base_height.unwrap_or(settings.base_height);
        settings.attach = self.attach.unwrap_or(settings.attach);
        settings.resolution = self.resolution.unwrap_or(settings.resolution);
        settings.lattice = match self.lattice {
            Some(LatticeKind::Box) => Lattice::Box,
            Some(LatticeKind::Conforming) => Lattice::Conforming,
            None => settings.lattice,
        };
        let finest =
            (SUBDIVISION_BUDGET[0] * triangles + SUBDIVISION_BUDGET[1]).min(1 << 23) as u32;
        settings.subdivide = settings.subdivide.or(self.subdivide.then_some(finest));
        recipe.budget = self.budget.or(recipe.budget);
        recipe.emitters.extend(&self.emitter);
        let bounds = mesh.bounds();
        let shaped = |(_, kind, own): &(_, EmitterKind, Shaper)| {
            own.emitter(fitted(*kind, bounds, settings))
        };
        recipe.emitters.extend(self.shapers.iter().map(shaped).collect::<Result<Vec<_>, _>>()?);
        Ok(recipe)
    }
}
