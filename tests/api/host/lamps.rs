use ferrofx_kit::reference::Random;
use glam::vec3;

use super::*;

/// What a lamp gives a white wall at z = 0, with the cone of glTF's KHR_lights_punctual.
fn lambert(lamp: &Lamp, point: Vec3) -> f32 {
    let (toward, distance) = (Vec3::from(lamp.position) - point).normalize_and_length();
    let cone = lamp.cone.map_or(1.0, |cone| {
        let [inner, outer] = [cone.inner_angle, cone.outer_angle].map(f32::cos);
        let cosine = -toward.dot(Vec3::from(cone.direction).normalize());
        ((cosine - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2)
    });
    let window = (1.0 - (distance / lamp.range).powi(4)).max(0.0).powi(2);
    lamp.color[0] * cone * window * toward.z.max(0.0) / (distance * distance)
}

fn scattered_lamps(count: u32) -> Vec<Lamp> {
    let mut random = Random(5);
    let mut any = |half: f32| Vec3::from([(); 3].map(|()| random.between(-half, half)));
    let lamp = |index: u32| {
        let (place, color) = (any(1.3) * vec3(1.0, 1.0, 0.1) + 0.35 * Vec3::Z, [0.02; 3]);
        let range = 0.7 + any(0.35).x;
        match index % 8 {
            0..3 => Lamp::point(place, color).with_range(range),
            3..6 => {
                Lamp::spot(place, color, any(1.0) - Vec3::Z, [0.3, 0.8]).with_range(2.0 * range)
            }
            6 => Lamp::point(place + any(300.0), [50.0; 3]).with_range(5.0),
            _ => Lamp::spot(place, color, any(1.0), [0.0, 1.5]),
        }
    };
    (0..count).map(lamp).collect()
}

#[test]
fn any_number_of_points_and_spots_up_to_128_give_the_closed_form() {
    let gpu = gpu();
    let (mut wall, mut canvas) = (wall(&gpu), Canvas::new(&gpu, [48; 2]));
    for count in [1, 5, 33, 64, 128] {
        let lamps = scattered_lamps(count);
        let lit = red_in(&mut canvas, &mut wall, &dark().with_lamps(lamps.clone()));
        assert!(lit.iter().sum::<f32>() > 5.0);
        for (at, lit) in lit.into_iter().enumerate() {
            let expected: f32 = lamps.iter().map(|lamp| lambert(lamp, on_wall(at, 48))).sum();
            assert_near(lit, expected, 1e-3 + 0.01 * f64::from(expected));
        }
    }
}

#[test]
fn in_every_effect_many_lamps_are_the_sum_of_their_parts() {
    for gpu in both_devices() {
        let (lamps, mut canvas) = (scattered_lamps(128), Canvas::new(&gpu, [24; 2]));
        for (name, mut effect) in receivers(&gpu) {
            let mut total = |lamps: &[Lamp]| {
                red_in(&mut canvas, &mut *effect, &dark().with_lamps(lamps)).iter().sum::<f32>()
            };
            let parts: f32 = lamps.chunks(16).map(&mut total).sum();
            assert!(parts > 1.0 && (total(&lamps) / parts - 1.0).abs() < 0.01, "{name}");
        }
    }
}

#[test]
fn a_flashlight_lights_every_effect_within_its_cone_alone() {
    for gpu in both_devices() {
        let mut canvas = Canvas::new(&gpu, [32; 2]);
        let beam = Lamp::spot(40.0 * Vec3::Z, [1600.0; 3], -Vec3::Z, [0.005, 0.012]);
        for (name, mut effect) in receivers(&gpu) {
            let lit = red_in(&mut canvas, &mut *effect, &dark().with_lamps([beam.clone()]));
            let mut outside = (0..lit.len()).filter(|&at| on_wall(at, 32).length() > 0.8);
            assert!(lit[16 * 32 + 16] > 0.1 && outside.all(|at| lit[at] == 0.0), "{name}");
        }
    }
}

#[test]
fn the_walls_of_a_fog_shade_each_of_many_lamps() {
    let gpu = gpu();
    let mut row = [Some(1.0); 32];
    row[16] = None;
    let mut fog = fog(&gpu, &even().with_wall_height(4.0), &row);
    let mut lamps = vec![Lamp::point([500.0, 0.0, 0.0], [1.0; 3]).with_range(1.0); 99];
    lamps.push(Lamp::point([-0.7, 0.0, 0.0], [1.0; 3]).with_range(3.0));
    let lit = red_in(&mut Canvas::new(&gpu, [16; 2]), &mut fog, &dark().with_lamps(lamps));
    assert!(lit[8 * 16 + 4] > 0.05 && lit[8 * 16 + 13] == 0.0, "{:?}", &lit[8 * 16..][..16]);
}

#[test]
fn a_bad_lamp_is_refused() {
    let gpu = gpu();
    let spot = |direction: Vec3, angles| Lamp::spot([0.0; 3], [1.0; 3], direction, angles);
    for (lamp, words) in [
        (spot(Vec3::X, [20.0, 30.0]), ["lamps[1].cone.outer_angle", "radians"]),
        (spot(Vec3::X, [0.5, 0.4]), ["inner_angle", "0.4"]),
        (spot(Vec3::ZERO, [0.1, 0.4]), ["direction", "not zero"]),
        (spot(Vec3::X, [0.1, 0.4]).with_range(0.0), ["range", "0.0"]),
    ] {
        assert_refused(
            update_lit(&gpu, dark().with_lamps([spot(Vec3::X, [0.0; 2]), lamp])),
            &words,
        );
    }
}
