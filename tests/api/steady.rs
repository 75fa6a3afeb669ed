//! Every effect in one game, frame after frame.

use ferrofx::internals::bind_groups_created;
use ferrofx::*;
use glam::Vec3;

use crate::support::*;

struct Game {
    liquid: Ferrofluid,
    blobs: Metaballs,
    honey: Liquid,
    glaze: Metaballs,
    fluid: Fluid,
    fog: Fog,
    gas: Gas,
    bubbles: Bubbles,
    deform: Deform,
    grain: Grain,
    figure: Solid,
}

impl Game {
    fn new(gpu: &Headless) -> Result<Self> {
        let context = gpu.context();
        let glass = MetaballSettings::default().with_material(Material::glass()).with_shadow(1.0);
        let fog = FogSettings::phone(0.2).with_up([0.0, 0.0, 1.0]).with_wall_height(0.1);
        let fog = fog
            .with_ground(Shape::cuboid([0.5, 0.5, -0.1], [0.3, 0.3, 0.1]))
            .with_distant_density(0.5);
        let air = FluidSettings::new([40, 40]).with_viscosity(0.01).with_fog_bank(0.2);
        let rigid = DeformSettings::default().with_rigid(Selection::Material("Brick".into()));
        let mut game = Self {
            liquid: Ferrofluid::new(context, &FerrofluidSettings::phone(0.2).with_density(1.0))?,
            blobs: Metaballs::new(context, &glass)?,
            honey: Liquid::new(
                context,
                &LiquidSettings::honey(0.2, [-1.0; 3], [1.0; 3])
                    .with_viscosity(50.0)
                    .with_foam_capacity(16)
                    .with_capacity(200),
            )?,
            glaze: Metaballs::new(context, &glass)?,
            fluid: Fluid::new(context, &air.with_ground(fog.ground))?,
            fog: Fog::new(context, &fog)?,
            gas: Gas::new(
                context,
                &GasSettings::new([6; 3]).with_colored(true).with_vorticity(1.0),
            )?,
            bubbles: Bubbles::new(
                context,
                &square(),
                &BubbleSettings::new(1500).with_keeps_coat(true),
            )?,
            deform: Deform::new(context, &DeformRig::new(&crate::deform::bricked(), &rigid)?)?,
            grain: Grain::new(context, 0.1)?,
            figure: Solid::animated(
                context,
                &square(),
                &SolidSettings::default().with_resolution(12),
            )?,
        };
        game.bubbles.set_style(&BubbleStyle::lather())?;
        game.bubbles.set_drift(&DriftSettings::default().with_per_second(30.0))?;
        gpu.run(|frame| game.liquid.spawn(frame, &Shape::sphere([0.0; 3], 0.5), [0.0; 3]))?;
        gpu.run(|frame| game.honey.spawn(frame, &Shape::sphere([0.0; 3], 0.5), [0.0; 3]))?;
        Ok(game)
    }

    /// Everything that the host gives moves with `place`.
    fn step(&mut self, frame: &mut Frame<'_>, place: Vec3) -> Result<()> {
        let dt = 1.0 / 60.0;
        let mover = Obstacle::new(Shape::sphere(place, 0.1)).with_velocity([0.6, 0.0, 0.0]);
        let ray = Ray::new(place + Vec3::Z, -Vec3::Z);
        self.liquid.set_magnets(&[Magnet::attractor(place, 2.0)])?;
        self.figure.set_pose(square().rest_pose(), dt)?;
        let figure = Obstacle::new(self.figure.instance(place, [0.0, 0.0, 0.0, 1.0], [0.2; 3]));
        self.liquid.set_colliders(&[mover, figure].map(Collider::new))?;
        self.liquid.step(frame, dt)?;
        self.blobs.set_ball_buffer(frame, &self.liquid.balls())?;
        self.honey.set_colliders(&[mover, figure].map(Collider::new))?;
        self.honey.step(frame, dt).and(self.glaze.set_ball_buffer(frame, &self.honey.balls()))?;
        _ = self.honey.read_impulses(frame)?;
        self.fluid.set_obstacles(frame, &[mover, figure])?;
        self.fluid.paint(frame, &[Brush::burst(place, 0.2).with_emit(1.0)], dt)?;
        self.fluid.step(frame, dt)?;
        self.fog.set_flow(self.fluid.texture(), self.fluid.area())?;
        self.fog.set_dye(Some(self.fluid.dye_texture())).and(self.fog.step(frame, dt))?;
        self.gas.set_emitters(&[GasEmitter::new(figure).with_smoke(1.0).with_margin(0.3)])?;
        self.gas
            .set_obstacles(&[mover, figure])
            .and(self.gas.follow(frame, -5.0 * place.x * Vec3::Z))?;
        self.gas.step(frame, dt)?;
        _ = (self.gas.read_probes(frame, &[place.into()])?, self.gas.read_light(frame)?);
        self.bubbles.set_pose(frame, square().rest_pose())?;
        self.bubbles.step(frame, dt).and(self.bubbles.wipe(frame, &Swipe::new(ray, ray, 0.1)))?;
        self.bubbles.wipe_with(frame, &Scrub::balls(&self.liquid.balls()))?;
        self.bubbles.lather_with(frame, &Scrub::shapes([self.figure.shape()]))?;
        self.bubbles.emit(frame, &[FreeBubble::new(place, 0.1)])?;
        _ = self.bubbles.read_progress(frame)?;
        self.deform.set_emitters(
            frame,
            &[Emitter::new(place, 0.5, 0.1), Emitter::twist(place, Vec3::Y, 0.1)],
        )?;
        _ = (self.liquid.read_census(frame, &[])?, self.blobs.read_hits(frame, &[ray])?);
        _ = self.liquid.read_impulses(frame)?;
        _ = (self.fluid.read_probes(frame, &[place.into()])?, self.fluid.read_forces(frame)?);
        Ok(())
    }

    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        self.blobs.prepare(frame, view).and(self.glaze.prepare(frame, view))?;
        self.fluid.prepare(frame, view)?;
        self.fog.prepare(frame, view).and(self.gas.prepare(frame, view))?;
        self.bubbles.prepare(frame, view).and(self.honey.prepare(frame, view))?;
        self.deform.prepare(frame, view).and(self.grain.prepare(frame, view))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.blobs.draw(pass, view);
        self.glaze.draw(pass, view);
        self.fluid.draw(pass, view);
        self.fog.draw(pass, view);
        self.gas.draw(pass, view);
        self.bubbles.draw(pass, view);
        self.honey.draw(pass, view);
        self.deform.draw(pass, view);
        self.grain.draw(pass, view);
    }
}

#[test]
fn a_steady_frame_creates_no_bind_group_and_no_pipeline() -> Result<()> {
    let gpu = gpu();
    let mut game = Game::new(&gpu)?;
    // Two views, one of them of a host that alternates between two sets of attachments.
    let mut canvases = [[16, 16], [24, 8]].map(|size| Canvas::new(&gpu, size));
    let spare = Canvas::new(&gpu, [16, 16]);
    let sky = layers(&gpu, [1, 1], 6, wgpu::TextureFormat::Rgba8Unorm, &[128; 24]);
    let mut play = |frames: std::ops::Range<usize>| -> Result<[u32; 2]> {
        for number in frames {
            let place = Vec3::new(0.2 + 0.01 * number as f32, 0.5, 0.0);
            gpu.run(|frame| game.step(frame, place))?;
            for (index, canvas) in canvases.iter_mut().enumerate() {
                let scene = if index == 0 && number % 2 == 0 { &spare } else { &*canvas };
                let lamp = PointLight::new(place, [1.0; 3]);
                let input = canvas
                    .input(Camera::look_at(place + 3.0 * Vec3::Z, Vec3::ZERO, 0.8, 1.0))
                    .with_lighting(dark().with_cubemap(&sky).with_point_lights([lamp]))
                    .with_scene_color(&scene.color)
                    .with_scene_depth(&scene.depth);
                canvas.prepare(&input, |frame, view| game.prepare(frame, view));
                canvas.draw(|pass, view| game.draw(pass, view));
            }
        }
        Ok([bind_groups_created(gpu.context()), gpu.context().pipelines_built()])
    };
    let warmed_up = play(0..2)?;
    assert!(warmed_up[0] > 50, "the count misses most of them");
    assert_eq!(play(2..12)?, warmed_up);
    Ok(())
}

/// The manual tells hosts to set group 0 again after a draw, and no other.
#[test]
fn a_draw_leaves_the_hosts_bind_groups_from_one_up() -> Result<()> {
    let gpu = gpu();
    let (device, mut game, mut canvas) =
        (gpu.device(), Game::new(&gpu)?, Canvas::new(&gpu, [8; 2]));
    gpu.run(|frame| game.step(frame, Vec3::ZERO))?;
    canvas.prepare(&canvas.input(front_camera()), |frame, view| game.prepare(frame, view));

    let source = "@group(0) @binding(0) var red: texture_2d<f32>;
        @group(1) @binding(0) var green: texture_2d<f32>;
        @group(2) @binding(0) var blue: texture_2d<f32>;
        @vertex fn vertex(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {
            return vec4f(4.0 * vec2f(vec2(at == 1u, at == 2u)) - 1.0, 0.0, 1.0);
        }
        @fragment fn fragment() -> @location(0) vec4f {
            let at = vec2u(0u);
            return textureLoad(red, at, 0) + textureLoad(green, at, 0) + textureLoad(blue, at, 0);
        }";
    let pipeline = canvas.pipeline(source, wgpu::CompareFunction::Always);
    let groups = [0, 1, 2].map(|group| {
        let texel = (255_u32 << (8 * group)).to_le_bytes();
        let texture = picture(&gpu, [1, 1], wgpu::TextureFormat::Rgba8Unorm, &texel);
        let view = texture.create_view(&Default::default());
        let resource = wgpu::BindingResource::TextureView(&view);
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(group),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
        })
    });
    let pixels = canvas.draw(|pass, view| {
        (0..).zip(&groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
        game.draw(pass, view);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &groups[0], &[]);
        pass.draw(0..3, 0..1);
    });
    assert_eq!(pixels, [[1.0, 1.0, 1.0, 0.0]; 64]);
    Ok(())
}

#[test]
fn a_draw_keeps_the_light_that_it_was_prepared_in() -> Result<()> {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [16; 2]);
    let mut bubbles = Bubbles::new(gpu.context(), &square(), &BubbleSettings::new(50))?;
    let input = canvas.input(front_camera());
    canvas.prepare(&input, |frame, view| bubbles.prepare(frame, view));
    let by_day = canvas.draw(|pass, view| bubbles.draw(pass, view));
    assert!(by_day.iter().any(|pixel| pixel[0] > 0.1));

    let (night, mut other) = (input.with_lighting(dark()), metaballs(&gpu, &[]));
    canvas.prepare(&night, |frame, view| other.prepare(frame, view));
    assert_eq!(canvas.draw(|pass, view| bubbles.draw(pass, view)), by_day);
    canvas.prepare(&night, |frame, view| bubbles.prepare(frame, view));
    assert!(canvas.draw(|pass, view| bubbles.draw(pass, view)).iter().all(|pixel| pixel[0] == 0.0));
    Ok(())
}

#[test]
fn nor_does_one_in_the_hosts_light_and_precompile_leaves_it_nothing_to_build() -> Result<()> {
    use crate::host::roof_shadow;
    let gpu = gpu();
    let (mut game, mut canvas) = (Game::new(&gpu)?, Canvas::new(&gpu, [16; 2]));
    let mut cherry = metaballs(&gpu, &[Ball::new([0.0; 3], 0.2)]);
    let source = "fn light_count(point: LitPoint) -> u32 { return 0u; }
        fn light(point: LitPoint, index: u32) -> Light { return Light(); }
        fn surroundings(p: LitPoint, d: vec3f, r: f32, base: vec3f) -> vec3f { return base; }";
    let lamp =
        Lamp::spot(Vec3::Z, [1.0; 3], -Vec3::Z, [0.2, 0.5]).with_shadow(roof_shadow(&gpu, 4));
    let lighting = dark()
        .with_sun_shadow(roof_shadow(&gpu, 8))
        .with_lamps([lamp])
        .with_hook(LightHook::new(gpu.context(), &ShaderHook::new(source), &[])?);
    let input = (canvas.input(front_camera()).with_lighting(lighting).with_deferred(true))
        .with_scene_color(&canvas.color)
        .with_scene_depth(&canvas.depth);
    canvas.view.set_motion_vectors(MotionVectors::new(*canvas.view.target()))?;
    gpu.run(|frame| game.step(frame, Vec3::ZERO))?;
    canvas.prepare(&input, |_, view| {
        game.blobs.precompile(view).and(game.fog.precompile(view))?;
        game.gas.precompile(view)?;
        game.honey.precompile(view).and(game.glaze.precompile(view))?;
        game.bubbles.precompile(view).and(game.fluid.precompile(view))?;
        game.deform.precompile(view).and(game.grain.precompile(view))
    });
    let built = gpu.context().pipelines_built();
    let mut play = |frames: std::ops::Range<u8>| -> Result<u32> {
        for number in frames {
            gpu.run(|frame| game.step(frame, 0.01 * f32::from(number) * Vec3::X))?;
            let input = input.clone().with_jitter([0.1 * f32::from(number), 0.0]);
            canvas.prepare(&input, |frame, view| {
                cherry.prepare(frame, view).and(game.prepare(frame, view))
            });
            canvas.draw(|pass, view| game.draw(pass, view));
            canvas.draw(|pass, view| game.blobs.draw_motion(pass, view));
        }
        Ok(bind_groups_created(gpu.context()))
    };
    assert_eq!(play(0..3)?, play(3..10)?);
    assert_eq!(gpu.context().pipelines_built(), built);
    Ok(())
}
