//! Colours, and saved states.

use super::*;

const RED: Vec3 = vec3(1.0, 0.0, 0.0);
const BLUE: Vec3 = vec3(0.0, 0.2, 1.0);

impl Lab {
    fn state(&mut self) -> FerrofluidState {
        self.gpu.read(|frame| self.liquid.read_state(frame)).unwrap()
    }

    fn load(&mut self, state: &FerrofluidState) -> Result<()> {
        self.gpu.run(|frame| self.liquid.load_state(frame, state))
    }
}

#[test]
fn colours_run_into_their_mean_unless_told_not_to_and_reach_the_balls() {
    let gpu = gpu();
    for mixing in [0.0, 1.0] {
        let mut lab = Lab::new(&gpu, &weightless().with_color_mixing(mixing));
        let [reds, blues] = [(-3.0, 3.0, RED), (3.0, 2.5, BLUE)].map(|(x, radius, color)| {
            let drop = Shape::sphere([x, 0.0, 0.0], radius);
            gpu.run(|frame| lab.liquid.spawn_colored(frame, &drop, Vec3::ZERO, color)).unwrap()
                as f32
        });
        let colors: Vec<Vec3> =
            lab.run(600).particles().iter().map(|it| it.color().into()).collect();
        let mean = (reds * RED + blues * BLUE) / (reds + blues);
        let all_near = |wanted: &[Vec3], within: f32| {
            colors.iter().all(|color| wanted.iter().any(|it| it.abs_diff_eq(*color, within)))
        };
        assert!(mean.abs_diff_eq(colors.iter().sum::<Vec3>() / colors.len() as f32, 3e-3));
        assert!(if mixing == 0.0 { all_near(&[RED, BLUE], 1e-3) } else { all_near(&[mean], 0.02) });
        assert!(
            lab.balls()
                .iter()
                .zip(&colors)
                .all(|(ball, it)| it.abs_diff_eq(ball.color.into(), 1e-6))
        );
    }
    assert_eq!(Particle::default().color(), [1.0; 3]);
    let glaring = Stream::new(Vec3::ZERO, Vec3::X, 1.0).with_color([2.0; 3]);
    assert_refused(
        Lab::new(&gpu, &weightless()).liquid.set_streams(&[glaring]),
        &["streams[0].color"],
    );
}

#[test]
fn a_resumed_run_equals_the_one_that_played_on() {
    let (gpu, dt) = (gpu(), 1.0 / 50.0);
    let settings = FerrofluidSettings::new(1.0).with_capacity(2048).with_seed(4);
    let rock = solid_of(&gpu, &ferrofx_kit::meshes::rock(3.0), 16);
    let play = |lab: &mut Lab, frames: std::ops::Range<u8>| {
        for frame in frames {
            // Two are long, one on each side of the save.
            let dt = if [38, 40].contains(&frame) { 0.2 } else { dt };
            let x = 0.2 * f32::from(frame) - 14.0;
            let shape = rock.instance([x, 2.0, 0.0], glam::Quat::IDENTITY, Vec3::ONE);
            let moving = Obstacle::new(shape).with_velocity(0.15 / dt * Vec3::X);
            let jet = Stream::new([-x, 12.0, 1.0], [0.0, -40.0, 0.0], 1.2).with_color(RED);
            lab.liquid.set_magnets(&[Magnet::dipole(-12.0 * Vec3::Y, Vec3::Y, 14.0)]).unwrap();
            lab.liquid.set_streams(&[jet]).unwrap();
            lab.liquid.set_drains(&[Shape::sphere([4.0, 0.0, 0.0], 1.0)]).unwrap();
            lab.frame(&[floor(), Collider::new(moving)], dt);
        }
    };
    let mut original = Lab::pool(&gpu, &settings, 5.0);
    play(&mut original, 0..40);
    let saved = FerrofluidState::from_bytes(&original.state().to_bytes()).unwrap();
    // Into one that has a past of its own, and other room.
    let mut resumed = Lab::pool(&gpu, &settings.with_capacity(3000).with_seed(5), 7.0);
    resumed.run(3).load(&saved).unwrap();
    assert!(resumed.balls() == original.balls()[..saved.count() as usize]);
    [&mut original, &mut resumed].into_iter().for_each(|lab| play(lab, 40..60));
    assert!(original.state() == resumed.state() && original.state() != saved);
}

#[test]
fn format_1_loads_and_what_does_not_fit_or_is_damaged_is_refused() {
    let floats = |values: &[f32]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    let words = [
        vec![1, 1, 1, 1, 0.5_f32.to_bits(), 7, 0, 5, 0, 0, 0],
        [floats(&[2.0, 4.0, 6.0]), vec![1], floats(&[1.0, 0.0, 0.0]), vec![0]].concat(),
        [floats(&[0.0, 1.0, 0.0]), vec![1023 << 10], floats(&[0.0; 4])].concat(),
        floats(&[0.0; 7 + 4]),
    ];
    let body = words.concat().into_iter().flat_map(u32::to_le_bytes);
    let bytes: Vec<u8> = b"FFXFERRO".iter().copied().chain(body).collect();
    let bytes = sealed(&bytes);
    let (gpu, state) = (gpu(), FerrofluidState::from_bytes(&bytes).unwrap());
    assert_eq!(state.to_bytes(), bytes);
    let mut lab =
        Lab::new(&gpu, &FerrofluidSettings::new(0.5).with_time_step(STEP).with_gravity(Vec3::ZERO));
    lab.load(&state).unwrap();
    let expected = Particle::new([1.0, 2.0, 3.0]).with_velocity([0.5, 0.0, 0.0]);
    assert_eq!(lab.particles(), [expected.with_color([1.0, 0.0, 1.0])]);
    assert_eq!(lab.census(&[]).turned_away, 7);

    let mut other = Lab::pool(&gpu, &weightless(), 2.0);
    assert_refused(other.load(&state), &["particle_size", "0.5"]);
    let mut small = Lab::new(&gpu, &weightless().with_capacity(3));
    assert_refused(small.load(&other.state()), &["particles in the state", "capacity"]);
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(FerrofluidState::from_bytes(&flipped).is_err(), "byte {at}");
    }
    let with = |at: usize, word: u32| FerrofluidState::from_bytes(&with_word(&bytes, at, word));
    assert_refused(with(8, 2), &["version 2", "newer"]);
    assert_refused(with(12, u32::MAX), &["cut short"]);
    assert_refused(with(52, f32::NAN.to_bits()), &["particle 0", "damaged"]);
    assert_refused(with(140, 9e9_f32.to_bits()), &["stream 0", "damaged"]);
}
