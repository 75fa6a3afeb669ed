use super::*;
use crate::support::*;

fn stirred(gpu: &Headless) -> Tank {
    let mut tank = Tank::on(
        gpu,
        &settings([40, 30]).with_dye_scale(2).with_ambient_density(0.125).with_vorticity(2.0),
    );
    tank.place(&[Obstacle::new(Shape::sphere([25.0, 15.0, 0.0], 3.0))]);
    tank.advance(
        10,
        &[disc(14.0, 14.0, 4.0)
            .with_emit(9.0)
            .with_push([400.0, 0.0, 0.0])
            .with_swell(1.0)
            .with_feather(4.0)],
    );
    tank
}

#[test]
fn a_saved_fluid_goes_on_exactly_as_the_original() {
    let gpu = gpu();
    let (mut original, mut loaded) = (stirred(&gpu), stirred(&gpu));
    let saved = FluidState::from_bytes(&original.state().to_bytes()).unwrap();
    loaded.run(|fluid, frame| fluid.reset(frame));
    assert!(loaded.cells().iter().all(|cell| *cell == [0.0, 0.0, 0.125 * cell[3], cell[3]]));
    loaded.run(|fluid, frame| fluid.load_state(frame, &saved));
    assert!(loaded.state() == saved);
    original.advance(10, &[]);
    loaded.advance(10, &[]);
    assert!(loaded.state() == original.state() && loaded.state() != saved);
}

#[test]
fn version_1_bytes_load_and_damaged_ones_are_refused() {
    // One cell, padded to 4x4: faces, dye, pressure and swell.
    let mut values = [0_f32; 64 + 4 + 16 + 16];
    (values[0], values[17], values[67]) = (1.5, -2.0, 0.75);
    let words = [1, 1, 1, 1].into_iter().chain(values.map(f32::to_bits));
    let bytes: Vec<u8> =
        b"FFXFLUID".iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect();
    let state = FluidState::from_bytes(&bytes).unwrap();
    assert_eq!(
        [state.face_velocity([0, 0]), state.face_velocity([0, 1]), state.face_velocity([2, 0])],
        [Some([1.5, 0.0]), Some([0.0, -2.0]), None]
    );
    assert_eq!((state.dye(), state.to_bytes()), (&[[0.0, 0.0, 0.0, 0.75]][..], bytes.clone()));

    assert!((0..bytes.len()).all(|length| FluidState::from_bytes(&bytes[..length]).is_err()));
    for (at, word, words) in [
        (0, 0, "not a fluid's"),
        (8, 2, "version 2"),
        (12, u32::MAX, "resolution"),
        (20, 0, "dye_scale"),
        (24, f32::NAN.to_bits(), "velocity is NaN"),
    ] {
        let mut damaged = bytes.clone();
        damaged[at..at + 4].copy_from_slice(&word.to_le_bytes());
        assert_refused(FluidState::from_bytes(&damaged), &[words]);
    }
}

#[test]
fn resizing_keeps_the_picture() {
    let mut tank = stirred(&gpu());
    let (mass, center, probe) = (tank.mass(), tank.center_of_mass(), tank.probe(15.0, 14.0));
    for (size, cell_size) in [([100, 75], 0.4), ([32, 24], 1.25)] {
        tank.run(|fluid, frame| fluid.resize(frame, size));
        assert_eq!(
            [tank.fluid.texture().width(), tank.fluid.dye_texture().height()],
            [size[0], 2 * size[1]]
        );
        assert_near(tank.mass() * cell_size * cell_size / mass, 1, 0.02);
        assert!(
            (tank.center_of_mass() * cell_size).distance(center) < 0.1
                && tank.probe(25.0, 15.0).is_solid()
        );
        assert_near(tank.probe(15.0, 14.0).velocity[0] / probe.velocity[0], 1, 0.06);
    }
}

#[test]
fn scrolling_leaves_the_fluid_and_its_walls_where_they_are() {
    let mut tank = stirred(&gpu());
    tank.wall_off(|x, _| x == 30);
    let before = tank.cells();
    tank.run(|fluid, frame| fluid.scroll_to(frame, [27.2, 11.9, 5.0]));
    assert_eq!(tank.fluid.area().origin, [7.0, -3.0, 0.0]);
    let after = tank.cells();
    for (x, y) in (4..29).flat_map(|y| (1..32).map(move |x| (x, y))) {
        assert_eq!(after[x + 40 * y], before[x + 7 + 40 * (y - 3)]);
    }
    assert_eq!(after[36 + 40 * 9], [0.0, 0.0, 0.125, 1.0]);
}

#[test]
fn a_dropped_resize_scroll_or_load_loses_nothing() {
    let gpu = gpu();
    let edits = |fluid: &mut Fluid, frame: &mut Frame<'_>| {
        fluid.scroll_to(frame, [23.0, 15.0, 0.0])?;
        fluid.resize(frame, [60, 45])?;
        fluid.scroll_to(frame, [21.0, 11.0, 0.0])
    };
    let (mut submitted, mut dropped) = (stirred(&gpu), stirred(&gpu));
    submitted.run(edits);
    edits(&mut dropped.fluid, &mut gpu.context().frame(&mut encoder(&gpu))).unwrap();
    let expected = submitted.state();
    // The walls are laid once rather than after each edit, which shows in the cells at their rim.
    let differing = dropped
        .state()
        .dye()
        .iter()
        .zip(expected.dye())
        .filter(|(a, b)| (a[3] - b[3]).abs() > 1e-3)
        .count();
    assert!(differing < 50, "{differing}");
    dropped.advance(1, &[]);
    dropped.fluid.load_state(&mut gpu.context().frame(&mut encoder(&gpu)), &expected).unwrap();
    assert!(dropped.state() == expected);
}
