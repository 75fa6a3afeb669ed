//! The playground's game, played through.

use ferrofx::{FerrofluidSettings, Headless};
use ferrofx_demo::asteroids::{Game, LEVELS, Outcome, SavedGame};

use crate::support::*;

const DT: f32 = 1.0 / 30.0;

fn game(gpu: &Headless, particle_size: f32) -> Game {
    Game::new(&gpu.into(), &FerrofluidSettings::new(particle_size).with_capacity(4096)).unwrap()
}

/// Plays for some seconds, with one rock as the magnet.
fn hold(gpu: &Headless, game: &mut Game, magnet: usize, seconds: f32) {
    (0..)
        .zip(&mut game.rocks)
        .for_each(|(index, rock)| rock.magnetism = f32::from(index == magnet));
    (0..(seconds / DT) as u32).for_each(|_| gpu.run(|frame| game.advance(frame, DT)).unwrap());
}

#[test]
fn each_level_is_won_rock_by_rock_and_the_liquid_tugs_and_spins_them() {
    let gpu = gpu();
    let mut game = game(&gpu, 0.08);
    for level in 1..=LEVELS {
        gpu.run(|frame| game.start(frame, level, 0)).unwrap();
        let before = game.rocks[1];
        hold(&gpu, &mut game, 0, 0.5);
        hold(&gpu, &mut game, 1, 0.7);
        assert!(game.rocks[1].position.distance(before.position) > 0.02);
        (1..game.rocks.len()).for_each(|magnet| hold(&gpu, &mut game, magnet, 3.0));
        // Drag alone would leave it turning about the same axis.
        assert!(game.rocks[1].spin.angle_between(before.spin) > 0.1);
        let last = game.rocks.len() - 1;
        hold(&gpu, &mut game, last, 1.5);
        assert!(matches!(game.outcome, Outcome::Won(1000..)), "level {level}: {:?}", game.shares);
    }
}

#[test]
fn the_short_cut_through_a_star_burns_too_much() {
    let gpu = gpu();
    let mut game = game(&gpu, 0.08);
    gpu.run(|frame| game.start(frame, 2, 0)).unwrap();
    hold(&gpu, &mut game, 2, 3.0);
    assert_eq!(game.outcome, Outcome::Lost, "{:?}", game.shares);
}

#[test]
fn a_saved_game_goes_on_from_a_file_and_running_out_of_time_loses_it() {
    let gpu = gpu();
    let mut original = game(&gpu, 0.08);
    gpu.run(|frame| original.start(frame, 3, 1234)).unwrap();
    hold(&gpu, &mut original, 1, 1.0);
    // A pause, in which the last impulses arrive.
    gpu.run(|frame| original.advance(frame, 0.0)).unwrap();
    let mut saving = gpu.run(|frame| original.save(frame)).unwrap();
    let bytes = saving.try_take().unwrap().unwrap().to_bytes();
    assert_refused(SavedGame::from_bytes(&bytes[..40]).map(drop), &["cut short"]);

    let mut resumed = game(&gpu, 0.1);
    resumed.resume(&(&gpu).into(), &SavedGame::from_bytes(&bytes).unwrap()).unwrap();
    let [ours, theirs] = [&mut resumed, &mut original].map(|game| {
        hold(&gpu, game, 2, 1.0);
        gpu.run(|frame| game.save(frame)).unwrap().try_take().unwrap().unwrap().to_bytes()
    });
    assert!(ours == theirs && resumed.progress.score == 1234);
    resumed.progress.seconds_left = 0.1;
    hold(&gpu, &mut resumed, 2, 0.2);
    assert_eq!(resumed.outcome, Outcome::Lost);
}
