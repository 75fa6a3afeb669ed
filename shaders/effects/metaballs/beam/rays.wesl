// One ray's way through a stretch's kept balls. It is measured from the stretch's anchor.

import package::effects::metaballs::step::Budget;
import package::effects::metaballs::store_hit::{jittered_share, store_hit};
import package::effects::metaballs::surface::{Ray, camera_ray, normal_of, point_on, surface};
import super::beam::beam;
import super::cluster::{Cluster, look_in_cluster, march_cluster};
import super::gather::Stretch;
import super::slices::open_cluster;
import super::spray::{crossed_balls, next_cluster};

// The first window of a march, in cells. Tuned.
const FIRST_WINDOW_CELLS: f32 = 0.3;
// A guess stays this many cells above the plane that touches the last hit, and more for the
// square of the cells between them, where the surface may curve up. Tuned.
const GUESS_HEIGHT: f32 = 1e-4;
const GUESS_CURVATURE: f32 = 1.0;
// The window after a leap, in such heights. Tuned.
const GUESS_WINDOW: f32 = 6.0;

// A stretch whose balls are kept, and which starts so far along the beam.
struct Crossing {
    stretch: Stretch,
    start: f32,
    count: u32,
    is_spray: bool,
}

// Where a lane's last ray met the surface. With a zero normal, it did not.
struct LastHit {
    position: vec3f,
    normal: vec3f,
}

// A guess for `march_cluster`, from the hit of the next texel's ray.
fn guess_from(last: LastHit, ray: Ray) -> vec2f {
    let facing = -dot(last.normal, ray.direction);
    if facing < 1e-3 {
        return vec2f(-1.0);
    }
    let to_plane = dot(last.normal, ray.origin - last.position) / facing;
    let aside = point_on(ray, to_plane) - last.position;
    let curving = GUESS_CURVATURE * dot(aside, aside) / beam.leg_length;
    let shortfall = (GUESS_HEIGHT * beam.leg_length + curving) / facing;
    return vec2f(to_plane - shortfall, GUESS_WINDOW * shortfall);
}

// Where a ray meets the surface in a stretch, if it does.
struct Arrival {
    found: bool,
    along: f32,
    cluster: Cluster,
}

fn cross_stretch(ray: Ray, crossing: Crossing, guess: vec2f, offset: f32) -> Arrival {
    var arrival = Arrival();
    var budget = Budget(i32(surface.step_budget), offset);
    var crossed = crossed_balls(ray, select(0u, crossing.count, crossing.is_spray));
    loop {
        var cluster = open_cluster(crossing.stretch, crossing.count);
        if crossing.is_spray {
            cluster = next_cluster(ray, &crossed);
        }
        cluster.span = clamp(cluster.span, vec2f(0.0), vec2f(crossing.stretch.length));
        if cluster.span.x < cluster.span.y {
            let window = FIRST_WINDOW_CELLS * beam.leg_length;
            let march = march_cluster(ray, cluster, guess, window, &budget);
            arrival = Arrival(march.has_hit, march.along, cluster);
        }
        if arrival.found || all(crossed == vec4u(0u)) {
            break;
        }
    }
    return arrival;
}

// Returns whether a texel's ray meets the surface in the stretch, and if so stores the hit.
fn trace_stretch(texel: vec2u, crossing: Crossing, last: ptr<function, LastHit>) -> bool {
    let ray = camera_ray(texel);
    let offset = (ray.origin - beam.origin) + crossing.start * (ray.direction - beam.direction);
    let own = Ray(offset, ray.direction);
    let guess = select(guess_from(*last, own), vec2f(-1.0), crossing.is_spray);
    let arrival = cross_stretch(own, crossing, guess, jittered_share(texel));
    if arrival.found {
        let look = look_in_cluster(own, arrival.along, arrival.cluster);
        store_hit(texel, ray, crossing.start + arrival.along, look);
        *last = LastHit(point_on(own, arrival.along), normal_of(look, ray));
    }
    return arrival.found;
}
