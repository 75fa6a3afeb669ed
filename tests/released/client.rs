//! A game as someone wrote it against the first release. It must compile and pass for good, so it
//! is never edited: `scripts/check-release` holds it against a checksum. Later releases get their
//! own client beside it.

#![allow(deprecated, clippy::all)]

use ferrofx::*;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const SIZE: [u32; 2] = [16, 16];

const SHAPE: &str = "
struct Orb { center: vec3f, radius: f32 }
var<private> calls: u32 = 0u;
fn sdf(p: vec3f) -> f32 {
    calls++;
    let orb = Orb(parameter(0u).xyz, parameter(0u).w);
    return distance(p, orb.center) - orb.radius;
}";

/// It names every field that a hook was given.
const MATERIAL: &str = "
fn material(point: SurfacePoint, base: Material) -> Material {
    let vectors: vec3f = point.position + point.model_normal + point.normal + point.toward_eye;
    let numbers: f32 = point.thickness + point.openness;
    var own = base;
    own.color = vec3f(0.0);
    own.roughness = 1.0;
    own.metallic = 1.0;
    own.transmission = 0.0;
    own.refractive_index = base.refractive_index + saturate(vectors.x + numbers);
    own.tint_distance = 1.0;
    own.emission = parameter(1u).rgb;
    return own;
}";

const HOST_SHADER: &str = "
@group(0) @binding(0) var flow_texture: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var<uniform> area: FlowArea;
@fragment fn main() -> @location(0) vec4f {
    let flow: Flow = sample_flow(flow_texture, linear, area, area.origin + area.x_side + area.y_side);
    return vec4f(flow.velocity * flow.openness, flow.density);
}";

fn middle_pixel(gpu: &Headless, blobs: &mut Metaballs) -> Result<[u8; 4]> {
    let screen = gpu.attachment(SIZE, FORMAT, 1)?;
    let mut view = View::new(gpu.context(), Target::new(FORMAT))?;
    let dark = Lighting::default()
        .with_sun_color([0.0; 3])
        .with_sky(Sky::new([0.0; 3], [0.0; 3], [0.0; 3]));
    let camera = Camera::look_at([0.0, 0.0, 4.0], [0.0; 3], 0.5, 1.0);
    blobs.precompile(&view)?;
    let pixels = gpu.read(|frame| {
        view.update(frame, &ViewInput::new(camera, SIZE).with_lighting(dark))?;
        blobs.prepare(frame, &view)?;
        let mut pass = frame.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &screen.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        blobs.draw(&mut pass, &view);
        drop(pass);
        frame.read_texture(&screen)
    })?;
    Ok(pixels.as_chunks().0[8 * 16 + 8])
}

#[test]
fn hooks_shape_and_colour_the_surface() -> Result<()> {
    let gpu = Headless::new()?;
    let mut blobs = Metaballs::new(gpu.context(), &MetaballSettings::default())?;
    blobs.set_shape(&ShaderHook::new(SHAPE), [-1.0; 3], [1.0; 3])?;
    blobs.set_material_hook(Some(&ShaderHook::new(MATERIAL)))?;
    blobs.set_parameters(&[[0.0, 0.0, 0.0, 0.75], [0.0, 1.0, 0.0, 0.0]])?;
    assert_eq!(middle_pixel(&gpu, &mut blobs)?, [0, 255, 0, 255]);
    let ray = Ray::new([0.0, 0.0, 2.0], [0.0, 0.0, -1.0]);
    let hits = gpu.read(|frame| blobs.read_hits(frame, &[ray]))?;
    assert!((hits[0].unwrap().distance - 1.25).abs() < 1e-3);
    let mistake = blobs.set_material_hook(Some(&ShaderHook::new("\nfn (")));
    assert!(matches!(mistake, Err(Error::InvalidHook { line: Some(2), .. })));
    Ok(())
}

#[test]
fn a_fluid_is_painted_saved_and_sampled() -> Result<()> {
    let gpu = Headless::new()?;
    let mut fluid = Fluid::new(gpu.context(), &FluidSettings::new(SIZE))?;
    let saved = gpu.read(|frame| {
        fluid.set_obstacles(frame, &[Obstacle::new(Shape::sphere([0.1, 0.1, 0.0], 0.05))])?;
        fluid.paint(
            frame,
            &[Brush::new(Shape::sphere([0.5, 0.5, 0.0], 0.3)).with_emit(2.0)],
            1.0,
        )?;
        fluid.step(frame, 1.0 / 60.0)?;
        fluid.read_state(frame)
    })?;
    let probes = gpu.read(|frame| {
        fluid.reset(frame)?;
        fluid.load_state(frame, &FluidState::from_bytes(&saved.to_bytes())?)?;
        fluid.read_probes(frame, &[[0.5, 0.5, 0.0]])
    })?;
    assert!((probes[0].density - 2.0).abs() < 1e-3);
    Fog::new(gpu.context(), &FogSettings::new(0.1))?.set_flow(fluid.texture(), fluid.area())?;
    // A mistake in it is a validation error, which panics.
    _ = gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(format!("{FLOW_WGSL}{HOST_SHADER}").into()),
    });
    Ok(())
}

#[test]
fn liquid_bubbles_and_a_bent_mesh_answer() -> Result<()> {
    let gpu = Headless::new()?;
    let mut liquid = Ferrofluid::new(gpu.context(), &FerrofluidSettings::phone(0.1))?;
    liquid.set_colliders(&[Collider::new(Shape::plane([0.0; 3], [0.0, 1.0, 0.0]))])?;
    liquid.set_magnets(&[Magnet::dipole([0.0, -1.0, 0.0], [0.0, 1.0, 0.0], 1.0)])?;
    let count =
        gpu.run(|frame| liquid.spawn(frame, &Shape::sphere([0.0, 0.5, 0.0], 0.3), [0.0; 3]))?;
    let census = gpu.read(|frame| liquid.step(frame, 0.02).and(liquid.read_census(frame, &[])))?;
    assert!(count > 0 && census.all.count == count);

    let mesh = Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]])?;
    let mut bubbles = Bubbles::new(gpu.context(), &mesh, &BubbleSettings::new(10))?;
    assert_eq!(
        gpu.read(|frame| bubbles.wipe_all(frame).and(bubbles.read_progress(frame)))?.clean,
        1.0
    );

    let rig = DeformRig::new(&mesh, &DeformSettings::default())?;
    let recipe = Recipe::new(rig.settings().clone(), [Emitter::new([0.0, 0.0, 0.3], 0.5, 0.2)]);
    assert_eq!(Recipe::from_json(&recipe.to_json()?)?, recipe);
    let bent = Model::from_bytes(&rig.to_glb(&Model::from_mesh(&mesh)?, &recipe.emitters)?)?;
    assert!(bent.mesh().positions()[0][2] != 0.0);
    Ok(())
}

#[test]
fn a_dropped_encoder_fails_its_readback_with_the_same_error() -> Result<()> {
    let gpu = Headless::new()?;
    let screen = gpu.attachment(SIZE, FORMAT, 1)?;
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let mut readback = gpu.context().frame(&mut encoder).read_texture(&screen)?;
    drop(encoder);
    assert!(
        matches!(readback.try_take(), Err(Error::Readback(reason)) if reason.contains("dropped"))
    );
    Ok(())
}

/// A host's own shaders read and write these.
#[test]
fn shared_layouts_keep_their_bytes() {
    use std::mem::offset_of;
    assert_eq!(
        [size_of::<Ball>(), offset_of!(Ball, radius), offset_of!(Ball, color)],
        [32, 12, 16]
    );
    assert_eq!([size_of::<Bubble>(), offset_of!(Bubble, radius)], [16, 12]);
    assert_eq!([size_of::<Particle>(), offset_of!(Particle, velocity)], [32, 16]);
    assert_eq!([size_of::<PosedVertex>(), offset_of!(PosedVertex, normal)], [32, 16]);
    assert_eq!([size_of::<DeformedVertex>(), offset_of!(DeformedVertex, tangent)], [48, 32]);
    assert_eq!([size_of::<FlowArea>(), offset_of!(FlowArea, y_side)], [48, 32]);
    assert_eq!([size_of::<Probe>(), size_of::<Force>(), size_of::<BallReport>()], [32, 32, 20]);
    assert_eq!(FLOW_FORMAT, wgpu::TextureFormat::Rgba16Float);
}
