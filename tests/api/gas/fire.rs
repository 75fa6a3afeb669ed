//! Burning, and the light that it gives.

use glam::Mat4;

use super::*;

#[test]
fn fuel_burns_only_from_its_ignition_and_into_just_its_heat_and_smoke() {
    let gpu = gpu();
    let settings = closed([4; 3]).with_burn_rate(3.0).with_fuel_heat(1000.0).with_fuel_smoke(2.0);
    let mut cold = filled(&gpu, &settings, still, |_| [0.0, 290.0, 0.5]);
    let mut lit = filled(&gpu, &settings, still, |_| [0.0, 310.0, 0.5]);
    for (steps, burnt, flame) in [(4, 0.2, 1.0), (20, 0.5, 0.0)] {
        run(&gpu, &mut cold, steps);
        run(&gpu, &mut lit, steps);
        assert_eq!(probe(&gpu, &mut cold, [2.0; 3]).fuel, 0.5);
        let found = probe(&gpu, &mut lit, [2.0; 3]);
        assert_near(found.fuel, 0.5 - burnt, 1e-3);
        assert_near(found.smoke, 2.0 * burnt, 3e-3);
        assert_near(found.heat, 310.0 + 1000.0 * burnt, 2.0);
        assert_eq!(found.flame, flame);
    }
}

#[test]
fn a_flame_spreads_through_fuel_up_to_a_wall() {
    let gpu = gpu();
    let spark = |place: Vec3| [0.0, 1000.0 * f32::from(place.x < 1.0), 1.0];
    let mut gas = filled(&gpu, &closed([12, 2, 2]).with_burn_rate(10.0), still, spark);
    gas.set_obstacles(&[Shape::cuboid([8.5, 0.0, 0.0], [0.0, 9.0, 9.0]).into()]).unwrap();
    run(&gpu, &mut gas, 30);
    assert_eq!([7.5, 9.5].map(|x| probe(&gpu, &mut gas, [x, 1.0, 1.0]).fuel), [0.0, 1.0]);
}

#[test]
fn burning_gas_swells_by_what_it_burns() {
    let gpu = gpu();
    let settings = cells([8; 3]).with_burn_rate(2.0).with_fuel_swell(1.5).with_iterations(6);
    let mut gas = filled(&gpu, &settings, still, |_| [0.0, 500.0, 1.0]);
    run(&gpu, &mut gas, 3);
    assert_near(divergence(&state_of(&gpu, &mut gas), UVec3::splat(4)), 3.0, 0.01);
}

#[test]
fn a_glowing_ball_sheds_the_light_that_its_size_and_depth_give_it_from_its_middle() {
    let gpu = gpu();
    let (center, radius) = (Vec3::new(11.0, 14.0, 12.0), 9.0);
    for (extinction, scale) in [(0.005, 1), (0.1, 1), (1.0, 1), (0.1, 4)] {
        let style = GasStyle::default().with_color([0.0; 3]).with_extinction(extinction);
        let settings =
            cells([24; 3]).with_voxel_scale(scale).with_style(style.with_flame_brightness(3.0));
        let ball = |place: Vec3| [f32::from(place.distance(center) < radius), 1800.0 - 293.0, 0.0];
        let mut gas = filled(&gpu, &settings, still, ball);
        let doubled = Mat4::from_translation(100.0 * Vec3::X) * Mat4::from_scale(Vec3::splat(2.0));
        gas.set_transform(doubled.to_cols_array_2d()).unwrap();
        let light = gpu.read(|frame| gas.read_light(frame)).unwrap();
        // The mean opacity over a sphere's disc, where the depth through its middle is d.
        let d = f64::from(2.0 * radius * extinction);
        let opacity = 1.0 - 2.0 / (d * d) * (1.0 - (1.0 + d) * (-d).exp());
        let luminance = Vec3::from(light.color).dot(Vec3::new(0.2126, 0.7152, 0.0722));
        assert_near(f64::from(luminance / (3.0 * (2.0 * radius).powi(2))) / opacity, 1, 0.08);
        assert!(Vec3::from(light.position).distance(doubled.transform_point3(center)) < 0.8);
    }
}

#[test]
fn a_new_style_holds_without_a_step_and_a_bad_one_changes_nothing() {
    let gpu = gpu();
    let mut gas = filled(&gpu, &cells([8; 3]), still, |_| [1.0, 1500.0, 0.0]);
    let red = |gas: &mut Gas| gpu.read(|frame| gas.read_light(frame)).unwrap().color[0];
    let before = red(&mut gas);
    let doubled = gas.style().clone().with_flame_brightness(2.0 * gas.style().flame_brightness);
    gas.set_style(&doubled).unwrap();
    assert_refused(gas.set_style(&GasStyle::default().with_glow(-1.0)), &["style.glow"]);
    assert_eq!(gas.settings().style, doubled);
    assert_near(red(&mut gas) / before, 2.0, 1e-3);
}

#[test]
fn a_fire_flickers_and_an_explosion_rises_with_a_cap_wider_than_its_stem() {
    let gpu = gpu();
    let mut fire = Gas::new(gpu.context(), &coarse(GasSettings::campfire(3.0), 20)).unwrap();
    fire.set_emitters(&[GasEmitter::campfire([0.0; 3], 3.0)]).unwrap();
    run(&gpu, &mut fire, 40);
    let mut brightness = [(); 10].map(|()| {
        run(&gpu, &mut fire, 4);
        gpu.read(|frame| fire.read_light(frame)).unwrap().color[0]
    });
    brightness.sort_by(f32::total_cmp);
    assert!((1.15..5.0).contains(&(brightness[9] / brightness[0])), "{brightness:?}");

    let mut blast = Gas::new(gpu.context(), &coarse(GasSettings::explosion(20.0), 24)).unwrap();
    blast.burst(&[GasEmitter::explosion([0.0; 3], 20.0)]).unwrap();
    run(&gpu, &mut blast, 110);
    let state = state_of(&gpu, &mut blast);
    let cap = smoke_center(&state).y;
    let area = |height: f32| {
        voxels(&state)
            .filter(|(place, held)| place.y.floor() == height.floor() && held[0] > 0.1)
            .count()
    };
    assert!(
        cap > 9.0 && area(cap) > 4 * area(3.0) && area(3.0) > 0,
        "{cap} {} {}",
        area(cap),
        area(3.0)
    );
}
