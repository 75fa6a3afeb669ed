//! Work follows the live particles, and the particles do not depend on when the CPU learns of them.

use std::collections::VecDeque;

use super::*;

const DT: f32 = 1.0 / 60.0;

/// It keeps about 500 particles, and gains about 110 in a frame.
fn fountain(gpu: &Headless) -> Lab {
    let mut lab = Lab::new(gpu, &FerrofluidSettings::new(0.05));
    lab.liquid.set_streams(&[Stream::new([0.0; 3], [0.0, -6.0, 0.0], 0.2)]).unwrap();
    lab.liquid.set_drains(&[Shape::plane(-0.3 * Vec3::Y, Vec3::Y)]).unwrap();
    lab
}

/// Points too far apart to feel each other, each of which tells its number.
fn spread(numbers: impl IntoIterator<Item = u32>, height: impl Fn(u32) -> f32) -> Vec<Particle> {
    let place = |at: u32| vec3(4.0 * (at % 200) as f32, height(at), 4.0 * (at / 200) as f32);
    numbers.into_iter().map(|at| Particle::new(place(at))).collect()
}

fn sorted(mut particles: Vec<Particle>) -> Vec<Particle> {
    particles.sort_by_key(|particle| [2, 0].map(|axis| particle.position[axis] as i32));
    particles
}

/// Records each frame, and submits it `delay` frames later unless it is dropped then.
fn play(lab: &mut Lab, frames: usize, delay: usize, is_dropped: impl Fn(usize) -> bool) {
    let mut waiting = VecDeque::new();
    for number in 0..frames + delay {
        if number < frames {
            let mut encoder = encoder(&lab.gpu);
            lab.liquid.step(&mut lab.gpu.context().frame(&mut encoder), DT).unwrap();
            waiting.push_back(encoder);
        }
        if let Some(due) = number.checked_sub(delay) {
            let encoder = waiting.pop_front().filter(|_| !is_dropped(due));
            encoder.into_iter().for_each(|encoder| lab.gpu.submit(encoder).unwrap());
        }
    }
}

#[test]
fn a_fountain_works_on_few_more_slots_than_it_has_particles() {
    let mut lab = fountain(&gpu());
    play(&mut lab, 60, 0, |_| false);
    let (slots, live) = (lab.liquid.balls().capacity, lab.census(&[]).all.count);
    assert!(live > 300 && slots < 2 * live, "{live} particles in {slots} slots");
}

#[test]
fn a_drained_pool_shrinks_to_its_survivors_wherever_they_were() {
    const COUNT: u32 = 20_000;
    let mut lab = Lab::new(&gpu(), &weightless().with_capacity(COUNT));
    lab.liquid.set_drains(&[Shape::plane(Vec3::ZERO, Vec3::Y)]).unwrap();
    let fates: [fn(u32) -> bool; 6] = [
        |at| at >= COUNT - 5,
        |at| at % 997 == 3,
        |at| at % 2 == 1,
        |at| at != 256,
        |_| true,
        |_| false,
    ];
    for survives in fates {
        let height = |at| if survives(at) { 1.0 } else { -1.0 };
        lab.replace(&spread(0..COUNT, height));
        let survivors = spread((0..COUNT).filter(|&at| survives(at)), height);
        // A pause is enough to take the count in.
        lab.run(1);
        for _ in 0..2 {
            lab.gpu.run(|frame| lab.liquid.step(frame, 0.0)).unwrap();
        }
        assert_eq!(lab.balls().len(), survivors.len());
        assert!(lab.balls().iter().all(|ball| ball.center[1] == 1.0));
        let order = lab.particles();
        assert!(lab.run(2).particles() == order, "the order changed, and none was removed");
        assert!(sorted(order) == survivors);
    }
}

#[test]
fn a_host_that_submits_late_gets_the_very_same_particles() {
    let gpu = gpu();
    let drops: [fn(usize) -> bool; 2] = [|_| false, |frame| frame % 3 == 1 || frame / 8 == 2];
    for is_dropped in drops {
        let [prompt, late, very_late] = [0, 2, 12].map(|delay| {
            let mut lab = fountain(&gpu);
            play(&mut lab, 36, delay, is_dropped);
            let particles = lab.particles();
            assert_eq!(lab.census(&[]).turned_away, 0);
            play(&mut lab, 4, 0, |_| false);
            assert!(lab.liquid.balls().capacity < 2 * lab.census(&[]).all.count);
            particles
        });
        assert!(prompt.len() > 300 && prompt == late && prompt == very_late);
    }
}

#[test]
fn particles_that_are_added_while_a_count_is_on_its_way_are_kept() {
    let gpu = gpu();
    for drops_the_adding in [false, true] {
        let mut lab = Lab::new(&gpu, &weightless().with_time_step(DT));
        lab.liquid.set_drains(&[Shape::plane(Vec3::ZERO, Vec3::Y)]).unwrap();
        lab.replace(&spread(0..1000, |_| -1.0));
        let added = spread(0..3000, |_| 1.0);
        let [mut draining, mut adding] = [(); 2].map(|()| encoder(&gpu));
        lab.liquid.step(&mut gpu.context().frame(&mut draining), DT).unwrap();
        lab.liquid.add_particles(&mut gpu.context().frame(&mut adding), &added).unwrap();
        gpu.submit(draining).unwrap();
        // This frame hears that the pool is empty.
        let mut later = encoder(&gpu);
        lab.liquid.step(&mut gpu.context().frame(&mut later), DT).unwrap();
        if drops_the_adding {
            drop(adding);
        } else {
            gpu.submit(adding).unwrap();
        }
        gpu.submit(later).unwrap();
        play(&mut lab, 4, 0, |_| false);
        assert!(lab.particles() == added && lab.balls().len() == added.len());
    }
}

#[test]
fn encoders_that_are_submitted_out_of_order_lose_no_particle() {
    let gpu = gpu();
    let mut lab = Lab::new(&gpu, &weightless().with_time_step(DT));
    lab.liquid.set_drains(&[Shape::plane(Vec3::ZERO, Vec3::Y)]).unwrap();
    lab.replace(&spread(0..10, |at| if at < 5 { -1.0 } else { 1.0 }));
    let [mut first, mut second] = [(); 2].map(|()| encoder(&gpu));
    lab.liquid.step(&mut gpu.context().frame(&mut first), DT).unwrap();
    let added = spread(10..2000, |_| 1.0);
    lab.liquid.add_particles(&mut gpu.context().frame(&mut second), &added).unwrap();
    gpu.submit(second).and(gpu.submit(first)).unwrap();
    play(&mut lab, 3, 0, |_| false);
    assert!(sorted(lab.particles()) == spread(5..2000, |_| 1.0) && lab.balls().len() == 1995);
}

#[test]
fn slots_that_dropped_frames_asked_for_are_given_up_again() {
    let mut lab = fountain(&gpu());
    lab.liquid.set_drains(&[]).unwrap();
    play(&mut lab, 50, 0, |_| true);
    lab.liquid.set_streams(&[]).unwrap();
    play(&mut lab, 3, 0, |_| false);
    assert_eq!(lab.liquid.balls().capacity, 0);
}

#[test]
fn counting_neither_takes_nor_needs_one_of_the_hosts_readbacks() {
    let mut lab = fountain(&gpu());
    play(&mut lab, 5, 0, |_| false);
    let all_that_are_allowed = |frame: &mut Frame<'_>| {
        (0..256).map(|_| lab.liquid.read_speeds(frame)).collect::<Result<Vec<_>>>()
    };
    let _held = lab.gpu.run(all_that_are_allowed).unwrap();
    play(&mut lab, 30, 0, |_| false);
    assert!(lab.liquid.balls().capacity < 1000);
}
