//! A view's own calls: its cameras, lights, shadow maps, hook and motion vectors.

use ferrofx::wgpu::CompareFunction::{Always, Greater, Less};
use ferrofx::*;
use ferrofx_demo::shot::Effect;
use glam::Vec3;

use super::{Subject, Values};
use crate::host::{layered, sun_camera};
use crate::support::*;

const HOOK: &str = "var<uniform> own: array<vec4f, 2>;
    var picture: texture_2d<f32>;
    fn light_count(point: LitPoint) -> u32 { return 1u; }
    fn light(point: LitPoint, index: u32) -> Light { return Light(own[0].xyz, own[1].xyz, own[0].w); }
    fn surroundings(point: LitPoint, way: vec3f, roughness: f32, base: vec3f) -> vec3f {
        return base + textureLoad(picture, vec2u(0u), 0).rgb;
    }";

/// A view of its own, and what is lit in it.
pub struct Viewer {
    view: View,
    effects: Vec<Box<dyn Effect>>,
    hook: Option<LightHook>,
}

fn target() -> Target {
    Target::new(HALF).with_depth(DEPTH, Less)
}

fn any_camera(any: &mut Values) -> Camera {
    let mut camera = Camera::look_at(Vec3::from(any.vector()) + 2.0 * Vec3::Z, [0.0; 3], 1.0, 1.0);
    if any.below(4) == 0 {
        // An oblique near plane.
        (camera.projection[0][2], camera.projection[1][2]) = (any.number(), any.vector()[0]);
    }
    camera
}

fn any_shadow(gpu: &Headless, any: &mut Values) -> Option<ShadowMap> {
    let odd = any.texture(gpu).filter(|_| any.flag())?;
    let texture =
        if any.below(12) == 0 { odd } else { layered(gpu, [4; 2], 1 + any.below(2), DEPTH) };
    let view = |any: &mut Values| {
        let camera = if any.flag() { any_camera(any) } else { sun_camera(false) };
        let view = ShadowView::new(camera, any.count(1).wrapping_sub(1));
        match any.below(3) {
            0 => view.with_viewport([any.count(2), 0], [any.count(2), any.count(4)]),
            1 => view.with_split(4.0 * any.number()),
            _ => view,
        }
    };
    let compare = *[Greater, Always].get(any.below(30) as usize).unwrap_or(&Less);
    let map = ShadowMap::new(&texture, compare, (0..1 + any.below(2)).map(|_| view(any)));
    let map = map.with_depth_bias(any.number()).with_normal_bias(any.number());
    Some(map.with_filter_radius(any.count(3)).with_cascade_blend(any.number()))
}

fn any_lamp(gpu: &Headless, any: &mut Values) -> Lamp {
    let outer = any.number();
    let spot = Lamp::spot(any.vector(), any.color(), any.vector(), [any.number() * outer, outer]);
    let lamp = if any.flag() { spot } else { Lamp::point(any.vector(), any.color()) };
    lamp.with_range(3.0 * any.number()).with_shadow(any_shadow(gpu, any))
}

impl Viewer {
    fn rebind_hook(&mut self, gpu: &Headless, any: &mut Values) -> Result<()> {
        let Some(texture) = any.texture(gpu) else { return Ok(()) };
        let words = [(); 8].map(|()| any.number());
        let buffer = ferrofx_demo::gpu::Gpu::from(gpu).buffer(&words, wgpu::BufferUsages::UNIFORM);
        let own = HookResource::Buffer(buffer, any.count(1).wrapping_sub(1).into());
        let resources = [("own", own), ("picture", (&texture).into())];
        self.hook = Some(match &self.hook {
            Some(hook) => hook.with_resources(&resources)?,
            None => LightHook::new(gpu.context(), &ShaderHook::new(HOOK), &resources)?,
        });
        Ok(())
    }
}

impl Subject for Viewer {
    fn create(context: &Context) -> Self {
        let bubbles = Bubbles::new(context, &square(), &BubbleSettings::new(30)).unwrap();
        let (view, effects) = (View::new(context, target()).unwrap(), vec![Box::new(bubbles) as _]);
        Self { view, effects, hook: None }
    }

    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        let mut input = ViewInput::new(any_camera(any), [12; 2]);
        match any.below(8) {
            0 => {
                let motion = MotionVectors::new(target()).with_scale([any.number(), any.number()]);
                let unit =
                    [MotionUnit::Uv, MotionUnit::Ndc, MotionUnit::Pixels][any.below(3) as usize];
                let motion = any.flag().then_some(motion.with_unit(unit));
                self.view.set_motion_vectors(motion)?;
                assert_eq!(self.view.motion_vectors(), motion.as_ref());
                return Ok(());
            }
            1 => return self.rebind_hook(gpu, any),
            2 if self.effects.len() == 1 => {
                let water = MetaballSettings::default().with_material(Material::water());
                let mut blobs = Metaballs::new(gpu.context(), &water)?;
                blobs.set_balls(frame, &[Ball::new([0.0, 0.0, 0.5], 0.5)])?;
                let mut fog =
                    Fog::new(gpu.context(), &FogSettings::new(1.0).with_wall_height(0.5))?;
                let area = FlowArea::new([-1.0; 3], [2.0, 0.0, 0.0], [0.0, 0.0, 2.0]);
                if any.texture(gpu).is_some() {
                    fog.set_flow(&picture(gpu, [1; 2], HALF, &half_bytes([1.0; 4])), area)?;
                }
                self.effects.splice(..0, [Box::new(blobs) as _, Box::new(fog) as _]);
                return Ok(());
            }
            3 => {
                let layer = any.count(2).wrapping_sub(1);
                if any.texture(gpu).is_some() {
                    let [color, depth] = [HALF, DEPTH].map(|it| layered(gpu, [12; 2], 2, it));
                    input = input
                        .with_scene_color_layer(&color, layer)
                        .with_scene_depth_layer(&depth, 1);
                }
            }
            4 => input.lighting.sun_shadow = any_shadow(gpu, any),
            5 => input.lighting.lamps = any.list(|any| any_lamp(gpu, any)),
            _ => {
                input = input.with_jitter([any.number(), -any.number()]).with_deferred(any.flag());
                input.previous_camera = Some(any_camera(any));
                input.caster_reach = if any.flag() { any.number() } else { 0.0 };
            }
        }
        input.lighting.hook = self.hook.clone().filter(|_| any.flag());
        self.view.update(frame, &input)
    }

    fn prepare(&mut self, frame: &mut Frame<'_>, _: &View) -> Result<()> {
        let prepared =
            self.effects.iter_mut().try_for_each(|effect| effect.prepare(frame, &self.view));
        match prepared.and_then(|()| self.view.haze(frame).map(drop)) {
            Err(Error::ViewNotUpdated) => Ok(()),
            outcome => outcome,
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, _: &View) {
        self.effects.iter().for_each(|effect| effect.draw(pass, &self.view));
    }

    fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>, _: &View) {
        self.effects.iter().for_each(|effect| effect.draw_motion(pass, &self.view));
    }
}
