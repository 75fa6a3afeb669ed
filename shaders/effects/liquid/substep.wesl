// What every kernel of a substep is told.

import package::particles::colliders::collider::Surroundings;
import super::grid::LiquidGrid;

struct SubstepParams {
    grid: LiquidGrid,
    around: Surroundings,
    // How long before the end of the call the substep starts, in the pool's time.
    ago: f32,
    slot_count: u32,
    drain_count: u32,
    // Surface tension and viscosity, each over the density.
    tension: f32,
    viscosity: f32,
    // Of a round of `viscosity.wesl`: which kind it is, and its two coefficients.
    stage: u32,
    gain: f32,
    inertia: f32,
}

var<uniform> params: SubstepParams;
