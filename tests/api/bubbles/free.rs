//! Bubbles in the air.

use super::*;

impl Pet {
    fn emit(&mut self, free: &[FreeBubble]) {
        self.run(|bubbles, frame| bubbles.emit(frame, free));
    }

    /// After so many steps, which together take so many seconds.
    fn free_after(&mut self, seconds: f32, steps: u32) -> Vec<FreeBubble> {
        let mut free = Vec::new();
        for _ in 0..steps {
            self.run(|bubbles, frame| bubbles.step(frame, seconds / steps as f32));
            free = self.gpu.read(|frame| self.bubbles.read_free(frame)).unwrap();
        }
        free
    }
}

fn pets(count: u32, drift: &DriftSettings) -> [Pet; 2] {
    on_both_paths(&square(), &BubbleSettings::new(count)).map(|mut pet| {
        pet.bubbles.set_drift(drift).unwrap();
        pet
    })
}

fn assert_alike(a: &[FreeBubble], b: &[FreeBubble]) {
    assert_eq!(a.len(), b.len());
    for (a, b) in a.iter().zip(b) {
        assert!(Vec3::from(a.center).distance(b.center.into()) < 1e-3, "{a:?} {b:?}");
        assert_near(a.radius, b.radius, 1e-6);
    }
}

/// Drag in proportion to the speed through the air gives x = w t + (v - w) T (1 - exp(-t / T)).
#[test]
fn a_thrown_bubble_slows_to_the_wind_wherever_the_pet_goes() {
    let (wind, thrown) = (vec3(0.5, 0.0, -1.0), vec3(0.0, 3.0, 0.0));
    let drift = DriftSettings::default().with_wind(wind).with_rise(Vec3::ZERO).with_sway(0.0);
    for (mut pet, steps) in pets(9, &drift).into_iter().zip([40, 1]) {
        pet.run(|bubbles, frame| bubbles.step(frame, 5.0));
        pet.emit(&[FreeBubble::new(Vec3::ONE, 0.1).with_velocity(thrown)]);
        pet.bubbles
            .set_transform(Mat4::from_scale(vec3(3.0, 1.0, 0.2)).to_cols_array_2d())
            .unwrap();
        let expected = 1.0 + 1.5 * wind + (thrown - wind) * 0.6 * (1.0 - (-2.5_f32).exp());
        assert_alike(&pet.free_after(1.5, steps), &[FreeBubble::new(expected, 0.1)]);
    }
}

#[test]
fn they_rise_and_sway_alike_at_any_frame_rate_and_each_pops_once() {
    let mut runs = Vec::new();
    for steps in [1, 30] {
        for mut pet in pets(9, &DriftSettings::default()) {
            pet.emit(&[FreeBubble::new(Vec3::ZERO, 0.05); 100]);
            let free = pet.free_after(1.9, steps);
            let mean = free.iter().map(|own| Vec3::from(own.velocity)).sum::<Vec3>() / 100.0;
            assert!(mean.abs_diff_eq(0.24 * Vec3::Y, 0.02), "{mean}");
            let widest = free.iter().map(|own| own.center[0].abs()).fold(0.0, f32::max);
            assert!((0.05..=0.08).contains(&widest) && pet.progress().pop_count == 0, "{widest}");
            assert_near(pet.free_after(1.1, steps).len() as f64, 50, 15.0);
            assert!(pet.free_after(1.01, steps).is_empty());
            let progress = pet.progress();
            assert!(progress.pop_count == 100 && progress.clean == 0.0);
            assert!(progress.pops.iter().all(|pop| pop.center[1] > 0.1 && pop.radius == 0.05));
            runs.push(free);
        }
    }
    runs.iter().for_each(|run| assert_alike(run, &runs[0]));
}

#[test]
fn they_bud_off_at_their_rate_from_what_is_soapy_and_take_none_away() {
    let drift = DriftSettings::default().with_per_second(50.0).with_life_seconds(20.0);
    let [on_gpu, on_cpu] = pets(2000, &drift.with_sway(0.0)).map(|mut pet| {
        assert!(pet.free_after(0.0, 2).is_empty());
        assert_eq!(pet.free_after(0.5, 16).len(), 25);
        assert_eq!(pet.progress().clean, 0.0);
        let left = Scrub::shapes([Shape::plane(Vec3::ZERO, Vec3::X)]);
        pet.run(|bubbles, frame| bubbles.wipe_with(frame, &left));
        let free = pet.free_after(2.0, 8);
        assert_near(free.len() as f64, 25 + 50, 15.0);
        assert!(free[25..].iter().all(|own| own.center[0] > 0.0 && own.center[2] > 0.0));
        free
    });
    assert_alike(&on_gpu, &on_cpu);
}

#[test]
fn after_a_long_time_unseen_as_many_are_in_the_air_as_ever() {
    for steps in [1, 200] {
        for mut pet in pets(500, &DriftSettings::default().with_per_second(20.0)) {
            // They live for 3 s on average.
            assert_near(pet.free_after(20.0, steps).len() as f64, 60, 8.0);
            pet.run(Bubbles::reset);
            assert!(pet.free_after(0.0, 1).is_empty());
        }
    }
}

#[test]
fn a_share_of_the_wiped_come_loose_however_fast_those_leave() {
    for (count, share, leave_seconds) in [(400, 1.0, 0.3), (4000, 0.1, 0.0), (100_000, 0.004, 0.3)]
    {
        let [on_gpu, on_cpu] =
            pets(count, &DriftSettings::default().with_wiped_share(share)).map(|mut pet| {
                pet.bubbles
                    .set_style(&BubbleStyle::default().with_leave_seconds(leave_seconds))
                    .unwrap();
                pet.wipe(tap(0.3, 0.0, 0.35));
                let free = pet.free_after(0.4, 4);
                // About 38, less those whose slot another took.
                assert!((20..=50).contains(&free.len()), "{count}: {}", free.len());
                assert!(
                    free.iter().all(|own| (own.center[0] - 0.3).abs() < 0.36 + 2.0 * own.radius)
                );
                free
            });
        assert_alike(&on_gpu, &on_cpu);
    }
}

#[test]
fn a_tap_pops_those_in_its_way_and_none_behind_the_pet() {
    for mut pet in pets(0, &DriftSettings::default().with_rise(Vec3::ZERO).with_sway(0.0)) {
        pet.bubbles.set_transform(Mat4::from_scale(Vec3::splat(4.0)).to_cols_array_2d()).unwrap();
        let places = [[0.0, 0.0, 2.0], [0.29, 0.0, 1.0], [0.31, 0.0, 1.0], [0.0, 0.0, -1.0]];
        pet.emit(&places.map(|place| FreeBubble::new(place, 0.2)));
        pet.run(|bubbles, frame| bubbles.lather(frame, &tap(0.0, 0.0, 9.0)));
        pet.wipe(tap(0.0, 0.0, 0.1));
        let left: Vec<_> = pet.free_after(0.1, 1).iter().map(|own| own.center).collect();
        assert_eq!(left, places[2..]);
    }
}

#[test]
fn new_ones_replace_the_oldest_and_too_many_are_refused() {
    for mut pet in on_both_paths(&square(), &BubbleSettings::new(9).with_free_capacity(3)) {
        let sized = |radius: f32| FreeBubble::new(Vec3::ZERO, radius);
        pet.emit(&[1.0, 2.0].map(sized));
        pet.emit(&[3.0, 4.0].map(sized));
        let mut emit = |free: &[_]| pet.gpu.run(|frame| pet.bubbles.emit(frame, free));
        assert_refused(emit(&[sized(1.0); 4]), &["free_capacity"]);
        assert_refused(emit(&[sized(1.0), sized(f32::NAN)]), &["bubbles[1].radius"]);
        let radii: Vec<_> = pet.free_after(0.0, 1).iter().map(|own| own.radius).collect();
        assert_eq!(radii, [4.0, 2.0, 3.0]);
    }
}

#[test]
fn a_free_bubble_is_drawn_as_a_clear_one_in_the_world_in_every_style() {
    let still = BubbleStyle::default().with_wobble(0.0).with_iridescence(0.0);
    let [mut anchored, _] =
        on_both_paths(&speck(), &BubbleSettings::new(1).with_radius([0.5; 2]).with_lift(0.0));
    let expected = show(&mut anchored, 64, &still.clone().with_foam(0.0));
    for mut pet in pets(9, &DriftSettings::default()) {
        let away = Mat4::from_translation(50.0 * Vec3::X) * Mat4::from_scale(Vec3::splat(3.0));
        pet.emit(&[FreeBubble::new(Vec3::ZERO, 0.5)]);
        pet.bubbles.set_transform(away.to_cols_array_2d()).unwrap();
        for style in
            [still.clone(), still.clone().with_sorted(true), still.clone().with_merges(true)]
        {
            let error = difference(&show(&mut pet, 64, &style.with_foam(1.0)), &expected);
            assert!(coverage(&expected) > 100.0 && error < 1e-4, "{error}");
        }
    }
}
