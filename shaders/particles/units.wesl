// The units that particles are simulated in: they are 1 apart, and each weighs 1.

// How long a substep lasts. The forces were tuned at this step.
const STEP: f32 = 0.075;
// A ferrofluid's speed limit, which is 0.6 particle sizes a substep.
const MAX_SPEED: f32 = 8.0;
// How far a particle may be from the origin, along each axis.
const MAX_POSITION: f32 = 1e6;
