//! A game as someone wrote it against the second release, with what `api.txt` cannot hold: the
//! names that shaders use, shared layouts, and calls whose types are inferred. It is never edited.

#![allow(deprecated, clippy::all)]

use ferrofx::*;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const SIZE: [u32; 2] = [16, 16];
const UPRIGHT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// It names every field that a hook was given, and lights all in red.
const LIGHT: &str = "
struct Lamp { color: vec4f }
var<storage> lamps: array<Lamp>;
var<private> cluster: u32;
fn light_count(point: LitPoint) -> u32 {
    cluster = u32(point.pixel.x) % 1u;
    return arrayLength(&lamps);
}
fn light(point: LitPoint, index: u32) -> Light {
    var own = Light(point.normal + point.toward_eye, lamps[cluster + index].color.rgb, 0.0);
    own.toward = 2.0 * own.toward;
    own.color *= 2.0;
    own.distance = 10.0 + length(point.position);
    return own;
}
fn surroundings(point: LitPoint, direction: vec3f, roughness: f32, base: vec3f) -> vec3f {
    return base * vec3f(1.0, 0.0, 0.0);
}";

const HOST_SHADER: &str = "
@group(0) @binding(0) var contents: texture_3d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var<uniform> volume: GasVolume;
@group(0) @binding(3) var haze: texture_2d<f32>;
@group(0) @binding(4) var<uniform> haze_view: HazeView;
@fragment fn main() -> @location(0) vec4f {
    let at: vec3f = volume.origin + volume.size * volume.speed_unit;
    let gas: vec4f = sample_gas(contents, linear, volume, at);
    let flow: vec4f = sample_gas_flow(contents, linear, volume, at);
    return gas + flow + fog_before(haze, haze_view, at);
}";

/// Its corners are one from the origin.
fn octahedron() -> Result<Mesh> {
    let corners = vec![
        [1.0, 0.0, 0.0],
        [0.0, 0.0, -1.0],
        [-1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0],
        [0.0, 1.0, 0.0],
        [0.0, -1.0, 0.0],
    ];
    let faces = (0..4).flat_map(|at| [[at, (at + 1) % 4, 4], [(at + 1) % 4, at, 5]]);
    Mesh::new(corners, faces.collect())
}

#[test]
fn a_light_hook_lights_a_surface() -> Result<()> {
    let gpu = Headless::new()?;
    let lamps = wgpu::util::DeviceExt::create_buffer_init(
        gpu.device(),
        &wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &[1.0_f32, 0.0, 0.0, 0.0].map(f32::to_le_bytes).concat(),
            usage: wgpu::BufferUsages::STORAGE,
        },
    );
    let hook =
        LightHook::new(gpu.context(), &ShaderHook::new(LIGHT), &[("lamps", (&lamps).into())])?;
    let lighting = Lighting::default().with_sun_color([0.0; 3]).with_hook(hook);
    let mut blobs = Metaballs::new(gpu.context(), &Default::default())?;
    let screen = gpu.attachment(SIZE, wgpu::TextureFormat::Rgba8Unorm, 1)?;
    let mut view = View::new(gpu.context(), Target::new(screen.format()))?;
    let camera = Camera::look_at([0.0, 0.0, 4.0], [0.0; 3], 0.5, 1.0);
    let pixels = gpu.read(|frame| {
        blobs.set_bodies(frame, &[Body::new(&[Ball::new([0.0; 3], 0.8)])])?;
        view.update(frame, &ViewInput::new(camera, SIZE).with_lighting(lighting))?;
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
    let [red, green, blue, _] = pixels.as_chunks().0[8 * 16 + 8];
    assert!(red > 50 && green == 0 && blue == 0, "{red} {green} {blue}");
    Ok(())
}

#[test]
fn a_gas_is_filled_saved_and_sampled() -> Result<()> {
    let gpu = Headless::new()?;
    let settings = GasSettings::new([8; 3]).with_box([-1.0; 3], [1.0; 3], 8);
    let mut gas = Gas::new(gpu.context(), &settings)?;
    gas.set_emitters(&[GasEmitter::new(Shape::sphere([0.0; 3], 0.6)).with_smoke(1.0)])?;
    gas.set_obstacles(&[Obstacle::new(Shape::sphere([0.9; 3], 0.1))])?;
    let saved = gpu.read(|frame| gas.step(frame, 0.05).and(gas.read_state(frame)))?;
    let probes = gpu.read(|frame| {
        gas.reset(frame)?;
        gas.load_state(frame, &GasState::from_bytes(&saved.to_bytes())?)?;
        gas.read_probes(frame, &[[0.0; 3]])
    })?;
    assert!(probes[0].smoke > 0.5);
    assert_eq!((gas.texture().format(), gas.volume().origin), (GAS_FORMAT, [-1.0; 3]));

    let mut view = View::new(gpu.context(), Target::new(FORMAT))?;
    let camera = Camera::look_at([0.0, 0.0, 4.0], [0.0; 3], 0.5, 1.0);
    let haze = gpu.run(|frame| {
        view.update(frame, &ViewInput::new(camera, SIZE))?;
        view.haze(frame)
    })?;
    assert!(haze.uniform.usage().contains(wgpu::BufferUsages::UNIFORM));
    assert!(haze.texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING));
    // A mistake in it is a validation error, which panics.
    _ = gpu.device().create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(
            [FLOW_WGSL, GAS_WGSL, HAZE_WGSL, HOST_SHADER].concat().into(),
        ),
    });
    Ok(())
}

#[test]
fn water_meets_a_baked_mesh_and_is_saved() -> Result<()> {
    let gpu = Headless::new()?;
    let baked = Solid::from_mesh(
        gpu.context(),
        &octahedron()?,
        &SolidSettings::default().with_resolution(16),
    )?;
    let bake = gpu.read(|frame| baked.read_bake(frame))?;
    let rock = Solid::load(gpu.context(), &SolidBake::from_bytes(&bake.to_bytes())?)?;
    let mut water = Liquid::new(gpu.context(), &LiquidSettings::water(0.1, [0.0; 3], [1.0; 3]))?;
    water.set_colliders(&[Collider::new(rock.instance([0.5, 0.0, 0.5], UPRIGHT, [0.3; 3]))])?;
    let drop = Shape::sphere([0.5, 0.7, 0.5], 0.2);
    let count = gpu.run(|frame| water.spawn(frame, &drop, [0.0; 3]))?;
    let saved = gpu.read(|frame| water.step(frame, 0.02).and(water.read_state(frame)))?;
    let census = gpu.read(|frame| {
        water.reset(frame)?;
        water.load_state(frame, &LiquidState::from_bytes(&saved.to_bytes())?)?;
        water.read_census(frame, &[])
    })?;
    assert!(count > 0 && census.all.count == count);
    Ok(())
}

#[test]
fn settings_come_from_files() {
    let file = r#"{ "height": 1.2, "color": [0.6, 0.9, 0.5] }"#;
    let settings: FogSettings = serde_json::from_str(file).unwrap();
    assert_eq!(settings, FogSettings::new(1.2).with_color([0.6, 0.9, 0.5]));
}

/// A host's own shaders read these.
#[test]
fn shared_layouts_keep_their_bytes() {
    use std::mem::offset_of;
    assert_eq!([size_of::<Coat>(), offset_of!(Coat, wetness)], [8, 4]);
    assert_eq!([size_of::<GasProbe>(), offset_of!(GasProbe, heat)], [32, 16]);
    let volume = [offset_of!(GasVolume, speed_unit), offset_of!(GasVolume, size)];
    assert_eq!((size_of::<GasVolume>(), volume), (32, [12, 16]));
    assert_eq!(GAS_FORMAT, wgpu::TextureFormat::Rgba16Float);
}
