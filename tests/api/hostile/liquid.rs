//! The liquid's calls.

use ferrofx::*;

use super::{Subject, Values};

fn changed(settings: LiquidSettings, any: &mut Values) -> LiquidSettings {
    match any.below(5) {
        0 => settings.with_gravity(any.vector()).with_density(any.number()),
        1 => settings.with_viscosity(any.number()).with_surface_tension(any.number()),
        2 => settings.with_time_step(0.02 * any.number()).with_max_steps(any.count(3)),
        3 => settings
            .with_foam(any.number())
            .with_foam_seconds(any.number())
            .with_foam_color(any.color()),
        _ => settings
            .with_sides(
                [(); 6]
                    .map(|()| if any.below(4) == 0 { LiquidSide::Open } else { LiquidSide::Wall }),
            )
            .with_iterations(any.count(3))
            .with_color_mixing(any.number()),
    }
}

impl Subject for Liquid {
    fn create(context: &Context) -> Self {
        let settings = LiquidSettings::water(0.3, [-2.0; 3], [2.0; 3]).with_capacity(400);
        Self::new(context, &settings.with_foam_capacity(64).with_max_steps(2).with_density(1.0))
            .unwrap()
    }

    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        let particle = |any: &mut Values| {
            Particle::new(any.vector()).with_velocity(any.vector()).with_color(any.color())
        };
        let collider = |any: &mut Values| {
            [Collider::new, Collider::container][any.below(2) as usize](any.obstacle())
                .with_friction(any.number())
        };
        any.make_solid(gpu)?;
        match any.below(14) {
            0 | 1 => self.spawn_colored(frame, &any.shape(), any.vector(), any.color()).map(drop),
            2 => self.add_particles(frame, &any.list(particle)),
            3 => self.set_colliders(&any.list(collider)),
            4 => self.set_streams(
                &any.list(|any| Stream::new(any.vector(), any.vector(), any.number())),
            ),
            5 => self.set_drains(&any.list(|any| Shape::sphere(any.vector(), 0.3 * any.number()))),
            6 | 7 => self.set_settings(&changed(self.settings().clone(), any)),
            8 => match any.below(4) {
                0 => self.read_speeds(frame).map(drop),
                1 => self.read_census(frame, &any.list(Values::shape)).map(drop),
                2 => self.read_impulses(frame).map(drop),
                _ => self.read_state(frame).map(drop),
            },
            9 if any.below(8) == 0 => self.reset(frame),
            9 => self.set_transform(any.matrix()),
            _ => self.step(frame, any.number()),
        }
    }

    drawn!(with motion);

    fn numbers(&mut self, gpu: &Headless) -> Vec<f32> {
        let particles = gpu.read(|frame| self.read_particles(frame)).unwrap();
        let impulses = gpu.read(|frame| self.read_impulses(frame)).unwrap();
        let steadied = (0..impulses.colliders.len()).map(|index| {
            let mut body = FloatingBody::new(1.0, 1.0).unwrap();
            body.receive(&impulses, index).unwrap();
            body.impulse(0.02, [1.0; 3], [1.0; 3]).unwrap()
        });
        let state = gpu.read(|frame| self.read_state(frame)).unwrap();
        let loaded = LiquidState::from_bytes(&state.to_bytes()).unwrap();
        gpu.run(|frame| self.load_state(frame, &loaded)).unwrap();
        assert!(gpu.read(|frame| self.read_state(frame)).unwrap() == state);
        [
            steadied.flat_map(|it| [it.linear, it.angular]).flatten().collect(),
            particles
                .iter()
                .flat_map(|it| [it.position, it.velocity, it.color()])
                .flatten()
                .collect(),
            ferrofx_kit::plain::read(gpu, &self.balls().buffer),
        ]
        .concat()
    }
}
