//! Effects in the host's own picture: under its lights and shadows, and in its passes.

mod cameras;
mod clear;
mod deferred;
mod hook;
mod lamps;
mod motion;
mod shadows;

use ferrofx::wgpu::{CompareFunction, TextureFormat};
use ferrofx::*;
use ferrofx_demo::gpu::{Gpu, begin_pass};
use ferrofx_demo::shot::Effect;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec3};

use crate::fog::{even, fog};
use crate::support::*;

/// White, and with no reflection at all, so that it shows Lambert's law alone.
pub fn matt(gpu: &Headless, balls: &[Ball]) -> Metaballs {
    let chalk = Material::default().with_color([1.0; 3]).with_roughness(1.0);
    let mut blobs = metaballs(gpu, balls);
    let settings = MetaballSettings::default().with_material(chalk.with_refractive_index(1.0));
    blobs.set_settings(&settings).unwrap();
    blobs
}

/// A matt surface in the plane z = 0, as far as [`front_camera`] sees.
pub fn wall(gpu: &Headless) -> Metaballs {
    matt(gpu, &[Ball::new([0.0, 0.0, -2000.0], 2000.0).with_blend(40.0)])
}

/// Opaque bubbles of this radius all over [`square`].
pub fn foam(gpu: &Headless, count: u32, radius: f32) -> Bubbles {
    let settings = BubbleSettings::new(count).with_radius([radius; 2]).with_lift(0.0);
    let mut bubbles = Bubbles::new(gpu.context(), &square(), &settings).unwrap();
    bubbles.set_style(&BubbleStyle::default().with_foam(1.0).with_wobble(0.0)).unwrap();
    bubbles
}

/// The same, merged.
pub fn lather(gpu: &Headless, count: u32, radius: f32) -> Bubbles {
    let mut bubbles = foam(gpu, count, radius);
    bubbles.set_style(&BubbleStyle::lather().with_large_share(0.0)).unwrap();
    bubbles
}

/// Every effect that is lit, and that the device can run. Each fills the [`front_camera`]'s view.
pub fn receivers(gpu: &Headless) -> Vec<(&'static str, Box<dyn Effect>)> {
    let mut all: Vec<(_, Box<dyn Effect>)> = vec![
        ("small bubbles", Box::new(foam(gpu, 6000, 0.04))),
        ("large bubbles", Box::new(foam(gpu, 400, 0.25))),
        ("lather", Box::new(lather(gpu, 3000, 0.04))),
    ];
    if gpu.device().limits().max_compute_invocations_per_workgroup > 0 {
        all.push(("metaballs", Box::new(wall(gpu))));
        all.push(("fog", Box::new(fog(gpu, &even(), &[Some(1.0)]))));
    }
    all
}

pub fn shown(canvas: &mut Canvas, effect: &mut dyn Effect, input: &ViewInput) -> Vec<[f32; 4]> {
    canvas.prepare(input, |frame, view| effect.prepare(frame, view));
    canvas.draw(|pass, view| effect.draw(pass, view))
}

/// The red that the [`front_camera`] sees in this light.
pub fn red_in(canvas: &mut Canvas, effect: &mut dyn Effect, lighting: &Lighting) -> Vec<f32> {
    let input = canvas.input(front_camera()).with_lighting(lighting.clone());
    shown(canvas, effect, &input).iter().map(|pixel| pixel[0]).collect()
}

/// Where the [`front_camera`] sees the plane z = 0 in a pixel of a square picture.
pub fn on_wall(pixel: usize, side: usize) -> Vec3 {
    let [x, y] = [pixel % side, pixel / side].map(|at| (2 * at + 1) as f32 / side as f32 - 1.0);
    Vec3::new(x, -y, 0.0)
}

/// A sun that shines along -Z, and nothing else.
pub fn head_on() -> Lighting {
    dark().with_sun_direction(Vec3::Z).with_sun_color([1.0; 3])
}

/// What that sun sees of the square from -3 to 3.
pub fn sun_camera(is_reversed: bool) -> Camera {
    let [near, far] = if is_reversed { [12.0, 0.0] } else { [0.0, 12.0] };
    let view = look_at_mat4(6.0 * Vec3::Z, Vec3::ZERO, Vec3::Y);
    camera(view, directx::orthographic(-3.0, 3.0, -3.0, 3.0, near, far))
}

/// A roof at z = 3 over all that has x below 0.
pub const ROOF: [Vec3; 3] =
    [Vec3::new(0.0, -40.0, 3.0), Vec3::new(0.0, 40.0, 3.0), Vec3::new(-40.0, 0.0, 3.0)];

/// A texture to draw into and sample, with layers.
pub fn layered(gpu: &Headless, size: [u32; 2], count: u32, format: TextureFormat) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    let mut descriptor = internals::texture_2d("test", size, format, usage);
    descriptor.size.depth_or_array_layers = count;
    #[cfg(feature = "wgpu-31")]
    if count == 6 && size[0] == size[1] && is_opengl(gpu) {
        descriptor.texture_binding_view_dimension = Some(wgpu::TextureViewDimension::Cube);
    }
    gpu.device().create_texture(&descriptor)
}

pub fn layer_of(texture: &wgpu::Texture, layer: u32) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

pub fn clip_from_world(camera: &Camera) -> Mat4 {
    Mat4::from_cols_array_2d(&camera.projection) * Mat4::from_cols_array_2d(&camera.view)
}

/// Draws triangles of the host's, and then an effect, into each of a map's views.
pub fn cast(gpu: &Headless, map: &ShadowMap, corners: &[Vec3], effect: Option<&mut dyn Effect>) {
    cast_within(gpu, map, corners, effect, 0.0);
}

pub fn cast_within(
    gpu: &Headless,
    map: &ShadowMap,
    corners: &[Vec3],
    mut effect: Option<&mut dyn Effect>,
    reach: f32,
) {
    let (host, format) = (Gpu::from(gpu), map.texture.format());
    let source = "@vertex fn vertex(@location(0) clip: vec4f) -> @builtin(position) vec4f {
        return clip;
    }";
    let layout = wgpu::VertexBufferLayout {
        array_stride: 16,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4],
    };
    let depth = wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(true),
        depth_compare: Some(map.compare),
        stencil: Default::default(),
        bias: Default::default(),
    };
    let pipeline = host.pipeline(source, &[layout], None, Some(depth), 1);
    let mut view = View::new(gpu.context(), Target::depth_only(format, map.compare)).unwrap();
    let far = f32::from(map.compare == CompareFunction::Less);
    for ShadowView { camera, layer, viewport, .. } in &map.views {
        let [corner, size] =
            viewport.unwrap_or([[0; 2], [map.texture.width(), map.texture.height()]]);
        let clips: Vec<_> = (corners.iter().chain(&[Vec3::ZERO]))
            .map(|corner| clip_from_world(camera) * corner.extend(1.0))
            .collect();
        let record = |frame: &mut Frame<'_>| {
            view.update(frame, &ViewInput::new(*camera, size).with_caster_reach(reach))?;
            effect.iter_mut().try_for_each(|effect| effect.prepare(frame, &view))?;
            let target = layer_of(&map.texture, *layer);
            let mut pass =
                begin_pass(frame.encoder(), None, Some(&target), Some((Vec3::ZERO, far)));
            let [[x, y], [width, height]] = [corner, size].map(|pair| pair.map(|it| it as f32));
            pass.set_viewport(x, y, width, height, 0.0, 1.0);
            pass.set_pipeline(&pipeline);
            pass.set_vertex_buffer(0, host.buffer(&clips, wgpu::BufferUsages::VERTEX).slice(..));
            pass.draw(0..corners.len() as u32, 0..1);
            effect.iter().for_each(|effect| effect.draw(&mut pass, &view));
            Ok(())
        };
        gpu.run(record).unwrap();
    }
}

/// A map of the [`ROOF`] for the sun of [`head_on`], so many texels wide.
pub fn roof_shadow(gpu: &Headless, side: u32) -> ShadowMap {
    let views = [ShadowView::new(sun_camera(false), 0)];
    let map = ShadowMap::new(&layered(gpu, [side; 2], 1, DEPTH), CompareFunction::Less, views);
    cast(gpu, &map, &ROOF, None);
    map
}

/// What a view says to an input.
pub fn update(gpu: &Headless, input: &ViewInput) -> Result<()> {
    gpu.run(|frame| View::new(gpu.context(), Target::new(HALF))?.update(frame, input))
}

pub fn update_lit(gpu: &Headless, lighting: Lighting) -> Result<()> {
    update(gpu, &ViewInput::new(front_camera(), [8; 2]).with_lighting(lighting))
}
