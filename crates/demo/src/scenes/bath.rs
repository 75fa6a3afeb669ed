//! A puppy stands in a tub, half lathered. A sponge has been over its shoulder, where the coat is
//! dark and wet, and bubbles float off.

use ferrofx::{
    BubbleSettings, BubbleStyle, Bubbles, Coat, DriftSettings, Frame, Mesh, Pose, Readback, Region,
    Result, Scrub, Shape,
};
use glam::{Affine3A, Quat, Vec3, vec3};

use super::{Detail, FRAME_TIME, Scene, daylight};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::puppy::Puppy;
use crate::shot::Shot;

const TILES: Vec3 = vec3(0.12, 0.3, 0.4);
/// The tub is an oval, with these half widths at the water line.
const POOL: Vec3 = vec3(0.86, 1.0, 0.56);
const WATER_LINE: f32 = 0.23;
const SPONGE: Vec3 = vec3(0.1, 0.065, 0.035);
const DUCK: Vec3 = vec3(0.52, WATER_LINE, 0.16);

struct Bath {
    puppy: Puppy,
    pose: Pose,
    lather: Bubbles,
    /// What floats on the water.
    suds: Bubbles,
    coat: Vec<Coat>,
    asked: Option<Readback<Vec<Coat>>>,
    seconds: f32,
}

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, _: Detail) -> Result<Box<dyn Scene>> {
    let (context, puppy) = (&gpu.context, Puppy::new(0.011)?);
    let style = BubbleStyle::lather();
    let body = Region::Bones("body".into()).with(Region::Bones("*hind thigh".into()));
    let above_water =
        |point: &[f32; 3]| f32::from(point[1] > WATER_LINE && (-0.44..0.16).contains(&point[0]));
    let dry_side = Region::Weights(puppy.mesh.positions().iter().map(above_water).collect());
    let cap = Region::Product(vec![Region::Auto, Region::Bones("head".into())]);
    let region = Region::Product(vec![body, dry_side]).with(cap);
    let settings = BubbleSettings::new(1300).with_region(region).with_keeps_coat(true);
    let mut lather = Bubbles::new(context, &puppy.mesh, &settings)?;
    lather.set_style(&style)?;
    let drift = DriftSettings::default().with_per_second(16.0).with_wiped_share(0.04);
    let breeze = drift.with_rise([0.0, 0.17, 0.0]).with_wind([-0.14, 0.0, 0.0]);
    lather.set_drift(&breeze.with_radius([0.018, 0.06]))?;

    let mut suds = Bubbles::new(context, &water()?, &BubbleSettings::new(1300).with_lift(0.2))?;
    suds.set_style(&style)?;
    let pose = puppy.walk(0.0);
    Ok(Box::new(Bath { puppy, pose, lather, suds, coat: Vec::new(), asked: None, seconds: 0.0 }))
}

/// The water's surface, painted where suds gather: along the tub's side, and in a few islands.
fn water() -> Result<Mesh> {
    let sheet = Prop::terrain(1.0, 96, |_| WATER_LINE, |_| Vec3::ONE);
    let positions: Vec<Vec3> = sheet.vertices.iter().map(|vertex| POOL * vertex.position).collect();
    let paint = |point: &Vec3| {
        let from_middle = (point / POOL).with_y(0.0).length();
        let islands = (7.0 * point.x + 2.0 * (5.0 * point.z).sin()).sin() * (6.0 * point.z).cos();
        let is_clear = from_middle > 0.9 || point.distance(DUCK) < 0.17;
        [f32::from(!is_clear && from_middle + 0.2 * islands - 0.15 * point.x > 0.68); 4]
    };
    Mesh::new(positions.iter().map(Vec3::to_array).collect(), sheet.triangles)?
        .with_paint(positions.iter().map(paint).collect())
}

/// It zigzags back along the puppy's near side.
fn sponge(seconds: f32) -> (Vec3, Quat) {
    let (progress, sweep) = ((seconds / 3.4).min(1.0), (7.0 * seconds - 0.6).sin());
    let around = Quat::from_rotation_x(-0.5 - 0.62 * sweep);
    let on_spine = vec3(0.26 - 0.27 * progress, 0.44, 0.0);
    (on_spine + around * (0.225 * Vec3::Z), around * Quat::from_rotation_z(1.35))
}

fn duck() -> Prop {
    let yellow = vec3(0.95, 0.62, 0.02);
    let blob = |center: Vec3, half_size: Vec3, color: Vec3| {
        let place = Affine3A::from_scale_rotation_translation(half_size, Quat::IDENTITY, center);
        Prop::sphere(Vec3::ZERO, 1.0, color).moved(place)
    };
    blob(vec3(0.0, 0.02, 0.0), vec3(0.085, 0.055, 0.06), yellow)
        .join(blob(vec3(-0.075, 0.055, 0.0), vec3(0.03, 0.025, 0.025), yellow))
        .join(blob(vec3(0.04, 0.1, 0.0), Vec3::splat(0.043), yellow))
        .join(blob(vec3(0.088, 0.093, 0.0), vec3(0.026, 0.009, 0.02), vec3(0.9, 0.16, 0.01)))
        .join(blob(vec3(0.062, 0.114, 0.031), Vec3::splat(0.007), Vec3::splat(0.01)))
        .moved(Affine3A::from_rotation_translation(Quat::from_rotation_y(-0.2), DUCK))
}

impl Scene for Bath {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        // It shifts its weight, and does not walk off.
        (self.pose, self.seconds) = (self.puppy.walk(0.06 * (2.0 * seconds).sin()), seconds);
        self.lather.set_pose(frame, &self.pose)?;
        self.lather.step(frame, FRAME_TIME)?;
        self.suds.step(frame, FRAME_TIME)?;
        let ((before, _), (center, turn)) = (sponge(seconds - FRAME_TIME), sponge(seconds));
        let scrub = Scrub::shapes([Shape::rotated_cuboid(center, SPONGE, turn)]);
        self.lather.wipe_with(frame, &scrub.with_travel(center - before).with_reach(0.01))?;

        // A game would bind `coat_buffer` in its own shader. This host draws from the CPU's arrays.
        if let Some(coat) = self.asked.as_mut().map(Readback::try_take).transpose()?.flatten() {
            (self.coat, self.asked) = (coat, None);
        }
        if self.asked.is_none() {
            self.asked = Some(self.lather.read_coat(frame)?);
        }
        Ok(())
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let (center, turn) = sponge(self.seconds);
        let oval = Affine3A::from_scale(POOL);
        let scourer = Prop::cuboid(0.045 * Vec3::Z, SPONGE.with_z(0.01), vec3(0.03, 0.35, 0.12));
        let sponge = Prop::cuboid(Vec3::ZERO, SPONGE, vec3(0.95, 0.7, 0.04)).join(scourer);

        Ok(Shot {
            eye: vec3(1.25, 2.05, 3.5),
            focus: vec3(0.0, 0.46, 0.0),
            radius: 1.4,
            vertical_fov_degrees: 21.0,
            lighting: daylight(TILES).with_sun_direction([0.55, 0.8, 0.3]),
            backdrop: 0.55 * TILES,
            props: vec![
                Prop::floor(Vec3::ZERO, 1.0, TILES).checkered(0.4, 228),
                Prop::basin(1.05, 0.3, vec3(0.75, 0.16, 0.12)).moved(oval),
                Prop::floor(WATER_LINE * Vec3::Y, 1.0 / 40.0, vec3(0.2, 0.48, 0.6)).moved(oval),
                self.puppy.prop(&self.pose)?.wetted(&self.coat),
                sponge.moved(Affine3A::from_rotation_translation(turn, center)),
                duck(),
            ],
            effects: vec![&mut self.suds, &mut self.lather],
        })
    }
}
