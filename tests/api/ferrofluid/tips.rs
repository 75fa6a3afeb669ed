//! The shape of the spikes' ends, from the balls' field.

use super::*;

const MAGNET: Vec3 = vec3(0.0, -14.0, 0.0);
/// Between the cuts through a tip, and between the samples of a cut, in particle sizes.
const SLICE: f32 = 0.1;
const SAMPLE: f32 = 0.04;

fn crown(settings: &FerrofluidSettings) -> Lab {
    let mut lab = Lab::pool(&gpu(), settings, 6.76);
    lab.run(120).liquid.set_magnets(&[Magnet::dipole(MAGNET, Vec3::Y, 14.0)]).unwrap();
    lab.run(400);
    lab
}

fn is_inside(balls: &[Ball], point: Vec3) -> bool {
    let closeness =
        |ball: &Ball| 1.0 - (point.distance(ball.center.into()) - ball.radius) / ball.blend;
    balls.iter().map(|ball| closeness(ball).max(0.0).powi(3)).sum::<f32>() >= 1.0
}

/// Each spike's last particle, and the direction of the field there.
fn tips(positions: &[Vec3]) -> Vec<(Vec3, Vec3)> {
    let with_axis = |&position: &Vec3| {
        let away = (position - MAGNET).normalize();
        (position, (3.0 * away.y * away - Vec3::Y).normalize())
    };
    let is_tip = |&(position, axis): &(Vec3, Vec3)| {
        let near = positions.iter().map(|other| other - position).filter(|way| way.length() < 2.0);
        let (count, lead) =
            near.fold((0, 0.0_f32), |(count, lead), way| (count + 1, lead.max(way.dot(axis))));
        position.y > 2.5 && lead == 0.0 && count < 14
    };
    positions.iter().map(with_axis).filter(is_tip).collect()
}

/// The radius of a disc as large as each cut, from the first that meets any liquid.
fn profile(balls: &[Ball], (tip, axis): (Vec3, Vec3)) -> Vec<f32> {
    let is_near = |ball: &Ball| tip.distance(ball.center.into()) < 3.5;
    let near: Vec<Ball> = balls.iter().copied().filter(is_near).collect();
    let (across, along) = axis.any_orthonormal_pair();
    let radius_at = |height: f32| {
        let places = (-30..=30).flat_map(|x| (-30..=30).map(move |y| glam::ivec2(x, y).as_vec2()));
        let points = places.map(|at| tip + height * axis + SAMPLE * (at.x * across + at.y * along));
        let count = points.filter(|&point| is_inside(&near, point)).count();
        SAMPLE * (count as f32 / std::f32::consts::PI).sqrt()
    };
    let radii = (0..40).map(|slice| radius_at(1.0 - SLICE * slice as f32));
    radii.skip_while(|&radius| radius == 0.0).take(11).collect()
}

/// Behind a bead they are negative, and along a stalk zero.
fn slopes(radii: &[f32]) -> impl Iterator<Item = f32> {
    radii.windows(2).map(|pair| (pair[1] - pair[0]) / SLICE)
}

/// The most that the slope rises again toward the base. For a cone with a round end it is zero.
fn hollowness(radii: &[f32]) -> f32 {
    let rises = slopes(radii).scan(f32::MAX, |least, slope| {
        *least = least.min(slope);
        Some(slope - *least)
    });
    rises.fold(0.0, f32::max)
}

#[test]
fn spikes_taper_to_points_with_no_bead_or_stalk() {
    for settings in [
        FerrofluidSettings::new(1.0),
        FerrofluidSettings::phone(1.0).with_seed(1),
        FerrofluidSettings::new(1.0).with_spikiness(1.5),
    ] {
        let mut lab = crown(&settings);
        let balls = lab.balls();
        let profiles: Vec<Vec<f32>> =
            tips(&lab.positions()).into_iter().map(|tip| profile(&balls, tip)).collect();
        let mean = |measure: fn(&[f32]) -> f32| {
            profiles.iter().map(|radii| measure(radii)).sum::<f32>() / profiles.len() as f32
        };
        let (end, hollowness) = (mean(|radii| radii[1]), mean(hollowness));
        let least_slope = profiles.iter().flat_map(|radii| slopes(radii)).fold(f32::MAX, f32::min);
        println!("tips: radius {end}, hollowness {hollowness}, least slope {least_slope}");
        assert!(profiles.len() >= 12);
        // A lone particle's ball has a radius of about 0.33 at the second cut.
        assert!(end < 0.25, "the tips are blunt");
        assert!(least_slope > 0.05 && hollowness < 0.2, "there are beads");
    }
}

#[test]
fn balls_change_smoothly_as_the_crown_moves_and_stay_within_one_grids_range_of_sizes() {
    let mut lab = crown(&FerrofluidSettings::new(1.0));
    let frames: Vec<Vec<Ball>> = (0..30_u8)
        .map(|frame| {
            let place = MAGNET + f32::from(frame) / 12.0 * Vec3::X;
            lab.liquid.set_magnets(&[Magnet::dipole(place, Vec3::Y, 14.0)]).unwrap();
            lab.run(4).balls()
        })
        .collect();
    let reach = |ball: &Ball| ball.radius + ball.blend;
    assert!(frames.iter().flatten().all(|ball| (1.95 / 3.2..1.951).contains(&reach(ball))));
    let jolt = |three: &[Vec<Ball>], at: usize| {
        let [before, now, after] = [0, 1, 2]
            .map(|frame| Vec3::from(three[frame][at].center).extend(reach(&three[frame][at])));
        (before - 2.0 * now + after).length()
    };
    let jolts = frames.windows(3).flat_map(|three| (0..three[0].len()).map(|at| jolt(three, at)));
    let worst = jolts.fold(0.0, f32::max);
    println!("a ball strays from an even course by {worst} particle sizes a frame at most");
    // A ball that flipped between a tip's look and a plain one would jump by about 1.
    assert!(worst < 0.15);
}
