//! The host's side of a frame: its lights, and its passes for shadows, colour and motion.

use ferrofx::wgpu::{self, CompareFunction::LessEqual, TextureFormat};
use ferrofx::{
    Camera, Frame, Headless, Lamp, LightHook, Lighting, MotionVectors, ShaderHook, ShadowMap,
    ShadowView, Target, View, ViewInput,
};
use glam::camera::rh::proj::directx;
use glam::{Vec3, vec3};

use crate::Result;
use crate::checks::finite_halves;
use crate::game::Game;
use crate::tick::Tick;

const COLOR: TextureFormat = TextureFormat::Rgba16Float;
const MOTION: TextureFormat = TextureFormat::Rg16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SHADOW_SIZE: [u32; 2] = [32; 2];
const SUN: Vec3 = vec3(2.0, 5.0, 2.0);
const SPOT: Vec3 = vec3(-1.0, 3.0, 2.5);
const SPOT_ANGLE: f32 = 0.6;

const MOON: &str = "
    fn light_count(point: LitPoint) -> u32 { return 1u; }
    fn light(point: LitPoint, index: u32) -> Light { return Light(vec3f(-1.0, 1.0, 0.0), vec3f(0.1), 0.0); }
    fn surroundings(point: LitPoint, way: vec3f, roughness: f32, base: vec3f) -> vec3f { return base; }";

pub struct Renderer {
    view: View,
    color: wgpu::Texture,
    motion: wgpu::Texture,
    depth: wgpu::Texture,
    shadow_view: View,
    /// The sun's, and the spot light's.
    shadows: [ShadowMap; 2],
    moon: LightHook,
    pub is_software: bool,
}

impl Renderer {
    pub fn new(gpu: &Headless, size: u32) -> Result<Self> {
        let target = |format| Target::new(format).with_depth(DEPTH, LessEqual);
        let mut view = View::new(gpu.context(), target(COLOR))?;
        view.set_motion_vectors(MotionVectors::new(target(MOTION)))?;
        let mut sun = Camera::look_at(SUN, Vec3::ZERO, 1.0, 1.0);
        sun.projection = directx::orthographic(-2.5, 2.5, -2.5, 2.5, 4.0, 9.0).to_cols_array_2d();
        let spot = Camera::look_at(SPOT, Vec3::ZERO, 2.0 * SPOT_ANGLE, 1.0);
        let map = |camera| -> Result<ShadowMap> {
            let texture = gpu.attachment(SHADOW_SIZE, DEPTH, 1)?;
            Ok(ShadowMap::new(&texture, LessEqual, [ShadowView::new(camera, 0)]))
        };
        Ok(Self {
            view,
            color: gpu.attachment([size; 2], COLOR, 1)?,
            motion: gpu.attachment([size; 2], MOTION, 1)?,
            depth: gpu.attachment([size; 2], DEPTH, 1)?,
            shadow_view: View::new(gpu.context(), Target::depth_only(DEPTH, LessEqual))?,
            shadows: [map(sun)?, map(spot)?],
            moon: LightHook::new(gpu.context(), &ShaderHook::new(MOON), &[])?,
            is_software: gpu.adapter().get_info().device_type == wgpu::DeviceType::Cpu,
        })
    }

    /// A GPU shows every frame. On a software adapter a picture takes many times as long as the
    /// simulations, so there only every fifth is shown, once both shadow maps have been drawn.
    pub fn shows(&self, tick: Tick) -> bool {
        !self.is_software || tick.0 < 2 || tick.is_within(1, 5)
    }

    pub fn render(&mut self, frame: &mut Frame, game: &mut Game, tick: Tick) -> Result<()> {
        // The two maps take turns.
        let [sun, spot] = &self.shadows;
        let (map, reach) = if tick.is_within(1, 2) { (sun, 1.0) } else { (spot, 0.0) };
        let input = ViewInput::new(map.views[0].camera, SHADOW_SIZE).with_caster_reach(reach);
        self.shadow_view.update(frame, &input.with_deferred(true))?;
        game.prepare_shadows(frame, &self.shadow_view)?;
        game.draw_shadows(&mut begin_pass(frame, None, (&map.texture, true)), &self.shadow_view);

        // A game draws its opaque meshes here.
        drop(begin_pass(frame, Some((&self.color, true)), (&self.depth, true)));
        self.view.update(frame, &self.input(game, tick))?;
        game.prepare(frame, &self.view)?;
        let depth = (&self.depth, false);
        game.draw(&mut begin_pass(frame, Some((&self.color, false)), depth), &self.view);
        game.draw_motion(&mut begin_pass(frame, Some((&self.motion, true)), depth), &self.view);
        Ok(())
    }

    fn input(&self, game: &Game, tick: Tick) -> ViewInput {
        let [sun_shadow, spot_shadow] = self.shadows.clone();
        let spot = Lamp::spot(SPOT, [8.0; 3], -SPOT, [0.5 * SPOT_ANGLE, SPOT_ANGLE]);
        let lighting = Lighting::default()
            .with_sun_direction(SUN)
            .with_sun_shadow(sun_shadow)
            .with_lamps([spot.with_shadow(spot_shadow), game.fire.lamp.clone()])
            .with_hook(self.moon.clone());
        let camera = |tick: Tick| {
            Camera::look_at(vec3(0.0, 2.0, 4.5) + 0.2 * tick.orbit().0, 0.4 * Vec3::Y, 0.8, 1.0)
        };
        let jitter = if tick.is_within(1, 2) { 0.25 } else { -0.25 };
        ViewInput::new(camera(tick), [self.color.width(), self.color.height()])
            .with_previous_camera(camera(Tick(tick.0.saturating_sub(1))))
            .with_jitter([jitter; 2])
            .with_lighting(lighting)
            .with_scene_depth(&self.depth)
            .with_scene_color(&self.color)
    }

    pub fn check(&self, gpu: &Headless) -> Result<()> {
        finite_halves(gpu, "motion vectors", &self.motion)?;
        let channels = finite_halves(gpu, "picture", &self.color)?;
        if channels.chunks(4).all(|pixel| pixel[..3] == [0.0; 3]) {
            return Err("the picture is empty".into());
        }
        Ok(())
    }
}

/// Each attachment comes with whether it is cleared.
fn begin_pass<'a>(
    frame: &'a mut Frame,
    color: Option<(&wgpu::Texture, bool)>,
    (depth, clears_depth): (&wgpu::Texture, bool),
) -> wgpu::RenderPass<'a> {
    fn ops<T>(clear: Option<T>) -> wgpu::Operations<T> {
        let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
        wgpu::Operations { load, store: wgpu::StoreOp::Store }
    }
    let color = color.map(|(texture, clears)| (texture.create_view(&Default::default()), clears));
    let color = color.as_ref().map(|(view, clears)| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: ops(clears.then_some(wgpu::Color::TRANSPARENT)),
        })
    });
    frame.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: color.as_slice(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(ops(clears_depth.then_some(1.0))),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
