//! One substep of a crowd, against a sum over all pairs in f64.

use glam::DVec3;

use super::*;

/// The velocities after a substep with no magnet, gravity or air, and the least viscosity.
fn exact_velocities(particles: &[Particle]) -> Vec<Vec3> {
    let states: Vec<[DVec3; 2]> = (particles.iter())
        .map(|particle| [particle.position, particle.velocity].map(|v| Vec3::from(v).as_dvec3()))
        .collect();
    let nearness = |distance: f64| (1.0 - distance / 2.0).max(0.0);
    let pressure_at = |[position, _]: &[DVec3; 2]| {
        let terms = states.iter().map(|[other, _]| nearness(position.distance(*other)).powi(3));
        60.0 / 2.0707 * (terms.sum::<f64>() / 2.0707 - 1.0).clamp(0.0, 1.0)
    };
    let pressures: Vec<f64> = states.iter().map(pressure_at).collect();
    let velocity_of = |own: usize| {
        let push = |other: usize| {
            let [offset, parting] = [0, 1].map(|part| states[own][part] - states[other][part]);
            let (away, distance) = offset.normalize_and_length();
            let pressure = 1.5 * (pressures[own] + pressures[other]) * nearness(distance).powi(2);
            let core = 40.0 * (0.9 - distance).max(0.0);
            let damping = 0.35 * nearness(distance) * parting.dot(away);
            let cohesion = 0.20959 * distance * (1.0 - distance.powi(2) / 9.0).max(0.0).powi(2);
            (pressure + core - damping - cohesion) * away
        };
        let force: DVec3 = (0..states.len()).filter(|&other| other != own).map(push).sum();
        (states[own][1] + f64::from(STEP) * force).clamp_length_max(8.0).as_vec3()
    };
    (0..states.len()).map(velocity_of).collect()
}

#[test]
fn every_neighbour_counts_once_however_dense_the_crowd_and_wherever_it_is() {
    let mut lab = Lab::new(&gpu(), &weightless().with_air_resistance(0.0).with_viscosity(0.0));
    let mut random = ferrofx_kit::reference::Random(3);
    let mut vector = |size: Vec3| size * Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0)));
    // A mist, a liquid, a crush, and a thread that is several times as long as the table is wide.
    let crowds = [Vec3::splat(20.0), Vec3::splat(5.0), Vec3::splat(3.0), vec3(150.0, 1.0, 1.0)];
    for half_size in crowds {
        for center in [Vec3::ZERO, vec3(32.0, -64.0, 1.0), vec3(-96.0, 1023.0, -700.0)] {
            let crowd = [(); 1201].map(|()| {
                Particle::new(center + vector(half_size)).with_velocity(vector(Vec3::ONE))
            });
            lab.replace(&crowd);
            let errors = (lab.run(1).particles().into_iter().zip(exact_velocities(&crowd)))
                .map(|(ours, exact)| exact.distance(ours.velocity.into()));
            let worst = errors.fold(0.0, f32::max);
            // Densities are rounded to 2^-13 a neighbour, and the pressure is 14 times that. One
            // missed neighbour at a distance of 2 would make an error of 0.01.
            assert!(worst < 3e-3, "{half_size} at {center}: {worst}");
        }
    }
}
