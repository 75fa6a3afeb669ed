use glam::camera::rh::{proj::directx, view::look_at_mat4};

use super::*;

/// Peaks of the rendered height that stand at least one spacing above the pass to any higher one.
fn peaks(lab: &Lab, center: Vec3) -> usize {
    const SIDE: usize = 160;
    let size = lab.liquid.settings().particle_size;
    let view = look_at_mat4(center + 40.0 * size * Vec3::Y, center, Vec3::Z);
    let (reach, mut canvas) = (24.0 * size, Canvas::new(&lab.gpu, [SIDE as u32; 2]));
    let from_above =
        camera(view, directx::orthographic(-reach, reach, -reach, reach, 0.0, 40.0 * size));
    let (depths, _) = canvas.trace(&mut metaballs(&lab.gpu, &lab.balls()), from_above);

    // The water falls, and where two islands meet, the lower one's peak is measured.
    let mut order: Vec<usize> = (0..SIDE * SIDE).collect();
    order.sort_by(|&a, &b| depths[a].total_cmp(&depths[b]));
    let mut uphill: Vec<Option<usize>> = vec![None; SIDE * SIDE];
    let mut count = 1;
    for here in order {
        uphill[here] = Some(here);
        for offset in [1, SIDE - 1, SIDE, SIDE + 1] {
            for other in [here + offset, here.wrapping_sub(offset)] {
                if uphill.get(other).is_none_or(Option::is_none) {
                    continue;
                }
                let summit = |mut at: usize| loop {
                    match uphill[at] {
                        Some(next) if next != at => at = next,
                        _ => break at,
                    }
                };
                let mut summits = [summit(other), summit(here)];
                summits.sort_by(|&a, &b| depths[a].total_cmp(&depths[b]));
                count += usize::from(
                    summits[0] != summits[1] && 40.0 * (depths[here] - depths[summits[1]]) >= 1.0,
                );
                uphill[summits[1]] = Some(summits[0]);
            }
        }
    }
    count
}

/// About 1,465 particles at rest on a floor.
fn resting(gpu: &Headless, settings: &FerrofluidSettings) -> Lab {
    let mut lab = Lab::pool(gpu, settings, 6.76);
    lab.run(400);
    lab
}

fn magnet(depth: f32, size: f32) -> Magnet {
    Magnet::dipole(-depth * size * Vec3::Y, Vec3::Y, 14.0 * size)
}

#[test]
fn a_magnet_raises_a_crown_also_from_close_by_and_it_sinks_again() {
    let mut lab = resting(&gpu(), &FerrofluidSettings::new(1.0));
    let counts = [vec![], vec![magnet(14.0, 1.0)], vec![magnet(7.0, 1.0)], vec![]].map(|magnets| {
        lab.liquid.set_magnets(&magnets).unwrap();
        peaks(lab.run(400), Vec3::ZERO)
    });
    println!("peaks at rest, on, closer and off: {counts:?}");
    assert!(counts[0] == 1 && counts[1] >= 12 && counts[2] >= 12 && counts[3] == 1);
}

#[test]
fn without_spikiness_there_is_a_dome_and_on_a_phone_a_crown() {
    let gpu = gpu();
    let counts =
        [FerrofluidSettings::new(300.0).with_spikiness(0.0), FerrofluidSettings::phone(0.002)].map(
            |settings| {
                let mut lab = resting(&gpu, &settings);
                lab.liquid.set_magnets(&[magnet(14.0, settings.particle_size)]).unwrap();
                peaks(lab.run(400), Vec3::ZERO)
            },
        );
    println!("peaks without spikiness, and on a phone: {counts:?}");
    assert!(counts[0] == 1 && counts[1] >= 12);
}

#[test]
fn the_crown_forms_within_two_seconds_and_follows_its_magnet() {
    let size = 0.05;
    let mut lab = resting(&gpu(), &FerrofluidSettings::new(size).with_max_steps(4));
    let play = |lab: &mut Lab, shift_at: &dyn Fn(f32) -> f32| {
        for frame in 1..=120 {
            let place = size * vec3(shift_at(frame as f32 / 60.0), -14.0, 0.0);
            lab.liquid.set_magnets(&[Magnet::dipole(place, Vec3::Y, 14.0 * size)]).unwrap();
            lab.gpu.run(|frame| lab.liquid.step(frame, 1.0 / 60.0)).unwrap();
        }
    };
    play(&mut lab, &|_| 0.0);
    let formed = peaks(&lab, Vec3::ZERO);
    play(&mut lab, &|seconds| 10.0 * seconds);
    // It trails by less than its own radius.
    let reached = lab.census(&[]).all.center_of_mass[0] / size;
    let kept = peaks(&lab, 20.0 * size * Vec3::X);
    println!("{formed} peaks after 2 s; {kept} at {reached} of 20 sizes along");
    assert!(formed >= 12 && kept >= 12 && (reached - 20.0).abs() < 5.0);
}
