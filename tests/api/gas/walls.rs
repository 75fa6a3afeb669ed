//! Obstacles and sides.

use glam::Quat;

use super::*;

/// A gas that is blown about as hard as it can be, from a point.
fn storm(gpu: &Headless, settings: GasSettings, point: Vec3, toward: Vec3) -> Gas {
    let settings = settings.with_voxel_scale(2).with_colored(true).with_vorticity(20.0);
    let settings = settings.with_buoyancy(10.0 * toward).with_turbulence(2.0).with_wisps(1.0);
    let mut gas = Gas::new(gpu.context(), &settings.with_turbulence_size(3.0)).unwrap();
    let jet = GasEmitter::new(Shape::sphere(point, 2.0)).with_smoke(1.0).with_heat(900.0);
    let jet = jet.with_fuel(1.0).with_color([1.0; 3]).with_swell(60.0);
    gas.set_emitters(&[jet.with_velocity(900.0 * toward).with_drag(200.0)]).unwrap();
    gas
}

#[test]
fn nothing_passes_a_wall_of_no_thickness_at_any_angle() {
    let gpu = gpu();
    let middle = Vec3::splat(8.0) + Vec3::new(0.27, 0.13, 0.31);
    for normal in [Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::ONE, Vec3::new(0.3, -0.9, 0.5)] {
        let normal = normal.normalize();
        let mut gas = storm(&gpu, cells([16; 3]), middle - 4.0 * normal, normal);
        let wall = Shape::rotated_cuboid(
            middle,
            [99.0, 99.0, 0.0],
            Quat::from_rotation_arc(Vec3::Z, normal),
        );
        gas.set_obstacles(&[wall.into()]).unwrap();
        run(&gpu, &mut gas, 20);
        let state = state_of(&gpu, &mut gas);
        let past = |place: Vec3| (place.floor() + 0.5 - middle).dot(normal);
        assert!(smoke_where(&state, |place| (-2.0..0.0).contains(&past(place))) > 20.0);
        assert!(
            voxels(&state).all(|(place, held)| past(place) < 0.0 || held == [0.0; 4]),
            "{normal}"
        );
        assert_eq!(probe(&gpu, &mut gas, middle + 0.9 * normal).smoke, 0.0);
    }
}

#[test]
fn a_wall_thins_no_smoke_that_streams_along_it() {
    let gpu = gpu();
    let settings = closed([16, 16, 4]).with_voxel_scale(2);
    let swirl = |place: Vec3| 8.0 * Vec3::Z.cross(place - 8.0);
    let mut gas = filled(&gpu, &settings, swirl, |_| [1.0, 0.0, 0.0]);
    gas.set_obstacles(&[Shape::capsule([8.0, 8.0, -9.0], [8.0, 8.0, 9.0], 3.2).into()]).unwrap();
    run(&gpu, &mut gas, 20);
    for (place, held) in voxels(&state_of(&gpu, &mut gas)) {
        assert_near(held[0], f32::from((place.floor() - 7.5).truncate().length() > 3.2), 0.01);
    }
}

#[test]
fn a_piston_pushes_the_gas_at_its_own_speed_and_a_fast_one_leaves_none_behind() {
    let gpu = gpu();
    let mut sides = [GasSide::Slip; 6];
    sides[..2].fill(GasSide::Open);
    for speed in [20.0, 3000.0] {
        let ahead = |place: Vec3| [f32::from(place.x > 4.0), 0.0, 0.0];
        let mut gas =
            filled(&gpu, &cells([64, 4, 4]).with_sides(sides).with_iterations(6), still, ahead);
        let steps = (50.0 / speed / DT).min(30.0).round() as u16;
        let reached = |step: u16| 2.0 + speed * DT * f32::from(step);
        for step in 0..=steps {
            let plate = Obstacle::new(Shape::cuboid([reached(step), 0.0, 0.0], [0.0, 9.0, 9.0]));
            gas.set_obstacles(&[plate.with_velocity([speed, 0.0, 0.0])]).unwrap();
            run(&gpu, &mut gas, 1);
        }
        assert_eq!(smoke_where(&state_of(&gpu, &mut gas), |place| place.x < reached(steps)), 0.0);
        assert_eq!(gas.step_report().clamped_solids, u32::from(speed > 1000.0));
        // No faster than 16 cells a step.
        assert_near(
            probe(&gpu, &mut gas, [60.0, 2.0, 2.0]).velocity[0] / speed.min(960.0),
            1,
            0.02,
        );
    }
}

#[test]
fn what_swells_in_a_sealed_room_compresses_all_of_it_evenly_and_moves_nothing_outside() {
    let gpu = gpu();
    let mut gas = Gas::new(gpu.context(), &cells([20, 8, 8]).with_iterations(8)).unwrap();
    let mut sides = [GasSide::Slip; 6];
    sides[1] = GasSide::Open;
    gpu.run(|frame| gas.set_settings(frame, &gas.settings().clone().with_sides(sides))).unwrap();
    gas.set_obstacles(&[Shape::cuboid([10.5, 0.0, 0.0], [0.5, 9.0, 9.0]).into()]).unwrap();
    let swelling = GasEmitter::new(Shape::cuboid([0.0; 3], [2.0, 9.0, 9.0])).with_swell(5.0);
    gas.set_emitters(&[swelling]).unwrap();
    run(&gpu, &mut gas, 10);
    let state = state_of(&gpu, &mut gas);
    // Two of the room's ten layers swell.
    for (x, expected) in [(1, 4.0), (4, -1.0), (9, -1.0), (14, 0.0)] {
        assert_near(divergence(&state, UVec3::new(x, 3, 5)), expected, 0.01);
    }
    assert_near(faces(&state, UVec3::new(15, 3, 5)).length(), 0, 0.01);
}

#[test]
fn smoke_leaves_by_open_sides_and_stays_within_closed_ones() {
    let gpu = gpu();
    for (side, kept) in [(GasSide::Open, 0.0..0.1), (GasSide::Slip, 0.8..f32::MAX)] {
        let settings = cells([10; 3])
            .with_voxel_scale(2)
            .with_sides([side; 6])
            .with_buoyancy([0.0, 0.0, -0.3]);
        let puff = |place: Vec3| {
            [1.0, 200.0, 0.0].map(|it| it * f32::from(place.distance(Vec3::splat(5.0)) < 2.5))
        };
        let mut gas = filled(&gpu, &settings, still, puff);
        let before = smoke_where(&state_of(&gpu, &mut gas), |_| true);
        run(&gpu, &mut gas, 180);
        let left = smoke_where(&state_of(&gpu, &mut gas), |_| true) / before;
        assert!(kept.contains(&left), "{side:?} keeps {left}");
    }
}

#[cfg(feature = "gltf")]
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn smoke_fills_a_real_house_from_inside_and_flows_around_it_from_outside() {
    let gpu = gpu();
    let model = Model::load(sample_path("Kenney_building-small-a/building-small-a.glb")).unwrap();
    let corners = model.mesh().posed(model.mesh().rest_pose()).unwrap();
    let corners = || corners.iter().map(|vertex| Vec3::from(vertex.position));
    let (low, high) = (corners().reduce(Vec3::min).unwrap(), corners().reduce(Vec3::max).unwrap());
    let (middle, size) = (low.midpoint(high), high - low);
    let hollow = SolidSettings::default().with_resolution(48).with_hollow(true);
    let house = Solid::from_mesh(gpu.context(), model.mesh(), &hollow).unwrap();
    let mut sides = [GasSide::Open; 6];
    sides[2] = GasSide::Slip;
    let margin = 0.4 * size;
    let settings = GasSettings::new([2; 3]).with_box(low - margin.with_y(0.0), high + margin, 24);
    let settings = settings.with_sides(sides).with_vorticity(3.0).with_turbulence(1.0);
    let upwind = middle - 0.75 * size.x * Vec3::X;
    for (source, wind) in [(middle, 0.0), (upwind, 1.5 * size.x)] {
        let mut gas =
            Gas::new(gpu.context(), &settings.clone().with_wind([wind, 0.0, 0.0])).unwrap();
        gas.set_obstacles(&[house.shape().into()]).unwrap();
        let smoulder = GasEmitter::new(Shape::sphere(source, 0.12 * size.x)).with_smoke(1.0);
        gas.set_emitters(&[smoulder.with_heat(if wind > 0.0 { 0.0 } else { 200.0 })]).unwrap();
        run(&gpu, &mut gas, if wind > 0.0 { 90 } else { 240 });
        let state = state_of(&gpu, &mut gas);
        let from_middle = |place: Vec3| {
            (Vec3::from(settings.origin) + place * settings.cell_size - middle) / size
        };
        let indoors = smoke_where(&state, |place| from_middle(place).abs().max_element() < 0.2);
        let outdoors = smoke_where(&state, |place| from_middle(place).abs().max_element() > 0.5);
        let behind = smoke_where(&state, |place| from_middle(place).x > 0.5);
        if wind > 0.0 {
            assert!(indoors == 0.0 && behind > 5.0, "{indoors} indoors, and {behind} behind");
        } else {
            // Hot smoke gathers from the ceiling down to its source.
            let above = |place: Vec3| {
                (from_middle(place) - 0.12 * Vec3::Y).abs().cmplt(Vec3::new(0.2, 0.08, 0.2)).all()
            };
            let room = voxels(&state).filter(|(place, _)| above(*place));
            let is_smoky: Vec<f32> = room.map(|(_, held)| f32::from(held[0] > 0.05)).collect();
            assert!(is_smoky.iter().sum::<f32>() > 0.9 * is_smoky.len() as f32);
            assert!(indoors > 0.0 && outdoors == 0.0, "{indoors} indoors, and {outdoors} outdoors");
        }
    }
}
