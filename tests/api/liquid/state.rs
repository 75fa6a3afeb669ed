//! Repeating a run, and going on from a saved one.

use super::*;

fn fountain(gpu: &Headless, seed: u64) -> Tank {
    let mut tank = Tank::new(gpu, &water([1.0, 0.8, 0.6]).with_seed(seed).with_viscosity(5.0));
    tank.liquid.set_colliders(&[Collider::new(Shape::sphere([0.7, 0.1, 0.3], 0.17))]).unwrap();
    let jet = Stream::new([0.8, 0.7, 0.3], [-1.0, -1.0, 0.0], 0.08).with_color([1.0, 0.0, 0.0]);
    tank.liquid.set_streams(&[jet]).unwrap();
    tank.liquid.set_drains(&[Shape::sphere([1.0, 0.0, 0.0], 0.2)]).unwrap();
    tank.spawn(between(Vec3::ZERO, [0.4, 0.6, 0.6]), Vec3::ZERO);
    tank
}

#[test]
fn a_seed_gives_the_same_liquid_at_30_and_at_144_hz() {
    let gpu = gpu();
    let run = |seed: u64, rate: u32| {
        let mut tank = fountain(&gpu, seed);
        (0..rate).for_each(|_| tank.step(1.0 / rate as f32));
        tank.particles()
    };
    let slow = run(1, 30);
    assert!(slow == run(1, 144) && slow != run(2, 30));
}

#[test]
fn a_saved_liquid_goes_on_exactly_as_the_original_does() {
    let gpu = gpu();
    let mut original = fountain(&gpu, 1);
    let saved = LiquidState::from_bytes(&original.run(0.4).state().to_bytes()).unwrap();
    let mut resumed = fountain(&gpu, 2);
    resumed.run(0.1);
    // The first frame to carry the load is dropped.
    resumed.liquid.load_state(&mut gpu.context().frame(&mut encoder(&gpu)), &saved).unwrap();
    let [first, second] = [&mut original, &mut resumed].map(|tank| tank.run(0.3).state());
    assert!(first == second && first != saved);

    gpu.run(|frame| original.liquid.reset(frame)).unwrap();
    original.spawn(between(Vec3::ZERO, [0.4, 0.6, 0.6]), Vec3::ZERO);
    assert!(original.run(0.4).state() == saved);
}

#[test]
fn a_state_keeps_its_speed_under_another_time_step() {
    let (gpu, usual) = (gpu(), water([0.6, 2.0, 0.6]));
    let mut tank = Tank::new(&gpu, &usual);
    tank.spawn(between([0.2, 1.6, 0.2], [0.4, 1.8, 0.4]), Vec3::ZERO);
    let falling = tank.run(0.2).state();
    for time_step in [FRAME, 0.25 * FRAME] {
        let other = usual.clone().with_time_step(time_step);
        assert_refused(tank.liquid.set_settings(&other), &["time_step", "new one"]);
        let mut resumed = Tank::new(&gpu, &other);
        resumed.load(&falling).unwrap();
        assert_share(resumed.run(0.1).all().velocity[1], -0.3 * GRAVITY, 0.002);
    }
}

#[test]
fn format_1_loads_and_what_does_not_fit_or_is_damaged_is_refused() {
    let floats = |values: &[f32]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    let words = [
        // The version, the cells, how many of those have a pressure, and the time step.
        vec![1, 4, 4, 4, 1, (1.0_f32 / 120.0).to_bits()],
        vec![1, 0, 0, SIZE.to_bits(), 7, 0, 5, 0, 0, 0],
        [floats(&[1.92, 3.84, 5.76]), vec![257], floats(&[0.0; 3]), vec![0]].concat(),
        [vec![0x3c00, 0], floats(&[0.5]), vec![1023 << 10], vec![0; 4]].concat(),
        vec![21, 0.25_f32.to_bits()],
    ];
    let body = words.concat().into_iter().flat_map(u32::to_le_bytes);
    let bytes = sealed(&b"FFXLIQID".iter().copied().chain(body).collect::<Vec<u8>>());
    let (gpu, state) = (gpu(), LiquidState::from_bytes(&bytes).unwrap());
    let mut tank = Tank::new(&gpu, &water([0.4; 3]));
    tank.load(&state).unwrap();
    assert_eq!(tank.state().to_bytes(), bytes);
    let particle = tank.particles()[0];
    assert!(Vec3::from(particle.position).distance(vec3(0.1, 0.2, 0.3)) < 1e-6);
    assert_eq!((particle.color(), tank.census(&[]).turned_away), ([1.0, 0.0, 1.0], 7));
    // A larger box takes it too.
    assert!(Tank::new(&gpu, &water([1.0; 3])).load(&state).is_ok());

    assert_refused(Tank::new(&gpu, &water([0.2; 3])).load(&state), &["particle", "bounds"]);
    let coarse = LiquidSettings::water(0.1, Vec3::ZERO, Vec3::ONE);
    assert_refused(Tank::new(&gpu, &coarse).load(&state), &["particle_size", "0.05"]);
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(LiquidState::from_bytes(&flipped).is_err(), "byte {at}");
        assert!(LiquidState::from_bytes(&bytes[..at]).is_err(), "cut at {at}");
    }
    let with =
        |word: usize, value: u32| LiquidState::from_bytes(&with_word(&bytes, 8 + 4 * word, value));
    assert_refused(with(0, 2), &["version 2", "newer"]);
    assert_refused(with(4, u32::MAX), &["cut short"]);
    assert_refused(with(5, 0), &["time_step"]);
    assert_refused(with(26, f32::NAN.to_bits()), &["particle 0", "damaged"]);
    // Two half floats, which as one float are a NaN.
    assert_eq!(with(24, u32::MAX).unwrap(), with(24, u32::MAX).unwrap());
    assert_ne!(with(24, u32::MAX).unwrap(), state);
    assert_refused(with(33, f32::NAN.to_bits()), &["pressure"]);
    assert_refused(FerrofluidState::from_bytes(&bytes), &["ferrofluid"]);
}
