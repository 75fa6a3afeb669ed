use crate::shaders::particles::units::{MAX_SPEED, STEP};

/// The units that particles are simulated in, in the host's. In them particles are 1 apart, and a
/// substep lasts `STEP`, so one set of constants serves liquids of any size and pace.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Units {
    pub length: f32,
    pub time: f32,
    pub substep_seconds: f32,
    /// In these units.
    pub top_speed: f32,
}

impl Units {
    pub fn new(particle_size: f32, substep_seconds: f32) -> Self {
        let time = substep_seconds / STEP;
        Self { length: particle_size, time, substep_seconds, top_speed: MAX_SPEED }
    }

    pub fn speed(self) -> f32 {
        self.length / self.time
    }

    pub fn acceleration(self) -> f32 {
        self.speed() / self.time
    }
}
