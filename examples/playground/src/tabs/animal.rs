//! The puppy, or the user's own model in its place.

use eframe::egui::{ComboBox, Ui};
use ferrofx::{ClipPlayer, Mesh, Model, Pose, Result};
use ferrofx_demo::geometry::Prop;
use ferrofx_demo::puppy::Puppy;

use crate::files::File;

const FADE_SECONDS: f32 = 0.4;

pub enum Animal {
    /// With the seconds that it has walked.
    Puppy(Puppy, f32),
    /// With what plays its clips, if it has any, and its props at rest.
    Loaded(Model, Option<ClipPlayer>, Vec<Prop>),
}

impl Animal {
    pub fn puppy(detail: f32) -> Result<Self> {
        Ok(Self::Puppy(Puppy::new(detail)?, 0.0))
    }

    /// A model that plays its first clip, if it has any.
    pub fn open(file: &File) -> Result<Self> {
        let model = file.model()?;
        let rest = ferrofx_demo::portrait::props(
            model.materials(),
            model.mesh(),
            &model.mesh().posed(model.mesh().rest_pose())?,
        );
        let player = model.clips().first().map(|_| ClipPlayer::new(&model, 0)).transpose()?;
        Ok(Self::Loaded(model, player, rest))
    }

    pub fn mesh(&self) -> &Mesh {
        match self {
            Self::Puppy(puppy, _) => &puppy.mesh,
            Self::Loaded(model, ..) => model.mesh(),
        }
    }

    pub fn is_animated(&self) -> bool {
        !matches!(self, Self::Loaded(_, None, _))
    }

    /// A list of its clips, which cross-fades to the one that is picked.
    pub fn clip_controls(&mut self, ui: &mut Ui) -> Result<()> {
        let Self::Loaded(model, Some(player), _) = self else { return Ok(()) };
        let name = |clip: usize| model.clips()[clip].name().map_or(clip.to_string(), String::from);
        let mut clip = player.clip();
        ComboBox::from_label("Clip").show_index(ui, &mut clip, model.clips().len(), name);
        player.fade_to(clip, FADE_SECONDS)
    }

    pub fn advance(&mut self, dt: f32) -> Result<()> {
        match self {
            Self::Puppy(_, seconds) => *seconds += dt,
            Self::Loaded(_, player, _) => player.iter_mut().try_for_each(|own| own.advance(dt))?,
        }
        Ok(())
    }

    pub fn pose(&self) -> Pose {
        match self {
            Self::Puppy(puppy, seconds) => puppy.walk(*seconds),
            Self::Loaded(_, Some(player), _) => player.posture().pose(),
            Self::Loaded(model, None, _) => model.mesh().rest_pose().clone(),
        }
    }

    /// Each has all of the mesh's vertices.
    pub fn props(&self) -> Result<Vec<Prop>> {
        match self {
            Self::Puppy(puppy, _) => Ok(vec![puppy.prop(&self.pose())?]),
            Self::Loaded(model, _, rest) => {
                let (posed, mut props) = (model.mesh().posed(&self.pose())?, rest.clone());
                for (vertex, posed) in
                    props.iter_mut().flat_map(|prop| prop.vertices.iter_mut().zip(&posed))
                {
                    (vertex.position, vertex.normal) = (posed.position.into(), posed.normal.into());
                }
                Ok(props)
            }
        }
    }
}
