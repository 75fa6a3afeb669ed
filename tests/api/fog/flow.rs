//! Billows that ride the flow.

use ferrofx::*;
use glam::{Vec2, Vec3};

use super::{area, from_above, show, top_down};
use crate::support::*;

const SIDE: usize = 96;
const WIDTH: f32 = 24.0;
const PIXEL: f32 = WIDTH / SIDE as f32;

fn billowy() -> FogSettings {
    FogSettings::new(1.0).with_detail_size(2.0).with_drift([0.0; 3]).with_jitter(0.0)
}

fn opacities(canvas: &mut Canvas, fog: &mut Fog) -> Vec<f32> {
    show(canvas, fog, &canvas.input(top_down(WIDTH))).iter().map(|pixel| pixel[3]).collect()
}

/// How far along X the pattern has moved in these rows, and how alike it then is.
fn best_shift(before: &[f32], after: &[f32], rows: std::ops::Range<usize>) -> (f32, f32) {
    let likeness = |shift: isize| {
        let window = rows.clone().flat_map(|row| (24..72).map(move |column| row * SIDE + column));
        let pairs: Vec<Vec2> =
            window.map(|at| Vec2::new(before[at], after[at.wrapping_add_signed(shift)])).collect();
        let mean = pairs.iter().sum::<Vec2>() / pairs.len() as f32;
        let sums: Vec3 =
            pairs.iter().map(|pair| pair - mean).map(|it| (it * it).extend(it.x * it.y)).sum();
        (shift as f32 * PIXEL, sums.z / (sums.x * sums.y).sqrt())
    };
    (-20..=20).map(likeness).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

fn advance(gpu: &Headless, fluid: &mut Fluid, fog: &mut Fog, frames: u16, dt: f32) {
    let step = |frame: &mut Frame<'_>| {
        fluid.step(frame, dt)?;
        fog.set_flow(fluid.texture(), fluid.area()).and(fog.step(frame, dt))
    };
    let mut step = step;
    (0..frames).for_each(|_| gpu.run(&mut step).unwrap());
}

#[test]
fn a_wind_of_three_moves_the_billows_three_in_a_second_and_scrolling_moves_none() -> Result<()> {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [SIDE as u32; 2]);
    let air = FluidSettings::phone([32; 2]).with_floor(Vec3::ZERO, 32.0).with_ambient_density(1.0);
    let air = air.with_edges([Edge::Open; 4]).with_wind([3.0, 0.0, 0.0]);
    let mut fluid = Fluid::new(gpu.context(), &air)?;
    for (carry, frames, expected) in [(1.0, 30, 3.0), (1.0, 144, 3.0), (0.0, 30, 0.0)] {
        let mut fog = Fog::new(gpu.context(), &billowy().with_carry(carry))?;
        // So that the second includes a turn of the layers, and the noise's wrap.
        advance(&gpu, &mut fluid, &mut fog, 10, 1.0);
        let before = opacities(&mut canvas, &mut fog);
        advance(&gpu, &mut fluid, &mut fog, frames / 2, 1.0 / f32::from(frames));
        gpu.run(|frame| fluid.scroll_to(frame, [f32::from(frames % 4), 0.0, 1.0]))?;
        advance(&gpu, &mut fluid, &mut fog, frames / 2, 1.0 / f32::from(frames));
        let (shift, likeness) = best_shift(&before, &opacities(&mut canvas, &mut fog), 8..88);
        assert!(shift == expected && likeness > 0.99, "{shift} {likeness}");
    }
    Ok(())
}

#[test]
fn each_billow_follows_the_current_that_it_is_in() -> Result<()> {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [SIDE as u32; 2]);
    let rows = (0..32).flat_map(|row| [if row < 16 { 2.0 } else { -1.0 }, 0.0, 1.0, 1.0]);
    let mut fog = Fog::new(gpu.context(), &billowy())?;
    fog.set_flow(&picture(&gpu, [1, 32], FLOW_FORMAT, &half_bytes(rows)), area(WIDTH))?;
    // At any time in the life of the two layers, it moves on and does not pop.
    for _ in 0..8 {
        let before = opacities(&mut canvas, &mut fog);
        gpu.run(|frame| (0..15).try_for_each(|_| fog.step(frame, 1.0 / 30.0)))?;
        let after = opacities(&mut canvas, &mut fog);
        for (rows, expected) in [(4..40, 1.0), (56..92, -0.5)] {
            let (shift, likeness) = best_shift(&before, &after, rows);
            assert!(shift == expected && likeness > 0.7, "{shift} {likeness}");
        }
    }
    Ok(())
}

#[test]
fn a_blast_throws_up_a_rim_that_sinks_back() -> Result<()> {
    let gpu = gpu();
    let air = FluidSettings::phone([64; 2]).with_floor(Vec3::ZERO, WIDTH).with_fog_bank(1.0);
    let mut fluid = Fluid::new(gpu.context(), &air)?;
    let look = FogSettings::new(1.0).with_detail(0.0).with_softness(0.0).with_extinction(0.5);
    let mut fog = Fog::new(gpu.context(), &look)?;
    gpu.run(|frame| fluid.paint(frame, &[Brush::burst([0.0, 0.8, 0.0], 3.0)], 1.0))?;
    // Heights along a line through the middle, every half unit.
    let mut heights_after = |frames| {
        advance(&gpu, &mut fluid, &mut fog, frames, 1.0 / 30.0);
        from_above(&gpu, &mut fog, WIDTH, 48).iter().map(|depth| depth / 0.5).collect::<Vec<_>>()
    };
    let soon = heights_after(10);
    let rim = soon[29..34].iter().copied().fold(0.0, f32::max);
    assert!(soon[24] < 0.1 && rim > 1.4 && (soon[46] - 1.0).abs() < 0.05, "{soon:?}");
    let later = heights_after(150);
    assert!(later[28] > 0.8 && later.iter().all(|&height| height < 1.2), "{later:?}");
    Ok(())
}
