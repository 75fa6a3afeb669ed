// Each thread ages one bubble, brushes it, and puts it on the posed mesh. `OnCpu::update` does the
// same on the CPU.

import package::gpu::workgroups::WORKGROUP;
import package::support::noise::{hash, unit_float};
import super::brush::{PackedStroke, is_touched};
import super::bubble::{Bubble, RANDOM_MASK, marked};
import super::life::{Pace, aged, brushed, size_at};
import super::pops::report_pop;
import super::skin::spot_of;

struct UpdateParams {
    brush: PackedStroke,
    pace: Pace,
    bubble_count: u32,
    dt: f32,
    lift: f32,
}

var<uniform> params: UpdateParams;
var<storage, read_write> lives: array<f32>;
var<storage, read_write> bubbles_out: array<Bubble>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let update = params;
    if thread.x >= update.bubble_count {
        return;
    }
    let spot = spot_of(thread.x);
    let before = lives[thread.x];
    let older = aged(update.pace, before, update.dt, unit_float(hash(thread.x)));
    if older.has_vanished && spot.radius > 0.0 {
        report_pop(Bubble(spot.position + update.lift * spot.radius * spot.normal, spot.radius));
    }
    var life = older.life;
    let changed = brushed(life, update.brush.lathers != 0u);
    // A bubble that the brush would not change looks at no ray.
    if update.brush.ray_count > 0u && changed != life && spot.radius > 0.0 {
        life = select(life, changed, is_touched(update.brush, spot));
    }
    if life != before {
        lives[thread.x] = life;
    }
    let radius = marked(spot.radius * size_at(update.pace, life), hash(thread.x), RANDOM_MASK);
    bubbles_out[thread.x] = Bubble(spot.position + update.lift * radius * spot.normal, radius);
}
