mod brushes;
mod flat;
mod flow;
mod layer;
mod long_frames;
mod solids;
mod state;
mod walls;
mod workload;

use ferrofx::{
    Brush, Fluid, FluidSettings, FluidState, Frame, Headless, Obstacle, Probe, Result, Shape,
    WallMask,
};
use ferrofx_kit::reference::half_texels;
use glam::{Vec2, vec2};

use crate::support::gpu;

const STEP: f32 = 1.0 / 60.0;

/// The texels of the flow texture.
pub fn cells(gpu: &Headless, fluid: &Fluid) -> Vec<[f32; 4]> {
    half_texels(&gpu.read(|frame| frame.read_texture(fluid.texture())).unwrap())
}

/// A fluid whose cells are one unit wide, so that a speed of 60 is a cell a step.
fn settings(size: [u32; 2]) -> FluidSettings {
    FluidSettings::new(size).with_cell_size(1.0)
}

fn disc(x: f32, y: f32, radius: f32) -> Brush {
    Brush::new(Shape::sphere([x, y, 0.0], radius))
}

/// A fluid on a device, driven one submit at a time.
struct Tank {
    gpu: Headless,
    fluid: Fluid,
}

impl Tank {
    fn new(settings: &FluidSettings) -> Self {
        Self::on(&gpu(), settings)
    }

    fn on(gpu: &Headless, settings: &FluidSettings) -> Self {
        Self { gpu: gpu.clone(), fluid: Fluid::new(gpu.context(), settings).unwrap() }
    }

    fn try_to<T>(
        &mut self,
        record: impl FnOnce(&mut Fluid, &mut Frame<'_>) -> Result<T>,
    ) -> Result<T> {
        self.gpu.run(|frame| record(&mut self.fluid, frame))
    }

    fn run(&mut self, record: impl FnOnce(&mut Fluid, &mut Frame<'_>) -> Result<()>) {
        self.try_to(record).unwrap();
    }

    fn read<T>(
        &mut self,
        record: impl FnOnce(&mut Fluid, &mut Frame<'_>) -> Result<ferrofx::Readback<T>>,
    ) -> T {
        self.gpu.read(|frame| record(&mut self.fluid, frame)).unwrap()
    }

    /// For one second, at once.
    fn splash(&mut self, brushes: &[Brush]) {
        self.run(|fluid, frame| fluid.paint(frame, brushes, 1.0));
    }

    fn place(&mut self, obstacles: &[Obstacle]) {
        self.run(|fluid, frame| fluid.set_obstacles(frame, obstacles));
    }

    fn wall_off(&mut self, is_solid: impl Fn(u32, u32) -> bool) {
        let size @ [width, height] = self.fluid.settings().resolution;
        let mask = WallMask::new(
            size,
            &(0..width * height).map(|at| is_solid(at % width, at / width)).collect::<Vec<_>>(),
        )
        .unwrap();
        self.run(|fluid, frame| fluid.set_mask(frame, Some(&mask)));
    }

    fn load(&mut self, velocity: impl Fn([f32; 2]) -> [f32; 2], density: impl Fn([f32; 2]) -> f32) {
        let settings = self.fluid.settings();
        let state =
            FluidState::from_fn(settings.resolution, settings.dye_scale, velocity, |place| {
                [density(place); 4]
            })
            .unwrap();
        self.run(|fluid, frame| fluid.load_state(frame, &state));
    }

    /// With these brushes acting all along.
    fn advance(&mut self, steps: u32, brushes: &[Brush]) {
        let dt = self.fluid.settings().time_step;
        for _ in 0..steps {
            self.run(|fluid, frame| {
                fluid.paint(frame, brushes, dt).and_then(|()| fluid.step(frame, dt))
            });
        }
    }

    fn state(&mut self) -> FluidState {
        self.read(|fluid, frame| fluid.read_state(frame))
    }

    fn cells(&mut self) -> Vec<[f32; 4]> {
        self.run(|fluid, frame| fluid.step(frame, 0.0));
        cells(&self.gpu, &self.fluid)
    }

    fn probe(&mut self, x: f32, y: f32) -> Probe {
        self.read(|fluid, frame| fluid.read_probes(frame, &[[x, y, 0.0]]))[0]
    }

    /// Each texel's place in cells, and its density times its area.
    fn masses(&mut self) -> Vec<(Vec2, f32)> {
        let state = self.state();
        let (width, scale) =
            ((state.resolution()[0] * state.dye_scale()) as usize, state.dye_scale() as f32);
        let texel = |(at, dye): (usize, &[f32; 4])| {
            (
                (vec2((at % width) as f32, (at / width) as f32) + 0.5) / scale,
                dye[3] / (scale * scale),
            )
        };
        state.dye().iter().enumerate().map(texel).collect()
    }

    fn mass_where(&mut self, counts: impl Fn(Vec2) -> bool) -> f32 {
        self.masses()
            .iter()
            .filter(|(place, _)| counts(*place))
            .map(|&(_, mass)| f64::from(mass))
            .sum::<f64>() as f32
    }

    fn mass(&mut self) -> f32 {
        self.mass_where(|_| true)
    }

    fn center_of_mass(&mut self) -> Vec2 {
        self.masses().iter().map(|&(place, mass)| place * mass).sum::<Vec2>() / self.mass()
    }

    /// In cells a step. It is NaN if any velocity is.
    fn top_speed(&mut self) -> f32 {
        self.cells()
            .iter()
            .map(|cell| cell[0].hypot(cell[1]) * STEP)
            .max_by(f32::total_cmp)
            .unwrap()
    }
}
