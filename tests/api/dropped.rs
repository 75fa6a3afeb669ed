//! Hosts that drop encoders: all of them while minimised, or one after the next was recorded.

use ferrofx::*;

use crate::support::*;

const DT: f32 = 1.0 / 60.0;

type Call<'a, T> = &'a dyn Fn(&mut T, &mut Frame<'_>) -> Result<()>;

/// Records two encoders before it submits any, and submits the first only if it is kept.
fn overlap<T>(gpu: &Headless, effect: &mut T, calls: [Call<'_, T>; 2], keeps_first: bool) {
    let [first, second] = calls.map(|call| {
        let mut encoder = encoder(gpu);
        call(effect, &mut gpu.context().frame(&mut encoder)).unwrap();
        encoder
    });
    if keeps_first {
        gpu.submit(first).unwrap();
    } else {
        drop(first);
    }
    gpu.submit(second).unwrap();
}

/// 0 on OpenGL, which keeps no such report.
fn allocated_bytes(gpu: &Headless) -> u64 {
    gpu.device().generate_allocator_report().map_or(0, |report| report.total_allocated_bytes)
}

fn blot(x: f32) -> [Brush; 1] {
    [Brush::new(Shape::sphere([x, 0.5, 0.0], 0.15)).with_emit(1.0)]
}

#[test]
fn an_edit_of_a_fluid_happens_once_and_before_what_follows_it() {
    let gpu = gpu();
    let grey = FluidState::from_fn([8, 8], 1, |_| [0.0; 2], |_| [0.25; 4]).unwrap();
    let wall = [Obstacle::new(Shape::sphere([0.75, 0.5, 0.0], 0.1))];
    // Each with the densities that it leaves of an old blot, and of the new one.
    let edits: [(Call<'_, Fluid>, [f32; 2]); 5] = [
        (&|fluid, frame| fluid.reset(frame), [0.0, 1.0]),
        (&|fluid, frame| fluid.load_state(frame, &grey), [0.25, 1.25]),
        (&|fluid, frame| fluid.resize(frame, [48, 48]), [1.0, 1.0]),
        (&|fluid, frame| fluid.scroll_to(frame, [0.5, 0.75, 0.0]), [1.0, 1.0]),
        (&|fluid, frame| fluid.set_obstacles(frame, &wall), [1.0, 0.0]),
    ];
    for (edit, expected) in edits {
        for keeps_first in [false, true] {
            let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new([32, 32])).unwrap();
            // The very first frame is dropped late too.
            let (step, old): (Call<'_, Fluid>, Call<'_, Fluid>) =
                (&|fluid, frame| fluid.step(frame, DT), &|fluid, frame| {
                    fluid.paint(frame, &blot(0.25), 1.0)
                });
            overlap(&gpu, &mut fluid, [step, old], keeps_first);
            overlap(
                &gpu,
                &mut fluid,
                [edit, &|fluid, frame| fluid.paint(frame, &blot(0.75), 1.0)],
                keeps_first,
            );
            let points = [[0.25, 0.5, 0.0], [0.75, 0.5, 0.0]];
            let probes = gpu.read(|frame| fluid.read_probes(frame, &points)).unwrap();
            (0..2).for_each(|at| assert_near(probes[at].density, expected[at], 1e-5));
        }
    }
}

#[test]
fn a_reset_of_liquid_or_bubbles_happens_once_and_before_what_follows_it() {
    let gpu = gpu();
    let row = |count| (0..count).map(|x| Particle::new([x as f32, 0.0, 0.0])).collect::<Vec<_>>();
    let down = Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0]);
    for keeps_first in [false, true] {
        let mut liquid = Ferrofluid::new(gpu.context(), &FerrofluidSettings::phone(0.1)).unwrap();
        gpu.run(|frame| liquid.add_particles(frame, &row(50))).unwrap();
        let reset: Call<'_, Ferrofluid> = &|liquid, frame| liquid.reset(frame);
        overlap(
            &gpu,
            &mut liquid,
            [reset, &|liquid, frame| liquid.add_particles(frame, &row(7))],
            keeps_first,
        );
        assert_eq!(gpu.read(|frame| liquid.read_census(frame, &[])).unwrap().all.count, 7);

        let mut bubbles =
            Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(4000)).unwrap();
        let clear: Call<'_, Bubbles> =
            &|bubbles, frame| bubbles.wipe_all(frame).and(bubbles.read_progress(frame)).map(drop);
        let lather: Call<'_, Bubbles> =
            &|bubbles, frame| bubbles.lather(frame, &Swipe::new(down, down, 0.8));
        overlap(&gpu, &mut bubbles, [clear, lather], keeps_first);
        let clean = gpu.read(|frame| bubbles.read_progress(frame)).unwrap().clean;
        assert_near(clean, 1.0 - std::f32::consts::PI * 0.8 * 0.8 / 4.0, 0.03);
    }
}

#[test]
fn a_step_finds_its_magnets_though_the_frame_that_sent_them_is_dropped_late() {
    let gpu = gpu();
    let mut liquid =
        Ferrofluid::new(gpu.context(), &FerrofluidSettings::phone(0.1).with_gravity([0.0; 3]))
            .unwrap();
    gpu.run(|frame| liquid.add_particles(frame, &[Particle::new([0.0; 3])])).unwrap();
    liquid.set_magnets(&[Magnet::attractor([1.0, 0.0, 0.0], 3.0)]).unwrap();
    let step: Call<'_, Ferrofluid> = &|liquid, frame| liquid.step(frame, DT);
    overlap(&gpu, &mut liquid, [step, step], false);
    assert!(gpu.read(|frame| liquid.read_particles(frame)).unwrap()[0].velocity[0] > 0.0);
}

#[test]
fn frames_in_flight_give_the_very_same_fluid_as_frames_that_are_waited_for() {
    let gpu = gpu();
    let play = |in_flight: usize| {
        let settings = FluidSettings::new([24, 20]).with_vorticity(3.0).with_viscosity(1e-4);
        let mut fluid = Fluid::new(gpu.context(), &settings).unwrap();
        let mut encoders = std::collections::VecDeque::new();
        for number in 0..16_u8 {
            let (mut encoder, x) = (encoder(&gpu), 0.3 + 0.02 * f32::from(number.min(8)));
            let mut recording = gpu.context().frame(&mut encoder);
            let frame = &mut recording;
            let speed = if number < 8 { 0.02 / DT } else { 0.0 };
            let walker =
                Obstacle::new(Shape::sphere([x, 0.4, 0.0], 0.1)).with_velocity([speed, 0.0, 0.0]);
            fluid
                .scroll_to(frame, [x, 0.4, 0.0])
                .and(fluid.set_obstacles(frame, &[walker]))
                .unwrap();
            fluid
                .paint(frame, &[blot(x)[0].with_push([0.0, 3.0, 0.0])], DT)
                .and(fluid.step(frame, DT))
                .unwrap();
            drop(recording);
            encoders.push_back(encoder);
            if encoders.len() > in_flight {
                gpu.submit(encoders.pop_front().unwrap()).unwrap();
            }
        }
        encoders.into_iter().for_each(|encoder| gpu.submit(encoder).unwrap());
        gpu.read(|frame| fluid.read_state(frame)).unwrap()
    };
    assert!(play(0) == play(3));
}

#[test]
fn a_minimised_game_piles_up_no_memory_and_loses_no_edit() {
    let gpu = gpu();
    let mut blobs = metaballs(&gpu, &[]);
    let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new([64, 64])).unwrap();
    let mut saved = Fluid::new(gpu.context(), &FluidSettings::new([64, 64])).unwrap();
    let mut liquid = Ferrofluid::new(gpu.context(), &FerrofluidSettings::phone(0.1)).unwrap();
    let state = gpu
        .read(|frame| fluid.paint(frame, &blot(0.75), 1.0).and(fluid.read_state(frame)))
        .unwrap();
    let (balls, drops) = (vec![Ball::new([0.0; 3], 0.0); 5000], vec![Particle::new([0.0; 3]); 500]);
    let mut drop_frames = |numbers: std::ops::Range<u16>| {
        for number in numbers {
            let mut encoder = encoder(&gpu);
            let mut frame = gpu.context().frame(&mut encoder);
            blobs.set_balls(&mut frame, &balls).unwrap();
            fluid.scroll_to(&mut frame, [0.5 + f32::from(number % 20) / 64.0, 0.5, 0.0]).unwrap();
            fluid.step(&mut frame, DT).and(fluid.read_state(&mut frame)).map(drop).unwrap();
            saved
                .load_state(&mut frame, &state)
                .and(liquid.add_particles(&mut frame, &drops))
                .unwrap();
            drop(frame);
            drop(encoder);
            _ = gpu.device().poll(wgpu::PollType::Poll);
        }
        allocated_bytes(&gpu)
    };
    let (early, late) = (drop_frames(0..20), drop_frames(20..120));
    assert!(late <= early + (64 << 10), "{early} bytes grew to {late}");
    for fluid in [&mut fluid, &mut saved] {
        let probes = gpu.read(|frame| fluid.read_probes(frame, &[[0.75, 0.5, 0.0]])).unwrap();
        assert_near(probes[0].density, 1, 1e-5);
    }
    let census = gpu.read(|frame| liquid.read_census(frame, &[])).unwrap();
    assert_eq!([census.all.count, census.turned_away], [4096, 120 * 500 - 4096]);
}

#[test]
fn moves_of_a_grid_do_not_pile_up_behind_other_calls_or_late_drops() {
    // How many encoders the host holds back, and whether it submits the oldest in the end.
    for (held, submits_oldest) in [(0, false), (1, false), (2, true)] {
        let gpu = gpu();
        let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new([64, 64])).unwrap();
        gpu.run(|frame| fluid.paint(frame, &blot(0.75), 1.0)).unwrap();
        let mut encoders = std::collections::VecDeque::new();
        let mut drop_frames = |numbers: std::ops::Range<u16>| {
            for number in numbers {
                let mut encoder = encoder(&gpu);
                let mut frame = gpu.context().frame(&mut encoder);
                // This call records the earlier moves again, before the next is asked for.
                fluid.set_obstacles(&mut frame, &[]).unwrap();
                let x = 0.5 + f32::from(number % 5) / 16.0;
                fluid.scroll_to(&mut frame, [x, 0.5, 0.0]).unwrap();
                fluid.resize(&mut frame, [64 + 16 * u32::from(number % 2); 2]).unwrap();
                drop(frame);
                encoders.push_back(encoder);
                encoders.drain(..encoders.len().saturating_sub(held));
                _ = gpu.device().poll(wgpu::PollType::Poll);
            }
            allocated_bytes(&gpu)
        };
        let (early, late) = (drop_frames(0..10), drop_frames(10..40));
        assert!(late <= early + (64 << 10), "holding {held}: {early} bytes grew to {late}");
        if submits_oldest {
            gpu.submit(encoders.pop_front().unwrap()).unwrap();
        }
        drop(encoders);
        // A move that was lost or done twice would carry the blot's rim past one of these.
        let points = [0.55, 0.65, 0.85, 0.95].map(|x| [x, 0.5, 0.0]);
        let probes = gpu.read(|frame| fluid.read_probes(frame, &points)).unwrap();
        for (probe, expected) in probes.iter().zip([0.0, 1.0, 1.0, 0.0]) {
            assert_near(probe.density, expected, 0.25);
        }
    }
}

#[test]
fn each_way_for_a_readback_to_fail_has_a_value_of_its_own() {
    use ReadbackFailure::*;
    let gpu = gpu();
    let texture = picture(&gpu, [1, 1], wgpu::TextureFormat::R8Unorm, &[1]);
    let failure = |readback: &mut Readback<_>| readback.try_take().unwrap_err().readback_failure();
    let record = |encoder: &mut _| gpu.context().frame(encoder).read_texture(&texture).unwrap();
    let mut dropped = record(&mut encoder(&gpu));
    assert_eq!(failure(&mut dropped), Some(EncoderDropped));
    let mut kept = encoder(&gpu);
    assert_eq!(gpu.wait(record(&mut kept)).unwrap_err().readback_failure(), Some(NotSubmitted));
    let [mut taken, mut untaken] =
        [(); 2].map(|()| gpu.run(|frame| frame.read_texture(&texture)).unwrap());
    assert_eq!(taken.try_take().unwrap(), Some(vec![1]));
    assert_eq!(failure(&mut taken), Some(AlreadyTaken));
    assert_eq!(Grain::new(gpu.context(), 2.0).unwrap_err().readback_failure(), None);

    // From a dropped encoder on, uploads take another way, which must outlive the device too.
    let mut unsent = record(&mut kept);
    gpu.device().destroy();
    _ = gpu.device().poll(wgpu::PollType::wait_indefinitely());
    drop(kept);
    assert_eq!([failure(&mut untaken), failure(&mut unsent)], [Some(DeviceLost); 2]);
    let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new([8, 8])).unwrap();
    let mut last = encoder(&gpu);
    fluid.step(&mut gpu.context().frame(&mut last), DT).unwrap();
    gpu.queue().submit([last.finish()]);
}
