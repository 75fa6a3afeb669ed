//! Saving, scrolling, sleeping, and frames that are dropped.

use super::*;

fn burning(gpu: &Headless) -> Gas {
    let settings = coarse(GasSettings::campfire(3.0), 12).with_colored(true);
    let mut gas = Gas::new(gpu.context(), &settings).unwrap();
    let fire = GasEmitter::campfire([0.0; 3], 3.0).with_smoke(1.0).with_color([0.9, 0.1, 0.1]);
    gas.set_emitters(&[fire]).unwrap();
    gas.set_obstacles(&[Shape::sphere([0.2, 1.0, 0.0], 0.3).into()]).unwrap();
    gas
}

#[test]
fn a_loaded_state_goes_on_as_the_original_does() {
    let gpu = gpu();
    let (mut original, mut copy) = (burning(&gpu), burning(&gpu));
    gpu.run(|frame| original.follow(frame, [0.3, 0.0, -0.3])).unwrap();
    run(&gpu, &mut original, 15);
    let saved = GasState::from_bytes(&state_of(&gpu, &mut original).to_bytes()).unwrap();
    gpu.run(|frame| copy.load_state(frame, &saved)).unwrap();
    assert_eq!(copy.volume(), original.volume());
    let [original, copy] = [original, copy].map(|mut gas| {
        run(&gpu, &mut gas, 10);
        state_of(&gpu, &mut gas)
    });
    assert!(original == copy && original != saved && smoke_where(&copy, |_| true) > 1.0);
}

/// The velocity is carried through a corner of the textures that the voxels use too. Only on some
/// sizes does rounding reach past that corner, to what the last step left there.
#[test]
fn a_step_takes_nothing_from_the_last_but_the_state() {
    let gpu = gpu();
    for (side, scale) in [(5, 3), (6, 1), (7, 2), (11, 2), (14, 4), (28, 2)] {
        let settings = cells([side, 5, 7]).with_voxel_scale(scale).with_wind([9.0; 3]);
        let swirl = |place: Vec3| 4.0 * Vec3::ONE.cross(place - 3.0);
        let hot = |place: Vec3| [1.0, 5000.0 + 100.0 * place.x, 0.0];
        let mut original = filled(&gpu, &settings, swirl, hot);
        run(&gpu, &mut original, 2);
        let mut copy = Gas::new(gpu.context(), &settings).unwrap();
        let saved = state_of(&gpu, &mut original);
        gpu.run(|frame| copy.load_state(frame, &saved)).unwrap();
        let [original, copy] = [original, copy].map(|mut gas| {
            run(&gpu, &mut gas, 2);
            state_of(&gpu, &mut gas)
        });
        assert!(original == copy && original != saved, "{side} cells of {scale} voxels");
    }
}

#[test]
fn a_state_is_stretched_over_another_grid() {
    let gpu = gpu();
    let ramp = |place: [f32; 3]| [place[0], 0.0, 0.0];
    let state = GasState::from_fn([8, 4, 4], 2, |place| [0.0, 0.0, place[1]], ramp).unwrap();
    let mut gas = Gas::new(gpu.context(), &cells([4, 8, 5]).with_colored(true)).unwrap();
    gpu.run(|frame| gas.load_state(frame, &state)).unwrap();
    let found = probe(&gpu, &mut gas, [1.5, 5.0, 2.0]);
    assert_near(found.smoke, 3.0, 0.01);
    assert_near(found.velocity[2], 2.5, 0.01);
}

#[test]
fn format_1_loads_from_literal_bytes_and_damage_is_named() {
    // Two cells each way, a voxel to each, no colour, after 7 steps, scrolled by -1 along Z.
    let header = [1, 2, 2, 2, 1, 0, 7, 0, 0, u32::MAX, 0, 0, 0, 4_f32.to_bits()];
    let mut fields = [0_u32; 3 * 27 + 16 + 2 * 8];
    fields[3 + 1] = 0.5_f32.to_bits();
    // In the last voxel: smoke 1 and heat 512, fuel 0.5 and no flame.
    fields[111..].copy_from_slice(&[0x6000_3c00, 0x0000_3800]);
    let words = header.into_iter().chain(fields).flat_map(u32::to_le_bytes);
    let bytes = sealed(&b"FFXGAS3D".iter().copied().chain(words).collect::<Vec<_>>());
    let state = GasState::from_bytes(&bytes).unwrap();
    assert_eq!(state.face_velocity([1, 0, 0]), Some([0.0, 2.0, 0.0]));
    assert_eq!(state.contents([1, 1, 1]), Some([1.0, 512.0, 0.5, 0.0]));
    assert_eq!((state.contents([2, 0, 0]), state.to_bytes()), (None, bytes.clone()));

    let mut flipped = bytes.clone();
    flipped[100] ^= 1;
    for (bytes, word) in [
        (b"FFXFLUID".to_vec(), "not a gas"),
        (bytes[..200].to_vec(), "cut short"),
        ([&bytes[..], &[0]].concat(), "added"),
        (flipped, "checksum"),
        (with_word(&bytes, 8, 2), "version 2"),
        (with_word(&bytes, 12, u32::MAX), "resolution"),
        (with_word(&bytes, 12, 2000), "cut short"),
        (with_word(&bytes, 64, f32::NAN.to_bits()), "velocity"),
        (with_word(&bytes, bytes.len() - 8, 0x7c00), "voxel"),
    ] {
        assert_refused(GasState::from_bytes(&bytes), &[word]);
    }
}

#[test]
fn format_1_loads_colours_from_literal_bytes() {
    let header = [1, 2, 2, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 60_f32.to_bits()];
    // Half floats: a smoke of 1 in every voxel, and then its red, green, blue and sum.
    let (smoke, tint) = ([0x3c00, 0], [0x3800_3c00, 0x3c00_3400]);
    let words = [&header[..], &[0; 3 * 27 + 16], &smoke.repeat(8), &tint.repeat(8)].concat();
    let words = words.into_iter().flat_map(u32::to_le_bytes);
    let bytes = sealed(&b"FFXGAS3D".iter().copied().chain(words).collect::<Vec<_>>());
    let (gpu, state) = (gpu(), GasState::from_bytes(&bytes).unwrap());
    assert_eq!(state.contents([1, 0, 1]), Some([1.0, 0.0, 0.0, 0.0]));
    let mut gas = Gas::new(gpu.context(), &cells([2; 3]).with_colored(true)).unwrap();
    gpu.run(|frame| gas.load_state(frame, &state)).unwrap();
    let colors = gpu.read(|frame| frame.read_texture(gas.color_texture().unwrap())).unwrap();
    assert_eq!(ferrofx_kit::reference::half_texels(&colors)[0], [1.0, 0.5, 0.25, 1.0]);
    assert_eq!(state.to_bytes(), bytes);
}

#[test]
fn an_emitter_whose_solid_was_dropped_goes_on_while_bursts_come_and_go() {
    let gpu = gpu();
    let smoke_after = |drops_solid: bool| {
        let mut gas = Gas::new(gpu.context(), &cells([4; 3])).unwrap();
        let ground = Solid::terrain(gpu.context(), &[1.0; 4], [2; 2], [4.0; 2]).unwrap();
        let steady = GasEmitter::new(ground.shape()).with_smoke(1.0);
        let puff = GasEmitter::new(Shape::sphere([2.0; 3], 1.0)).with_burst_seconds(0.02);
        gas.set_emitters(&[steady]).and(gas.burst(&[puff])).unwrap();
        let kept = (!drops_solid).then_some(ground);
        run(&gpu, &mut gas, 3);
        gas.burst(&[puff]).unwrap();
        gpu.run(|frame| gas.reset(frame)).unwrap();
        run(&gpu, &mut gas, 2);
        if kept.is_none() {
            assert_refused(gas.set_emitters(&[steady]), &["emitters[0]"]);
        }
        smoke_where(&state_of(&gpu, &mut gas), |_| true)
    };
    let [kept, dropped] = [false, true].map(smoke_after);
    assert!(kept > 0.0 && dropped == kept, "{dropped}, and {kept} with the solid kept");
}

#[test]
fn following_and_a_new_time_step_leave_the_gas_where_it_is_and_as_fast() {
    let gpu = gpu();
    let settings = cells([12; 3]).with_voxel_scale(2).with_wind([0.0, 0.0, 3.0]);
    let mut gas = filled(&gpu, &settings, |place| place, |place| [place.x, 0.0, 0.0]);
    let before = probe(&gpu, &mut gas, [7.3, 2.0, 5.0]);
    gpu.run(|frame| gas.follow(frame, [4.2, -2.6, 0.0])).unwrap();
    gpu.run(|frame| gas.set_settings(frame, &settings.with_time_step(0.1))).unwrap();
    assert_eq!(gas.volume().origin, [4.0, -3.0, 0.0]);
    let after = probe(&gpu, &mut gas, [7.3, 2.0, 5.0]);
    assert_near(after.smoke, before.smoke, 1e-4);
    assert!(Vec3::from(after.velocity).abs_diff_eq(before.velocity.into(), 0.02));
    for point in [[15.0, 2.0, 5.0], [1.0, 2.0, 5.0]] {
        let fresh = probe(&gpu, &mut gas, point);
        assert!(fresh.smoke == 0.0 && Vec3::from(fresh.velocity).abs_diff_eq(3.0 * Vec3::Z, 0.01));
    }
}

#[test]
fn an_empty_gas_records_nothing_and_wakes_the_same_however_late_it_heard() {
    let gpu = Headless::with_device(wgpu::Features::TIMESTAMP_QUERY, Default::default()).unwrap();
    let puff = GasEmitter::new(Shape::sphere([0.0; 3], 0.4)).with_smoke(1.0).with_heat(300.0);
    let settings =
        GasSettings::new([2; 3]).with_box([-1.0; 3], [1.0; 3], 8).with_wind([0.1, 0.0, 0.0]);
    let settings =
        settings.with_smoke_dissipation(60.0).with_heat_dissipation(60.0).with_turbulence(1.0);
    let mut canvas = Canvas::new(&gpu, [8; 2]);
    let [heard, unheard] = [1, 30].map(|steps_a_submit| {
        let mut gas = Gas::new(gpu.context(), &settings).unwrap();
        assert!(gas.is_asleep());
        gas.burst(&[puff]).unwrap();
        run(&gpu, &mut gas, 2);
        canvas.prepare(&canvas.input(front_camera()), |frame, view| gas.prepare(frame, view));
        assert!(
            !gas.is_asleep() && coverage(&canvas.draw(|pass, view| gas.draw(pass, view))) > 1.0
        );
        for _ in 0..30 / steps_a_submit {
            gpu.run(|frame| (0..steps_a_submit).try_for_each(|_| gas.step(frame, DT))).unwrap();
        }
        assert_eq!(gas.is_asleep(), steps_a_submit == 1);
        gpu.run(|frame| gas.follow(frame, [0.3, 0.0, 0.0])).unwrap();
        if gas.is_asleep() {
            gpu.context().set_timing(true).unwrap();
            let timings = gpu.read(|frame| {
                gas.step(frame, 0.0).and(gas.prepare(frame, &canvas.view))?;
                frame.read_timings()
            });
            gpu.context().set_timing(false).unwrap();
            assert!(timings.unwrap().is_empty());
            assert_eq!(coverage(&canvas.draw(|pass, view| gas.draw(pass, view))), 0.0);
        }
        gas.burst(&[puff]).unwrap();
        run(&gpu, &mut gas, 5);
        state_of(&gpu, &mut gas)
    });
    assert!(heard == unheard && smoke_where(&heard, |_| true) > 0.0);
}

#[test]
fn loads_scrolls_and_resets_take_effect_once_though_their_encoder_is_dropped_late() {
    let gpu = gpu();
    let mut source = burning(&gpu);
    run(&gpu, &mut source, 8);
    let saved = state_of(&gpu, &mut source);
    type Change<'a> = &'a dyn Fn(&mut Gas, &mut Frame<'_>) -> Result<()>;
    let changes: [Change<'_>; 3] = [
        &|gas, frame| gas.load_state(frame, &saved),
        &|gas, frame| gas.follow(frame, [0.5, 0.0, 0.0]),
        &|gas, frame| gas.reset(frame),
    ];
    for change in changes {
        let [plain, dropped, queued] = [0, 1, 2].map(|fate| {
            let mut gas = burning(&gpu);
            run(&gpu, &mut gas, 3);
            let [mut first, mut second] = [(); 2].map(|()| encoder(&gpu));
            change(&mut gas, &mut gpu.context().frame(&mut first)).unwrap();
            let mut first = Some(first);
            first.take_if(|_| fate == 0).into_iter().for_each(|it| gpu.submit(it).unwrap());
            gas.step(&mut gpu.context().frame(&mut second), DT).unwrap();
            first.filter(|_| fate == 2).into_iter().for_each(|it| gpu.submit(it).unwrap());
            gpu.submit(second).unwrap();
            run(&gpu, &mut gas, 2);
            state_of(&gpu, &mut gas)
        });
        assert!(plain == dropped && plain == queued);
    }
}

#[test]
fn a_spent_preset_goes_to_sleep() {
    let gpu = gpu();
    for (settings, emitter) in [
        (GasSettings::explosion(6.0), GasEmitter::explosion([0.0, 0.5, 0.0], 6.0)),
        (GasSettings::campfire(3.0), GasEmitter::campfire([0.0; 3], 3.0).with_burst_seconds(0.5)),
    ] {
        let small = settings.for_phones().for_phones().with_voxel_scale(1);
        let mut gas = Gas::new(gpu.context(), &small).unwrap();
        gas.burst(&[emitter]).unwrap();
        let frames = (0..300).find(|_| {
            gpu.run(|frame| gas.step(frame, 1.0 / 15.0)).unwrap();
            gas.is_asleep()
        });
        assert!(frames.is_some_and(|frames| frames > 15), "asleep after {frames:?} frames");
    }
}
