use ferrofx::{Brush, Fluid, FluidSettings, Headless, Shape};
use glam::{Vec2, vec2};

use crate::reference::half_texels;
use crate::support::*;

const STEP: f32 = 1.0 / 60.0;

pub fn cells(gpu: &Headless, fluid: &Fluid) -> Vec<[f32; 4]> {
    half_texels(&gpu.read(|frame| frame.read_texture(fluid.texture())).unwrap())
}

/// A fluid whose cells are one unit wide.
fn settings(size: [u32; 2]) -> FluidSettings {
    FluidSettings::new(size).with_cell_size(1.0)
}

fn disc(x: f32, y: f32, radius: f32) -> Brush {
    Brush::new(Shape::sphere([x, y, 0.0], radius))
}

/// The total density, and its centre.
fn mass(cells: &[[f32; 4]], width: usize) -> (f32, Vec2) {
    let total: f32 = cells.iter().map(|cell| cell[2]).sum();
    let moment = |(at, cell): (usize, &[f32; 4])| {
        cell[2] * (vec2((at % width) as f32, (at / width) as f32) + 0.5)
    };
    (total, cells.iter().enumerate().map(moment).sum::<Vec2>() / total)
}

#[test]
fn brushes_emit_push_and_erase_at_their_rates() {
    let gpu = gpu();
    let mut fluid = Fluid::new(gpu.context(), &settings([50, 21])).unwrap();
    gpu.run(|frame| {
        fluid.paint(frame, &[disc(30.0, 10.5, 6.0).with_emit(4.0).with_push([8.0, -2.0, 5.0])], 0.5)
    })
    .unwrap();
    let painted = cells(&gpu, &fluid);
    assert_eq!(painted[30 + 10 * 50], [4.0, -1.0, 2.0, 1.0]);
    let (total, center) = mass(&painted, 50);
    assert_near(total, 2.0 * std::f32::consts::PI * 36.0, 2.0);
    assert!(center.distance(vec2(30.0, 10.5)) < 0.01);

    gpu.run(|frame| fluid.paint(frame, &[disc(30.0, 10.5, 9.0).with_erase(3.0)], 0.5)).unwrap();
    assert_near(mass(&cells(&gpu, &fluid), 50).0 / total, (-1.5_f32).exp(), 1e-3);
}

#[test]
fn a_thousand_brushes_in_one_batch_all_count() {
    let gpu = gpu();
    let mut fluid = Fluid::new(gpu.context(), &settings([40, 25])).unwrap();
    let brush = |at: u16| {
        Brush::new(Shape::cuboid(
            [f32::from(at % 40) + 0.5, f32::from(at / 40) + 0.5, 0.0],
            [0.5; 3],
        ))
        .with_emit(at.into())
    };
    gpu.run(|frame| fluid.paint(frame, &(0..1000).map(brush).collect::<Vec<_>>(), 1.0)).unwrap();
    assert!(cells(&gpu, &fluid).iter().enumerate().all(|(at, cell)| cell[2] == at as f32));
}

#[test]
fn a_pushed_puff_travels_and_the_flow_returns_around_it() {
    let gpu = gpu();
    let mut fluid = Fluid::new(gpu.context(), &settings([48, 31]).with_sweeps(600)).unwrap();
    gpu.run(|frame| {
        fluid.paint(
            frame,
            &[disc(14.0, 15.5, 5.0).with_emit(1.0).with_push([60.0, 0.0, 0.0]).with_feather(3.0)],
            1.0,
        )
    })
    .unwrap();
    let (before, _) = mass(&cells(&gpu, &fluid), 48);
    gpu.run(|frame| (0..20).try_for_each(|_| fluid.step(frame, STEP))).unwrap();
    let after = cells(&gpu, &fluid);
    let (total, center) = mass(&after, 48);
    assert_near(total / before, 1, 0.1);
    // A disc keeps at most half of its speed when it is projected.
    assert!((19.0..24.0).contains(&center.x) && (center.y - 15.5).abs() < 0.05, "{center}");
    for column in 0..48 {
        let speeds = || after.iter().skip(column).step_by(48).map(|cell| cell[0]);
        assert_near(speeds().sum::<f32>(), 0, 1.0);
        assert!(column != 21 || speeds().any(|speed| speed > 15.0));
    }
}

#[test]
fn smoke_stays_behind_a_wall_thinner_than_a_cell() {
    let gpu = gpu();
    let beyond = |obstacles: &[Shape]| {
        let mut fluid = Fluid::new(gpu.context(), &settings([32, 32])).unwrap();
        let jet = [disc(9.0, 9.0, 3.0).with_emit(60.0).with_push([9000.0, 9000.0, 0.0])];
        gpu.run(|frame| fluid.set_obstacles(frame, obstacles)).unwrap();
        gpu.run(|frame| {
            (0..30).try_for_each(|_| {
                fluid.paint(frame, &jet, STEP).and_then(|()| fluid.step(frame, STEP))
            })
        })
        .unwrap();
        cells(&gpu, &fluid)
            .iter()
            .enumerate()
            .filter(|(at, _)| at % 32 + at / 32 >= 30)
            .map(|(_, cell)| cell[2])
            .sum::<f32>()
    };
    assert_eq!(beyond(&[Shape::capsule([-1.0, 32.0, 0.0], [32.0, -1.0, 0.0], 0.01)]), 0.0);
    assert!(beyond(&[]) > 10.0);
}

#[test]
fn obstacles_of_every_shape_cover_their_area_on_a_floor() {
    let gpu = gpu();
    let floor = FluidSettings::new([200, 100])
        .with_cell_size(0.1)
        .with_origin([-10.0, 1.0, -5.0])
        .with_axes([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    let mut fluid = Fluid::new(gpu.context(), &floor).unwrap();
    let pi = std::f32::consts::PI;
    for (shape, area) in [
        (Shape::sphere([1.0, 4.0, 0.0], 5.0), 16.0 * pi),
        (Shape::capsule([-3.0, 1.0, -1.0], [1.0, 1.0, 2.0], 1.0), 10.0 + pi),
        (Shape::rotated_cuboid([0.0; 3], [3.0, 2.0, 1.0], glam::Quat::from_rotation_y(0.5)), 12.0),
        (Shape::plane([4.0, 0.0, 0.0], [-3.0, 0.0, 1.0]), 60.0),
        (Shape::sphere([0.0, 9.0, 0.0], 5.0), 0.0),
    ] {
        gpu.run(|frame| fluid.set_obstacles(frame, &[shape])).unwrap();
        assert_near(
            0.01 * (20_000.0 - coverage(&cells(&gpu, &fluid))),
            area,
            0.01 * f64::from(area),
        );
    }
}

#[test]
fn buoyant_smoke_rises_and_a_pause_moves_nothing() {
    let gpu = gpu();
    let mut fluid =
        Fluid::new(gpu.context(), &settings([21, 40]).with_buoyancy([0.0, 100.0, 0.0])).unwrap();
    gpu.run(|frame| fluid.paint(frame, &[disc(10.5, 10.0, 4.0).with_emit(1.0)], 1.0)).unwrap();
    gpu.run(|frame| (0..30).try_for_each(|_| fluid.step(frame, STEP))).unwrap();
    let risen = cells(&gpu, &fluid);
    assert!(mass(&risen, 21).1.y > 13.0);
    gpu.run(|frame| fluid.step(frame, 0.0)).unwrap();
    assert!(cells(&gpu, &fluid) == risen);
}

#[test]
fn the_smallest_grids_step() {
    let gpu = gpu();
    for size in [[1, 1], [1, 7], [7, 1], [2, 2]] {
        let mut fluid = Fluid::new(gpu.context(), &settings(size).with_vorticity(5.0)).unwrap();
        gpu.run(|frame| {
            fluid
                .paint(frame, &[disc(0.0, 0.0, 99.0).with_emit(1.0).with_push([5.0; 3])], 1.0)
                .and_then(|()| fluid.step(frame, 1.0))
        })
        .unwrap();
        assert!(
            cells(&gpu, &fluid).iter().all(|cell| cell[0].hypot(cell[1]) < 0.1 && cell[2] == 1.0),
            "{size:?}"
        );
    }
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let gpu = gpu();
    let new = |settings| Fluid::new(gpu.context(), &settings);
    assert_refused(new(FluidSettings::new([0, 8])), &["resolution", "[0, 8]"]);
    assert_refused(new(FluidSettings::new([8192, 8192])), &["fluid cells", "lower the resolution"]);
    assert_refused(new(settings([8, 8]).with_axes([[1.0; 3]; 2])), &["axes", "right angles"]);
    assert_refused(new(settings([8, 8]).with_time_step(0.0)), &["time_step"]);

    let mut fluid = new(settings([8, 8])).unwrap();
    let good = disc(4.0, 4.0, 2.0).with_emit(1.0).with_push([9.0; 3]);
    gpu.run(|frame| fluid.paint(frame, &[good], 1.0)).unwrap();
    let before = cells(&gpu, &fluid);
    let attempts = gpu.run(|frame| {
        assert_refused(fluid.step(frame, f32::NAN), &["dt is NaN"]);
        assert_refused(fluid.step(frame, -0.1), &["dt is -0.1"]);
        assert_refused(
            fluid.paint(frame, &[good, good.with_emit(f32::NAN)], 1.0),
            &["brushes[1].emit"],
        );
        assert_refused(
            fluid.set_obstacles(
                frame,
                &[Shape::sphere([4.0; 3], 9.0), Shape::plane([0.0; 3], [0.0; 3])],
            ),
            &["obstacles[1].normal"],
        );
        fluid.step(frame, 0.0)
    });
    assert!(attempts.is_ok() && cells(&gpu, &fluid) == before);
}
