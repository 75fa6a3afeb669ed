// Notes that the fields are up to date; see `shift.wesl`.

import super::grid::gas;
import super::status::status;

@compute @workgroup_size(1)
fn main() {
    status.speed_unit = gas.speed_unit;
    status.scrolled = array(gas.scrolled.x, gas.scrolled.y, gas.scrolled.z);
}
