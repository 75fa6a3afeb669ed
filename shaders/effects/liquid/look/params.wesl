// What the kernels that show the liquid are told.

import package::effects::liquid::grid::LiquidGrid;
import package::particles::show::Showing;

struct LookParams {
    grid: LiquidGrid,
    showing: Showing,
}

var<uniform> params: LookParams;
