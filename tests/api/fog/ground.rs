//! The fog's shape: over hills, at its sides, and into the distance. Seen straight from above, its
//! optical depth tells how thick it is.

use ferrofx::*;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Quat, Vec3, vec3};

use super::{area, from_above, lawn, show};
use crate::support::*;

fn level() -> FogSettings {
    FogSettings::new(1.0).with_detail(0.0).with_softness(0.0).with_extinction(0.5)
}

/// A ridge along Z at x = -8, and a valley at x = 8, around a height of 100.
fn height_at(x: f32) -> f32 {
    let bump = |middle: f32| (-((x - middle) / 3.0).powi(2)).exp();
    100.0 + 4.0 * bump(-8.0) - 2.0 * bump(8.0)
}

fn hills(gpu: &Headless) -> (Solid, Shape) {
    let heights: Vec<f32> =
        (0..2 * 161).map(|at| height_at(0.25 * (at % 161) as f32 - 20.0)).collect();
    let solid = Solid::terrain(gpu.context(), &heights, [161, 2], [40.0; 2]).unwrap();
    let shape = solid.instance([-20.0, 0.0, -20.0], Quat::IDENTITY, Vec3::ONE);
    (solid, shape)
}

/// The height of the fog's top for each unit of X from -16 to 16, seen along Z.
fn skyline(gpu: &Headless, fog: &mut Fog) -> Vec<f32> {
    const ROWS: usize = 500;
    let mut canvas = Canvas::new(gpu, [32, ROWS as u32]);
    let view = look_at_mat4(4.0 * Vec3::Z, Vec3::ZERO, Vec3::Y);
    let input =
        canvas.input(camera(view, directx::orthographic(-16.0, 16.0, 96.0, 106.0, 0.0, 8.0)));
    let pixels = show(&mut canvas, fog, &input);
    let top = |column: usize| (0..ROWS).position(|row| pixels[row * 32 + column][3] > 0.5).unwrap();
    (0..32).map(|column| 106.0 - 0.02 * top(column) as f32).collect()
}

#[test]
fn it_lies_on_a_terrain_and_pools_in_its_hollows() {
    let gpu = gpu();
    let (solid, ground) = hills(&gpu);
    let draped = level().with_ground(ground).with_pooling(0.0);
    let mut fog = lawn(&gpu, &draped, 36.0, 1.0);
    // The fog holds on to it.
    drop(solid);
    let thickness = |fog: &mut Fog| -> Vec<f32> {
        (0_u8..)
            .zip(skyline(&gpu, fog))
            .map(|(at, top)| top - height_at(f32::from(at) - 15.5))
            .collect()
    };
    thickness(&mut fog).into_iter().for_each(|thickness| assert_near(thickness, 1.0, 0.03));
    fog.set_settings(&draped.clone().with_pooling(8.0)).unwrap();
    let pooled = thickness(&mut fog);
    assert!((0.3..0.6).contains(&pooled[8]) && pooled[24] > 1.8, "{pooled:?}");

    assert_refused(Fog::new(gpu.context(), &draped), &["ground"]);
    let plane = level().with_ground(Shape::plane(Vec3::ZERO, Vec3::Y));
    assert_refused(fog.set_settings(&plane), &["ground is a plane", "`None`"]);
    assert_eq!(thickness(&mut fog), pooled);
}

#[test]
fn a_baked_mesh_serves_as_ground_too() {
    let gpu = gpu();
    // An open ramp that rises by a quarter.
    let corners = [[-20.0, -20.0], [20.0, -20.0], [20.0, 20.0], [-20.0, 20.0]];
    let corners = corners.map(|[x, z]| [x, 100.0 + 0.25 * x, z]);
    let ramp = solid_of(&gpu, &Mesh::new(corners.into(), vec![[0, 2, 1], [0, 3, 2]]).unwrap(), 64);
    let mut fog = lawn(&gpu, &level().with_ground(ramp.shape()).with_pooling(0.0), 36.0, 1.0);
    for (at, top) in (0_u8..).zip(skyline(&gpu, &mut fog)) {
        // A baked sheet is a voxel thick.
        assert_near(top, 101.0 + 0.25 * (f32::from(at) - 15.5), f64::from(ramp.voxel_size()));
    }
}

#[test]
fn its_rim_fades_into_clear_air_or_into_the_distant_fog() {
    let gpu = gpu();
    let faded = level().with_edge_fade(6.0);
    let depths = from_above(&gpu, &mut lawn(&gpu, &faded, 20.0, 1.0), 40.0, 80);
    assert!(depths[..20].iter().all(|&depth| depth == 0.0) && depths[20] < 0.01);
    assert!(depths[20..33].is_sorted() && (depths[33] - 0.5).abs() < 0.003, "{depths:?}");

    // The same beyond as within, it has neither a gap nor a double layer at the seam.
    let endless = faded.with_distant_density(1.0).with_distant_range(100.0);
    let mut fog = lawn(&gpu, &endless, 20.0, 1.0);
    from_above(&gpu, &mut fog, 40.0, 80)
        .into_iter()
        .for_each(|depth| assert_near(depth, 0.5, 0.003));
    let mut canvas = Canvas::new(&gpu, [1; 2]);
    let view = look_at_mat4(vec3(0.0, 0.5, 14.0), vec3(0.0, 0.5, 0.0), Vec3::Y);
    let input = canvas.input(camera(view, directx::orthographic(-1.0, 1.0, -1.0, 1.0, 0.0, 6.0)));
    assert_near(show(&mut canvas, &mut fog, &input)[0][3], 1.0 - (-3_f32).exp(), 0.002);

    fog.set_settings(&endless.with_distant_density(0.5)).unwrap();
    let depths = from_above(&gpu, &mut fog, 300.0, 30);
    // Half as dense, and half as high.
    assert!(depths[0] == 0.0 && (depths[10] - 0.125).abs() < 0.002, "{depths:?}");
}

#[test]
fn a_clouds_side_is_rounded_but_one_against_a_wall_is_not() -> Result<()> {
    let gpu = gpu();
    // A wall, dense fog, and clear air.
    let texel = |at| [0.0, 0.0, f32::from((16..48).contains(&at)), f32::from(at >= 16)];
    let flow = picture(&gpu, [64, 1], FLOW_FORMAT, &half_bytes((0..64).flat_map(texel)));
    let mut fog = Fog::new(gpu.context(), &level().with_softness(0.5))?;
    fog.set_flow(&flow, area(8.0))?;
    let depths = from_above(&gpu, &mut fog, 8.0, 64);
    let shares: Vec<f32> = depths.iter().map(|depth| depth / depths[32]).collect();
    assert!(shares[47] < 0.8 && shares[42..48].is_sorted_by(|a, b| a >= b), "{shares:?}");
    // It goes on into the wall's cells, which stick out of the mesh that they stand for.
    assert!(shares[15] > 0.8 && shares[16] > 0.97 && shares[10] == 0.0, "{shares:?}");
    Ok(())
}
