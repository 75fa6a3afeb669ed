//! Three plumes rise past pegs on a dark wall.

use std::f32::consts::FRAC_PI_2;

use ferrofx::{Brush, Context, FlatStyle, Fluid, FluidSettings, Frame, Result, Shape};
use glam::{Affine3A, Quat, Vec3, vec3};

use super::{FRAME_TIME, Scene, daylight};
use crate::demo::geometry::Prop;
use crate::demo::host::Shot;

const WALL: Vec3 = vec3(0.012, 0.016, 0.032);
const PEGS: [(Vec3, f32); 3] =
    [(vec3(-0.98, 0.75, 0.0), 0.1), (vec3(0.02, 0.6, 0.0), 0.13), (vec3(1.03, 0.85, 0.0), 0.1)];

struct Plumes(Fluid);

pub fn create(context: &Context) -> Result<Box<dyn Scene>> {
    let settings = FluidSettings::new([448, 280])
        .with_cell_size(3.6 / 448.0)
        .with_origin([-1.8, 0.0, 0.0])
        .with_buoyancy([0.0, 0.6, 0.0])
        .with_vorticity(0.5)
        .with_density_dissipation(0.15);
    let mut fluid = Fluid::new(context, &settings)?;
    fluid.set_style(
        &FlatStyle::default().with_thin_color([0.1, 0.35, 0.9]).with_thick_color([1.4, 1.1, 0.8]),
    )?;
    Ok(Box::new(Plumes(fluid)))
}

impl Scene for Plumes {
    fn step(&mut self, frame: &mut Frame<'_>, _seconds: f32) -> Result<()> {
        let vent = |x: f32| {
            Brush::new(Shape::sphere([x, 0.1, 0.0], 0.06))
                .with_emit(4.0)
                .with_push([0.0, 1.5, 0.0])
                .with_feather(0.04)
        };
        self.0.set_obstacles(frame, &PEGS.map(|(center, radius)| Shape::sphere(center, radius)))?;
        self.0.paint(frame, &[-1.0, 0.0, 1.0].map(vent), FRAME_TIME)?;
        self.0.step(frame, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let peg = |(center, radius): (Vec3, f32)| {
            let place = Affine3A::from_rotation_translation(
                Quat::from_rotation_x(FRAC_PI_2),
                center - 0.1 * Vec3::Z,
            );
            Prop::cylinder(radius + 0.01, 0.18, vec3(0.8, 0.4, 0.15)).moved(place)
        };
        let mut props = vec![
            Prop::floor(Vec3::ZERO, 1.0, 3.0 * WALL),
            Prop::cuboid(vec3(0.0, 0.0, -1.1), vec3(9.0, 9.0, 1.0), WALL + 0.02),
        ];
        props.extend(PEGS.map(peg));
        Ok(Shot {
            eye: vec3(0.0, 1.0, 5.0),
            focus: vec3(0.0, 0.9, 0.0),
            radius: 2.2,
            vertical_fov_degrees: 22.0,
            lighting: daylight(WALL),
            backdrop: WALL,
            props,
            effects: vec![&mut self.0],
        })
    }
}
