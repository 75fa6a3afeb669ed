//! A puppy trots off in the middle of its bath, and a sponge chases it.

use ferrofx::{BubbleSettings, BubbleStyle, Bubbles, Frame, Pose, Ray, Result, Swipe};
use glam::{Affine3A, Quat, Vec3, vec3};

use super::{Detail, FRAME_TIME, Scene, daylight};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::puppy::Puppy;
use crate::shot::Shot;

const FLOOR: Vec3 = vec3(0.1, 0.3, 0.36);

const EYE: Vec3 = vec3(1.15, 1.25, 2.95);

struct Chase {
    puppy: Puppy,
    pose: Pose,
    bubbles: Bubbles,
    seconds: f32,
}

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, _: Detail) -> Result<Box<dyn Scene>> {
    let context = &gpu.context;
    let puppy = Puppy::new(0.011)?;
    let settings = BubbleSettings::new(2200).with_radius([0.009, 0.06]).with_lift(0.7);
    let mut bubbles = Bubbles::new(context, &puppy.mesh, &settings)?;
    bubbles.set_style(
        &BubbleStyle::default()
            .with_foam(0.4)
            .with_sorted(true)
            .with_leave_seconds(0.2)
            .with_regrow_after(4.0),
    )?;
    Ok(Box::new(Chase { pose: puppy.walk(0.0), puppy, bubbles, seconds: 0.0 }))
}

/// It sweeps down and up across the puppy's flank.
fn sponge(seconds: f32) -> Vec3 {
    let sweep = (2.6 * seconds - 0.2).cos();
    vec3(-0.1 - 0.12 * sweep, 0.62 + 0.2 * sweep, 0.3 - 0.08 * sweep)
}

impl Scene for Chase {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        (self.pose, self.seconds) = (self.puppy.walk(seconds), seconds);
        self.bubbles.set_pose(frame, &self.pose)?;
        self.bubbles.step(frame, FRAME_TIME)?;
        let [from, to] =
            [seconds - FRAME_TIME, seconds].map(|seconds| Ray::new(EYE, sponge(seconds) - EYE));
        self.bubbles.wipe(frame, &Swipe::new(from, to, 0.13))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let turn = Quat::from_rotation_z(0.35)
            * Quat::from_rotation_y(-0.35)
            * Quat::from_rotation_x(-0.3);
        let held = Affine3A::from_rotation_translation(turn, sponge(self.seconds) - 0.06 * Vec3::Z);
        Ok(Shot {
            eye: EYE,
            focus: vec3(0.08, 0.5, 0.0),
            radius: 1.2,
            vertical_fov_degrees: 23.0,
            lighting: daylight(FLOOR).with_sun_direction([0.15, 0.8, 0.6]),
            backdrop: 0.55 * FLOOR,
            props: vec![
                Prop::floor(Vec3::ZERO, 1.0, FLOOR),
                self.puppy.prop(&self.pose)?,
                Prop::cuboid(Vec3::ZERO, vec3(0.115, 0.07, 0.03), vec3(0.95, 0.7, 0.04))
                    .moved(held),
                Prop::cuboid(0.04 * Vec3::NEG_Z, vec3(0.115, 0.07, 0.012), vec3(0.03, 0.35, 0.12))
                    .moved(held),
            ],
            effects: vec![&mut self.bubbles],
        })
    }
}
