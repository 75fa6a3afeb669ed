//! Compiling on a loading thread, so that no frame of the game waits for a compiler.

use ferrofx::*;

use crate::support::*;

#[test]
fn a_fluid_leaves_what_a_plain_step_does_not_need_until_later() {
    let gpu = gpu();
    let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new([40, 40])).unwrap();
    let at_creation = gpu.context().pipelines_built();
    gpu.run(|frame| fluid.step(frame, 0.02)).unwrap();
    assert_eq!(gpu.context().pipelines_built(), at_creation);
    gpu.read(|frame| fluid.read_probes(frame, &[[0.0; 3]])).unwrap();
    assert_eq!(gpu.context().pipelines_built(), at_creation + 1);
}

#[test]
fn after_precompile_on_another_thread_no_call_builds_a_pipeline() -> Result<()> {
    let gpu = gpu();
    let (context, mut canvas) = (gpu.context(), Canvas::new(&gpu, [8; 2]));
    let load = |view: &View| -> Result<_> {
        let glass = MetaballSettings::default().with_material(Material::glass());
        let blobs = Metaballs::new(context, &glass)?;
        let liquid = Ferrofluid::new(context, &FerrofluidSettings::phone(0.3))?;
        let fluid = Fluid::new(context, &FluidSettings::new([16, 16]))?;
        let fog = Fog::new(
            context,
            &FogSettings::phone(0.2).with_up([0.0, 0.0, 1.0]).with_wall_height(0.1),
        )?;
        let bubbles =
            Bubbles::new(context, &square(), &BubbleSettings::new(1500).with_keeps_coat(true))?;
        let deform = Deform::new(context, &DeformRig::new(&square(), &Default::default())?)?;
        let grain = Grain::new(context, 0.1)?;
        let gas = Gas::new(context, &GasSettings::new([4; 3]))?;
        gas.precompile(view)?;
        liquid.precompile();
        blobs.precompile(view).and(fluid.precompile(view)).and(fog.precompile(view))?;
        bubbles.precompile(view).and(deform.precompile(view)).and(grain.precompile(view))?;
        Ok((blobs, liquid, fluid, fog, gas, bubbles, deform, grain))
    };
    let (mut blobs, mut liquid, mut fluid, mut fog, mut gas, mut bubbles, mut deform, mut grain) =
        std::thread::scope(|scope| scope.spawn(|| load(&canvas.view)).join().unwrap())?;
    let built = context.pipelines_built();

    let (ball, ray) =
        (Shape::sphere([0.5, 0.5, 0.0], 0.3), Ray::new([0.0, 0.0, 3.0], [0.0, 0.0, -1.0]));
    let mover = Obstacle::new(Shape::sphere([0.0; 3], 0.1)).with_velocity([1.0; 3]);
    let stamp = picture(&gpu, [1, 1], wgpu::TextureFormat::Rgba8Unorm, &[255; 4]);
    let input = canvas
        .input(front_camera())
        .with_scene_color(&canvas.color)
        .with_scene_depth(&canvas.depth);
    canvas.prepare(&input, |frame, view| {
        liquid.set_colliders(&[Collider::new(mover)])?;
        liquid.spawn(frame, &ball, [0.0; 3]).and(liquid.step(frame, 1.0))?;
        _ = (liquid.read_census(frame, &[])?, liquid.read_speeds(frame)?);
        blobs.set_ball_buffer(frame, &liquid.balls()).and(blobs.prepare(frame, view))?;
        _ = (blobs.read_hits(frame, &[ray])?, blobs.read_distances(frame, &[[0.0; 3]])?);
        bubbles.set_vertex_buffer(frame, &VertexBuffer::new(&liquid.balls().buffer, 32, 0))?;
        liquid.reset(frame)?;

        fluid.set_obstacles(frame, &[mover]).and(fluid.stamp(frame, &stamp, fluid.area(), 1.0))?;
        fluid
            .paint(frame, &[Brush::burst([0.5, 0.5, 0.0], 0.2)], 1.0)
            .and(fluid.step(frame, 0.02))?;
        fluid.resize(frame, [70, 70]).and(fluid.step(frame, 0.02))?;
        let thick = fluid.settings().clone().with_viscosity(0.01).with_solver(Solver::Sweeps(2));
        fluid
            .set_settings(frame, &thick)
            .and(fluid.step(frame, 0.02))
            .and(fluid.prepare(frame, view))?;
        _ = (fluid.read_probes(frame, &[[0.0; 3]])?, fluid.read_forces(frame)?);
        _ = (fluid.read_residual(frame)?, fluid.read_speeds(frame)?);
        fog.set_flow(fluid.texture(), fluid.area()).and(fog.prepare(frame, view))?;

        gas.set_obstacles(&[mover]).and(gas.burst(&[GasEmitter::new(ball).with_smoke(1.0)]))?;
        gas.follow(frame, [0.3; 3]).and(gas.step(frame, 0.02)).and(gas.prepare(frame, view))?;
        _ = (gas.read_probes(frame, &[[0.0; 3]])?, gas.read_light(frame)?);
        _ = (gas.read_speeds(frame)?, gas.read_state(frame)?);

        bubbles.set_style(&BubbleStyle::default().with_sorted(true)).and(bubbles.reset(frame))?;
        bubbles.wipe_with(frame, &Scrub::balls(&liquid.balls()))?;
        bubbles.lather_with(frame, &Scrub::shapes([ball]))?;
        bubbles.emit(frame, &[FreeBubble::new([0.0; 3], 0.1)])?;
        _ = bubbles.read_progress(frame)?;
        bubbles.wipe(frame, &Swipe::new(ray, ray, 0.1)).and(bubbles.prepare(frame, view))?;
        deform
            .set_emitters(frame, &[Emitter::new([0.0; 3], 0.5, 0.1)])
            .and(deform.prepare(frame, view))?;
        grain.prepare(frame, view)
    });
    assert_eq!(context.pipelines_built(), built);
    Ok(())
}

#[test]
fn precompile_covers_a_liquid_and_the_metaballs_that_have_its_balls() -> Result<()> {
    let gpu = gpu();
    let (context, mut canvas) = (gpu.context(), Canvas::new(&gpu, [8; 2]));
    let settings = LiquidSettings::mud(0.1, [-1.0; 3], [1.0; 3]).with_foam_capacity(16);
    let mut liquid = Liquid::new(context, &settings.with_capacity(1000))?;
    let mut surface =
        Metaballs::new(context, &MetaballSettings::default().with_material(Material::water()))?;
    gpu.run(|frame| surface.set_ball_buffer(frame, &liquid.balls()))?;
    liquid.precompile(&canvas.view).and(surface.precompile(&canvas.view))?;
    let built = context.pipelines_built();
    canvas.prepare(&canvas.input(front_camera()), |frame, view| {
        let mover = Obstacle::new(Shape::sphere([0.0; 3], 0.1)).with_velocity([1.0; 3]);
        liquid.set_colliders(&[Collider::new(mover)])?;
        for color in [[1.0; 3], [0.0; 3]] {
            liquid.spawn_colored(frame, &Shape::sphere([0.0; 3], 0.4), [0.0; 3], color)?;
        }
        liquid.step(frame, 1.0).and(surface.set_ball_buffer(frame, &liquid.balls()))?;
        _ = (
            liquid.read_census(frame, &[])?,
            liquid.read_speeds(frame)?,
            liquid.read_state(frame)?,
        );
        surface.prepare(frame, view).and(liquid.prepare(frame, view)).and(liquid.reset(frame))
    });
    assert_eq!(context.pipelines_built(), built);
    Ok(())
}

#[test]
fn precompile_covers_a_scene_depth_with_more_samples_than_the_target() -> Result<()> {
    let gpu = gpu();
    let (context, mut canvas) = (gpu.context(), Canvas::new(&gpu, [8; 2]));
    let fluid = Fluid::new(context, &FluidSettings::new([16, 16]))?;
    let mut fog = Fog::new(context, &FogSettings::phone(0.2).with_up([0.0, 0.0, 1.0]))?;
    fog.set_flow(fluid.texture(), fluid.area()).and(fog.precompile(&canvas.view))?;
    let built = context.pipelines_built();
    // OpenGL cannot read multisampled depth.
    let samples = if is_opengl(&gpu) { 1 } else { 4 };
    let depth = gpu.attachment([8; 2], DEPTH, samples)?;
    let input = canvas.input(front_camera()).with_scene_depth(&depth);
    canvas.prepare(&input, |frame, view| fog.prepare(frame, view));
    assert_eq!(context.pipelines_built(), built);
    Ok(())
}
