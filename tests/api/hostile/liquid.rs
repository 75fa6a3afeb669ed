//! The liquid's calls.

use ferrofx::*;

use super::{Subject, Values, fresh_view, saved};

fn preset(any: &mut Values) -> LiquidSettings {
    let presets =
        [LiquidSettings::water, LiquidSettings::honey, LiquidSettings::mud, LiquidSettings::phone];
    let size = if any.flag() { 0.3 } else { any.number() };
    let [low, high] = [-1.0, 1.0].map(|way| any.color().map(|own| way * size * (2.0 + 4.0 * own)));
    presets[any.below(4) as usize](size, low, high)
        .with_capacity(any.count(400))
        .with_foam_capacity(any.count(64))
        .with_max_steps(2)
        .with_seed(any.word().into())
}

/// Sends the impulses through a body that is given awkward values too, and gives what it accepts.
fn steadied(impulses: &Impulses, seed: u32) -> Result<Impulse> {
    let mut any = Values::new(seed);
    let mut body = FloatingBody::new(any.number(), any.number())?;
    body.receive(impulses, any.count(3).wrapping_sub(1) as usize)?;
    body.impulse(any.number(), any.vector(), any.vector())
}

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
        match any.below(17) {
            0 | 1 => self.spawn_colored(frame, &any.shape(), any.vector(), any.color()).map(drop),
            2 => self.add_particles(frame, &any.list(particle)),
            3 => self.set_colliders(&any.list(collider)),
            4 => self.set_streams(&any.list(|any| {
                Stream::new(any.vector(), any.vector(), any.number()).with_color(any.color())
            })),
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
            10 => self.load_state(frame, &saved::liquid(any, self.settings())?),
            11 => self.spawn(frame, &any.shape(), any.vector()).map(drop),
            12 if any.flag() => self.precompile(&fresh_view(gpu)?),
            12 => Self::new(gpu.context(), &preset(any)).map(|new| *self = new),
            _ => self.step(frame, any.number()),
        }
    }

    drawn!(with motion);

    fn numbers(&mut self, gpu: &Headless) -> Vec<f32> {
        let particles = gpu.read(|frame| self.read_particles(frame)).unwrap();
        let impulses = gpu.read(|frame| self.read_impulses(frame)).unwrap();
        let awkward = (0..300).filter_map(|seed| steadied(&impulses, seed).ok());
        let usual = (0..impulses.colliders.len()).map(|index| {
            let mut body = FloatingBody::new(1.0, 1.0).unwrap();
            body.receive(&impulses, index).unwrap();
            body.impulse(0.02, [1.0; 3], [1.0; 3]).unwrap()
        });
        let state = gpu.read(|frame| self.read_state(frame)).unwrap();
        let loaded = LiquidState::from_bytes(&state.to_bytes()).unwrap();
        gpu.run(|frame| self.load_state(frame, &loaded)).unwrap();
        assert!(gpu.read(|frame| self.read_state(frame)).unwrap() == state);
        assert_eq!(state.count() as usize, particles.len());
        let (settings, report) = (self.settings(), self.step_report());
        [
            vec![state.particle_size(), settings.particle_volume(), report.dropped_seconds],
            usual.chain(awkward).flat_map(|it| [it.linear, it.angular]).flatten().collect(),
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
