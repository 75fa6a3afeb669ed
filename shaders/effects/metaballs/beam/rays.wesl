// One ray's way through a stretch's kept balls. It is measured from the stretch's anchor.

import package::effects::metaballs::step::Budget;
import package::effects::metaballs::store_hit::{jittered_share, store_hit};
import package::effects::metaballs::surface::{Ray, camera_ray, surface};
import super::beam::beam;
import super::cluster::{Cluster, look_in_cluster, march_cluster};
import super::gather::Stretch;
import super::slices::open_cluster;
import super::spray::{crossed_balls, next_cluster};

// The first window of a march, in cells. Tuned.
const FIRST_WINDOW_CELLS: f32 = 0.2;

// A stretch whose balls are kept, and which starts so far along the beam.
struct Crossing {
    stretch: Stretch,
    start: f32,
    count: u32,
    is_spray: bool,
}

// Where a ray meets the surface in a stretch, if it does.
struct Arrival {
    found: bool,
    along: f32,
    cluster: Cluster,
}

fn cross_cluster(ray: Ray, cluster: Cluster, end: f32, budget: ptr<function, Budget>) -> Arrival {
    var clipped = cluster;
    clipped.span = clamp(cluster.span, vec2f(0.0), vec2f(end));
    if clipped.span.x >= clipped.span.y {
        return Arrival();
    }
    let march = march_cluster(ray, clipped, FIRST_WINDOW_CELLS * beam.leg_length, budget);
    return Arrival(march.has_hit, march.along, cluster);
}

// Each kind of stretch has its own copy of the march, which leaves out what only the other needs.
fn cross_stretch(ray: Ray, crossing: Crossing, offset: f32) -> Arrival {
    var budget = Budget(i32(surface.step_budget), offset);
    let length = crossing.stretch.length;
    if !crossing.is_spray {
        return cross_cluster(ray, open_cluster(crossing.stretch, crossing.count), length, &budget);
    }
    var arrival = Arrival();
    var crossed = crossed_balls(ray, crossing.count);
    while !arrival.found && any(crossed != vec4u(0u)) {
        arrival = cross_cluster(ray, next_cluster(ray, &crossed), length, &budget);
    }
    return arrival;
}

// Returns whether a texel's ray meets the surface in the stretch, and if so stores the hit.
fn trace_stretch(texel: vec2u, crossing: Crossing) -> bool {
    let ray = camera_ray(texel);
    let offset = (ray.origin - beam.origin) + crossing.start * (ray.direction - beam.direction);
    let own = Ray(offset, ray.direction);
    let arrival = cross_stretch(own, crossing, jittered_share(texel));
    if arrival.found {
        let look = look_in_cluster(own, arrival.along, arrival.cluster);
        store_hit(texel, ray, crossing.start + arrival.along, look);
    }
    return arrival.found;
}
