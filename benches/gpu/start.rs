//! From `Context::new` on a new device to the end of an effect's first frame, as CPU time.

use std::time::Instant;

use ferrofx::*;

use crate::timer::Timing;
use crate::{Outcome, Row};

fn time(first_frame: impl FnOnce(&Context, &mut Frame<'_>, &View) -> Result<u64>) -> Outcome<Row> {
    let gpu = Headless::new()?;
    let start = Instant::now();
    let context = Context::new(gpu.adapter(), gpu.device(), gpu.queue())?;
    let mut view = View::new(&context, Target::new(wgpu::TextureFormat::Rgba8UnormSrgb))?;
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut frame = context.frame(&mut encoder);
    view.update(
        &mut frame,
        &ViewInput::new(Camera::look_at([0.0, 1.0, 3.0], [0.0; 3], 0.8, 1.0), [256; 2]),
    )?;
    let bytes = first_frame(&context, &mut frame, &view)?;
    drop(frame);
    gpu.submit(encoder)?;
    let ours = Timing::on_cpu(1e3 * start.elapsed().as_secs_f64());
    Ok(Row {
        bytes,
        ..Row::new(ours, "the wait for a first frame, once", "opening the device, and drawing")
    })
}

fn triangle() -> Result<Mesh> {
    Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]])
}

pub fn metaballs() -> Outcome<Row> {
    time(|context, frame, view| {
        let mut balls = Metaballs::new(context, &Default::default())?;
        balls.set_balls(frame, &[Ball::new([0.0; 3], 1.0)])?;
        balls.prepare(frame, view).map(|()| balls.gpu_bytes())
    })
}

pub fn ferrofluid() -> Outcome<Row> {
    time(|context, frame, _| {
        let mut liquid = Ferrofluid::new(context, &FerrofluidSettings::new(0.2))?;
        liquid.spawn(frame, &Shape::sphere([0.0; 3], 1.0), [0.0; 3])?;
        liquid.step(frame, 1.0 / 60.0).map(|()| liquid.gpu_bytes())
    })
}

pub fn fluid() -> Outcome<Row> {
    time(|context, frame, view| {
        let mut fluid = Fluid::new(context, &FluidSettings::new([256; 2]))?;
        fluid.step(frame, 1.0 / 60.0)?;
        fluid.prepare(frame, view).map(|()| fluid.gpu_bytes())
    })
}

/// With a brush and a moving obstacle, as a game has.
pub fn stirred_fluid() -> Outcome<Row> {
    time(|context, frame, view| {
        let mut fluid = Fluid::new(context, &FluidSettings::new([256; 2]))?;
        let ball = Shape::sphere([0.5, 0.5, 0.0], 0.1);
        fluid.set_obstacles(frame, &[Obstacle::new(ball).with_velocity([1.0; 3])])?;
        fluid.paint(frame, &[Brush::new(ball).with_emit(1.0).with_drag(1.0)], 1.0 / 60.0)?;
        fluid.step(frame, 1.0 / 60.0)?;
        fluid.prepare(frame, view).map(|()| fluid.gpu_bytes())
    })
}

/// Makes and precompiles every effect but the gas and the water, as a loading thread would.
pub fn everything() -> Outcome<Row> {
    time(|context, _, view| {
        let glass = MetaballSettings::default().with_material(Material::glass());
        Metaballs::new(context, &glass)?.precompile(view)?;
        Ferrofluid::new(context, &FerrofluidSettings::new(0.2))?.precompile();
        Fluid::new(context, &FluidSettings::new([256; 2]))?.precompile(view)?;
        Fog::new(context, &FogSettings::new(0.2))?.precompile(view)?;
        Gas::new(context, &GasSettings::campfire(1.0))?.precompile(view)?;
        Liquid::new(context, &LiquidSettings::water(0.1, [-1.0; 3], [1.0; 3]))?.precompile(view)?;
        Bubbles::new(context, &triangle()?, &BubbleSettings::new(3000))?.precompile(view)?;
        Deform::new(context, &DeformRig::new(&triangle()?, &Default::default())?)?
            .precompile(view)?;
        Grain::new(context, 0.1)?.precompile(view).map(|()| 0)
    })
}

/// With the fluid that it stands on.
pub fn fog() -> Outcome<Row> {
    time(|context, frame, view| {
        let (mut fluid, mut fog) = (
            Fluid::new(context, &FluidSettings::new([256; 2]))?,
            Fog::new(context, &FogSettings::new(0.2).with_up([0.0, 0.0, 1.0]))?,
        );
        fluid.step(frame, 1.0 / 60.0)?;
        fog.set_flow(fluid.texture(), fluid.area())?;
        fog.prepare(frame, view).map(|()| fog.gpu_bytes())
    })
}

pub fn gas() -> Outcome<Row> {
    time(|context, frame, view| {
        let mut gas = Gas::new(context, &GasSettings::campfire(1.0))?;
        gas.set_emitters(&[GasEmitter::campfire([0.0; 3], 1.0)])?;
        gas.step(frame, 1.0 / 60.0)?;
        gas.prepare(frame, view).map(|()| gas.gpu_bytes())
    })
}

pub fn water() -> Outcome<Row> {
    time(|context, frame, view| {
        let mut liquid = Liquid::new(context, &LiquidSettings::water(0.1, [-1.0; 3], [1.0; 3]))?;
        liquid.spawn(frame, &Shape::sphere([0.0; 3], 0.5), [0.0; 3])?;
        liquid.step(frame, 1.0 / 60.0)?;
        liquid.prepare(frame, view).map(|()| liquid.gpu_bytes())
    })
}

pub fn bubbles() -> Outcome<Row> {
    time(|context, frame, view| {
        let mut bubbles = Bubbles::new(context, &triangle()?, &BubbleSettings::new(3000))?;
        bubbles.prepare(frame, view).map(|()| bubbles.gpu_bytes())
    })
}

pub fn deform() -> Outcome<Row> {
    time(|context, frame, _| {
        let mut deform = Deform::new(context, &DeformRig::new(&triangle()?, &Default::default())?)?;
        deform.set_emitters(frame, &[Emitter::new([0.5; 3], 1.0, 0.2)]).map(|()| deform.gpu_bytes())
    })
}
