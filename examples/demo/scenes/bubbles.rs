//! A puppy trots off in the middle of its bath.

use ferrofx::{BubbleSettings, Bubbles, Frame, Headless, Pose, Result};
use glam::{Vec3, vec3};

use super::{Scene, daylight};
use crate::demo::geometry::Prop;
use crate::demo::host::Shot;
use crate::demo::puppy::Puppy;

const FLOOR: Vec3 = vec3(0.1, 0.3, 0.36);

struct Bath {
    puppy: Puppy,
    pose: Pose,
    bubbles: Bubbles,
}

pub fn create(gpu: &Headless) -> Result<Box<dyn Scene>> {
    let context = gpu.context();
    let puppy = Puppy::new(0.011)?;
    let settings = BubbleSettings::new(900).with_radius([0.011, 0.075]).with_lift(0.7);
    let bubbles = Bubbles::new(context, &puppy.mesh, &settings)?;
    Ok(Box::new(Bath { pose: puppy.walk(0.0), puppy, bubbles }))
}

impl Scene for Bath {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        self.pose = self.puppy.walk(seconds);
        self.bubbles.set_pose(frame, &self.pose)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        Ok(Shot {
            eye: vec3(1.15, 1.25, 2.95),
            focus: vec3(0.08, 0.5, 0.0),
            radius: 1.2,
            vertical_fov_degrees: 23.0,
            lighting: daylight(FLOOR).with_sun_direction([0.15, 0.8, 0.6]),
            backdrop: 0.55 * FLOOR,
            props: vec![Prop::floor(Vec3::ZERO, 1.0, FLOOR), self.puppy.prop(&self.pose)?],
            effects: vec![&mut self.bubbles],
        })
    }
}
