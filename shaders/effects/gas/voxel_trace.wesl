// What the two kernels that carry voxels share; `trace.wesl` has the method.

import super::eddies::eddies_at;
import super::grid::gas;

// How much finer than the turbulence the wisps are.
const WISP_FINENESS: f32 = 3.0;

// Returns the velocity of the eddies that are too small for the cells. They grow with the speed of
// those that the cells hold.
fn wisps_at(place: vec3f, velocity: vec3f) -> vec3f {
    if gas.wisps == 0.0 {
        return vec3f(0.0);
    }
    return gas.wisps * distance(velocity, gas.wind) * eddies_at(place, WISP_FINENESS);
}
