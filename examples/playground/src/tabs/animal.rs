//! The puppy, or the user's own model in its place.

use ferrofx::{Mesh, Model, Pose, Result};
use ferrofx_demo::geometry::Prop;
use ferrofx_demo::puppy::Puppy;

use crate::files::File;

pub enum Animal {
    Puppy(Puppy),
    /// With its clip, and its props at rest.
    Loaded(Model, Option<usize>, Vec<Prop>),
}

impl Animal {
    /// A model that plays its first clip, if it has any.
    pub fn open(file: &File) -> Result<Self> {
        let model = file.model()?;
        let rest = ferrofx_demo::portrait::props(
            model.materials(),
            model.mesh(),
            &model.mesh().posed(model.mesh().rest_pose())?,
        );
        let clip = (!model.clips().is_empty()).then_some(0);
        Ok(Self::Loaded(model, clip, rest))
    }

    pub fn mesh(&self) -> &Mesh {
        match self {
            Self::Puppy(puppy) => &puppy.mesh,
            Self::Loaded(model, ..) => model.mesh(),
        }
    }

    pub fn pose(&self, seconds: f32) -> Result<Pose> {
        match self {
            Self::Puppy(puppy) => Ok(puppy.walk(seconds)),
            Self::Loaded(model, Some(clip), _) => {
                model.pose(*clip, seconds % model.clips()[*clip].duration().max(1e-3))
            }
            Self::Loaded(model, None, _) => Ok(model.mesh().rest_pose().clone()),
        }
    }

    pub fn props(&self, pose: &Pose) -> Result<Vec<Prop>> {
        match self {
            Self::Puppy(puppy) => Ok(vec![puppy.prop(pose)?]),
            Self::Loaded(model, _, rest) => {
                let (posed, mut props) = (model.mesh().posed(pose)?, rest.clone());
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
