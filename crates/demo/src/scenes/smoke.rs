//! A wind tunnel: streaks of dye roll up into the vortices that a peg sheds.

use std::f32::consts::FRAC_PI_2;

use ferrofx::{
    Brush, Edge, Fluid, FluidSettings, FluidStyle, Frame, Inflow, Obstacle, Result, Shape,
};
use glam::{Affine3A, Quat, Vec3, vec3};

use super::{Detail, FRAME_TIME, Scene, daylight};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::shot::Shot;

const WALL: Vec3 = vec3(0.012, 0.016, 0.032);
const PEG: Vec3 = vec3(-1.3, 0.0, 0.0);
/// The size of the peg, in world units.
pub const PEG_RADIUS: f32 = 0.15;
const SPEED: f32 = 1.5;
/// From the lowest streak to the highest.
const DYES: [Vec3; 8] = [
    vec3(0.25, 0.04, 0.9),
    vec3(0.02, 0.18, 1.2),
    vec3(0.0, 0.6, 1.1),
    vec3(0.15, 1.3, 1.0),
    vec3(1.7, 1.0, 0.1),
    vec3(1.5, 0.28, 0.02),
    vec3(1.2, 0.03, 0.12),
    vec3(0.7, 0.02, 0.45),
];

/// The wind tunnel.
pub struct Tunnel {
    /// The air and its dye.
    pub fluid: Fluid,
    /// The peg's centre.
    pub peg: Vec3,
}

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, detail: Detail) -> Result<Box<dyn Scene>> {
    Ok(Box::new(Tunnel::new(gpu, detail)?))
}

impl Tunnel {
    /// The tunnel, with no dye in it yet.
    pub fn new(gpu: &Gpu, detail: Detail) -> Result<Self> {
        let context = &gpu.context;
        let grid = detail.pick(FluidSettings::new([224, 120]), FluidSettings::phone([112, 60]));
        let settings = grid
            .with_dye_scale(detail.pick(3, 2))
            .with_cell_size(detail.pick(4.0, 8.0) / 224.0)
            .with_origin([-1.9, -60.0 * 4.0 / 224.0, 0.0])
            .with_edges([Edge::Inflow(Inflow::new(SPEED)), Edge::Open, Edge::Slip, Edge::Slip])
            .with_wind([SPEED, 0.0, 0.0])
            .with_viscosity(2.0 * PEG_RADIUS * SPEED / 250.0);
        let mut fluid = Fluid::new(context, &settings)?;
        fluid.set_style(&FluidStyle::default().with_opacity(1.6))?;
        gpu.run(|frame| {
            fluid.set_obstacles(frame, &[Obstacle::new(Shape::sphere(PEG, PEG_RADIUS))])
        })?;
        Ok(Self { fluid, peg: PEG })
    }

    /// The brushes that let in the streaks of dye.
    pub fn nozzles() -> Vec<Brush> {
        let nozzle = |(index, color): (u8, Vec3)| {
            let offset = f32::from(index) - 3.5;
            Brush::new(Shape::cuboid([-1.8, 0.075 * offset, 0.0], [0.05, 0.014, 1.0]))
                .with_emit(17.0)
                .with_color(color)
                .with_feather(0.025)
        };
        (0..).zip(DYES).map(nozzle).collect()
    }
}

impl Scene for Tunnel {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        let mut brushes = Self::nozzles();
        // A symmetric wake takes long to tip over by itself.
        if seconds < 0.4 {
            brushes.push(
                Brush::new(Shape::sphere(PEG + 0.3 * Vec3::X, 0.15))
                    .with_push([0.0, 8.0, 0.0])
                    .with_feather(0.2),
            );
        }
        self.fluid.paint(frame, &brushes, FRAME_TIME)?;
        self.fluid.step(frame, FRAME_TIME)
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let on_wall = Affine3A::from_rotation_translation(
            Quat::from_rotation_x(FRAC_PI_2),
            self.peg - 0.1 * Vec3::Z,
        );
        Ok(Shot {
            eye: vec3(0.1, 0.0, 5.0),
            focus: vec3(0.1, 0.0, 0.0),
            radius: 2.2,
            vertical_fov_degrees: 22.5,
            lighting: daylight(WALL),
            backdrop: WALL,
            props: vec![
                Prop::cuboid(vec3(0.0, 0.0, -1.1), vec3(9.0, 9.0, 1.0), WALL * vec3(0.6, 0.6, 1.0)),
                Prop::cylinder(PEG_RADIUS + 0.012, 0.16, Vec3::splat(0.8)).moved(on_wall),
            ],
            effects: vec![&mut self.fluid],
        })
    }
}
