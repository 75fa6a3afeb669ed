//! A small headless game with every effect in one frame. It doubles as a soak test, and fails if a
//! value is not finite, the picture is empty, or memory grows.

use std::{collections::VecDeque, process::ExitCode};

use anstream::{eprintln, println};
use clap::Parser;
use ferrofx::{
    Brush, BubbleSettings, BubbleStyle, Bubbles, Camera, Collider, Deform, DeformRig,
    DeformSettings, Emitter, Ferrofluid, FerrofluidSettings, Fluid, FluidSettings, Fog,
    FogSettings, Frame, Gas, GasEmitter, GasSettings, Grain, Headless, Liquid, LiquidSettings,
    Magnet, Material, Mesh, MetaballSettings, Metaballs, Obstacle, Pose, Ray, Shape, Stream, Swipe,
    Target, View, ViewInput, wgpu,
};
use glam::{Mat4, Vec3, vec3};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DT: f32 = 1.0 / 60.0;
const SAMPLES: u64 = 10;
const FRAMES_IN_FLIGHT: u64 = 5;
const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const PET: Vec3 = vec3(-1.2, 0.0, 0.0);
const TOWER: Vec3 = vec3(1.2, 0.0, 0.0);
const FIRE: Vec3 = vec3(0.0, 0.0, -1.0);
const FIRE_HEIGHT: f32 = 2.0;

/// Plays a small game with every effect, and checks its values and memory ten times.
#[derive(Parser)]
struct Options {
    /// How many frames to play
    #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(10..))]
    frames: u32,
    /// The side of the square picture, in pixels
    #[arg(long, default_value_t = 128, value_parser = clap::value_parser!(u32).range(1..))]
    size: u32,
}

struct Game {
    liquid: Ferrofluid,
    surface: Metaballs,
    water: Liquid,
    water_surface: Metaballs,
    air: Fluid,
    fog: Fog,
    fire: Gas,
    bubbles: Bubbles,
    tower: Deform,
    grain: Grain,
}

impl Game {
    fn new(gpu: &Headless) -> Result<Self> {
        let context = gpu.context();
        let mut liquid =
            Ferrofluid::new(context, &FerrofluidSettings::new(0.08).with_capacity(512))?;
        liquid.set_colliders(&[Collider::new(Shape::plane(Vec3::ZERO, Vec3::Y))])?;
        liquid.set_streams(&[Stream::new([0.0, 1.0, 0.0], [0.0, -1.0, 0.0], 0.08)])?;
        liquid.set_drains(&[Shape::sphere([0.45, 0.0, 0.0], 0.15)])?;
        gpu.run(|frame| liquid.spawn(frame, &Shape::sphere([0.0, 0.4, 0.0], 0.33), Vec3::ZERO))?;
        let look = MetaballSettings::default().with_material(Material::ferrofluid());
        let surface = Metaballs::new(context, &look)?;

        let trough = LiquidSettings::phone(0.08, [-0.8, 0.0, 0.8], [0.8, 0.96, 1.28]);
        let mut water = Liquid::new(context, &trough.with_capacity(512).with_foam_capacity(256))?;
        water.set_streams(&[Stream::new([-0.5, 0.8, 1.0], [1.0, -1.0, 0.0], 0.08)])?;
        water.set_drains(&[Shape::sphere([0.7, 0.0, 1.0], 0.25)])?;
        let water_surface = Metaballs::new(context, &look.with_material(Material::water()))?;

        let floor = FluidSettings::new([64, 64])
            .with_floor(Vec3::ZERO, 4.0)
            .with_ambient_density(0.5)
            .with_density_dissipation(0.5);
        let air = Fluid::new(context, &floor)?;
        let fog = Fog::new(context, &FogSettings::new(0.4))?;
        let small = GasSettings::phone(FIRE_HEIGHT).with_voxel_scale(1);
        let mut fire = Gas::new(context, &small)?;
        fire.set_emitters(&[GasEmitter::campfire(Vec3::ZERO, FIRE_HEIGHT)])?;
        fire.set_transform(Mat4::from_translation(FIRE).to_cols_array_2d())?;

        let mesh = column()?;
        let mut bubbles = Bubbles::new(context, &mesh, &BubbleSettings::new(300))?;
        bubbles.set_style(&BubbleStyle::default().with_regrow_after(0.5))?;
        bubbles.set_transform(Mat4::from_translation(PET).to_cols_array_2d())?;

        let settings = DeformSettings::default().with_resolution(8).with_pin_base(true);
        let mut tower = Deform::new(context, &DeformRig::new(&mesh, &settings)?)?;
        tower.set_transform(Mat4::from_translation(TOWER).to_cols_array_2d())?;

        Ok(Self {
            liquid,
            surface,
            water,
            water_surface,
            air,
            fog,
            fire,
            bubbles,
            tower,
            grain: Grain::new(context, 0.1)?,
        })
    }

    fn simulate(&mut self, frame: &mut Frame, seconds: f32) -> Result<()> {
        let (sin, cos) = (2.0 * seconds).sin_cos();
        let (orbit, velocity) = (vec3(cos, 0.0, sin), 2.0 * vec3(-sin, 0.0, cos));

        self.liquid.set_magnets(&[Magnet::dipole(0.3 * orbit - 0.6 * Vec3::Y, Vec3::Y, 0.7)])?;
        self.liquid.step(frame, DT)?;
        self.surface.set_ball_buffer(frame, &self.liquid.balls())?;

        let player = Obstacle::new(Shape::sphere(orbit, 0.2)).with_velocity(velocity);
        self.water.set_colliders(&[Collider::new(player)])?;
        self.water.step(frame, DT)?;
        self.water_surface.set_ball_buffer(frame, &self.water.balls())?;

        let chimney = Brush::new(Shape::sphere([0.0, 0.0, -1.5], 0.2)).with_emit(2.0);
        let fan = Brush::new(Shape::sphere(-orbit, 0.25)).with_velocity(-velocity);
        self.air.set_obstacles(frame, &[player])?;
        self.air.paint(frame, &[chimney, fan.with_drag(3.0).with_erase(4.0)], DT)?;
        self.air.step(frame, DT)?;
        self.fog.set_flow(self.air.texture(), self.air.area())?;
        self.fog.step(frame, DT)?;
        let passing = Obstacle::new(Shape::sphere(orbit - FIRE, 0.2)).with_velocity(velocity);
        self.fire.set_obstacles(&[passing])?;
        self.fire.step(frame, DT)?;

        let joints = [Mat4::IDENTITY, Mat4::from_rotation_z(0.2 * sin)];
        let touch =
            |time: f32| Ray::new(PET + vec3(0.0, 0.6 + 0.4 * (3.0 * time).sin(), 2.0), -Vec3::Z);
        self.bubbles.set_pose(frame, &Pose::new(joints.map(|joint| joint.to_cols_array_2d())))?;
        self.bubbles.step(frame, DT)?;
        self.bubbles.wipe(frame, &Swipe::new(touch(seconds - DT), touch(seconds), 0.15))?;

        let pull = Emitter::new(0.4 * orbit + Vec3::Y, 0.3, 0.12);
        let push = Emitter::new(-0.4 * orbit + 0.5 * Vec3::Y, 0.25, -0.1);
        Ok(self.tower.set_emitters(frame, &[pull, push])?)
    }

    fn prepare(&mut self, frame: &mut Frame, view: &View) -> ferrofx::Result<()> {
        self.surface.prepare(frame, view)?;
        self.water_surface.prepare(frame, view)?;
        self.fog.prepare(frame, view)?;
        self.fire.prepare(frame, view)?;
        self.water.prepare(frame, view)?;
        self.bubbles.prepare(frame, view)?;
        self.tower.prepare(frame, view)?;
        self.grain.prepare(frame, view)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, view: &View) {
        self.surface.draw(pass, view);
        self.water_surface.draw(pass, view);
        self.fog.draw(pass, view);
        self.fire.draw(pass, view);
        self.water.draw(pass, view);
        self.bubbles.draw(pass, view);
        // After the fog, so that the overlay stays legible.
        self.tower.draw(pass, view);
        self.grain.draw(pass, view);
    }

    fn gpu_bytes(&self) -> u64 {
        self.liquid.gpu_bytes()
            + self.surface.gpu_bytes()
            + self.water.gpu_bytes()
            + self.water_surface.gpu_bytes()
            + self.air.gpu_bytes()
            + self.fog.gpu_bytes()
            + self.fire.gpu_bytes()
            + self.bubbles.gpu_bytes()
            + self.tower.gpu_bytes()
            + self.grain.gpu_bytes()
    }

    /// Blocks, which a real game would not.
    fn check(&mut self, gpu: &Headless, picture: &wgpu::Texture) -> Result<()> {
        let bytes = gpu.read(|frame| frame.read_texture(picture))?;
        let halves = bytes.as_chunks().0.iter();
        let channels: Vec<_> = halves.map(|&b| half::f16::from_le_bytes(b).to_f32()).collect();
        finite("picture", channels.iter().map(|&channel| [channel]))?;
        if channels.chunks(4).all(|pixel| pixel[..3] == [0.0; 3]) {
            return Err("the picture is empty".into());
        }
        let particles = gpu.read(|frame| self.liquid.read_particles(frame))?;
        finite("particles", particles.iter().flat_map(|p| [p.position, p.velocity]))?;
        let particles = gpu.read(|frame| self.water.read_particles(frame))?;
        finite("water", particles.iter().flat_map(|p| [p.position, p.velocity]))?;
        let points = [-1.5, -1.0, 0.0, 1.0, 1.5].map(|z| [0.0, 0.0, z]);
        let probes = gpu.read(|frame| self.air.read_probes(frame, &points))?;
        finite("fluid probes", probes.iter().flat_map(|p| [p.velocity, p.dye, [p.density; 3]]))?;
        let probes = gpu.read(|frame| self.fire.read_probes(frame, &[[0.0, 0.5, 0.0]]))?;
        finite("gas probes", probes.iter().flat_map(|p| [p.velocity, [p.smoke, p.heat, p.fuel]]))?;
        let bubbles = gpu.read(|frame| self.bubbles.read_bubbles(frame))?;
        finite("bubbles", bubbles.iter().flat_map(|b| [b.center, [b.radius; 3]]))?;
        let vertices = gpu.read(|frame| self.tower.read_vertices(frame))?;
        finite("vertices", vertices.iter().flat_map(|v| [v.position, v.normal]))?;
        finite("volume ratios", vertices.iter().map(|v| [v.volume_ratio]))
    }
}

fn finite<const N: usize>(what: &str, values: impl Iterator<Item = [f32; N]>) -> Result<()> {
    match values.flatten().find(|value| !value.is_finite()) {
        Some(value) => Err(format!("found {value} in the {what}").into()),
        None => Ok(()),
    }
}

/// An open tube whose top follows the second joint.
fn column() -> ferrofx::Result<Mesh> {
    const SIDES: u32 = 12;
    const BANDS: u32 = 6;
    let (mut positions, mut weights, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    for ring in 0..=BANDS {
        let height = ring as f32 / BANDS as f32;
        for side in 0..SIDES {
            let (sin, cos) = (std::f32::consts::TAU * side as f32 / SIDES as f32).sin_cos();
            positions.push([0.3 * sin, 1.2 * height, 0.3 * cos]);
            weights.push([1.0 - height, height]);
            if ring < BANDS {
                let [a, b] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
                triangles.extend([[a, b, b + SIDES], [a, b + SIDES, a + SIDES]]);
            }
        }
    }
    let (names, joints) = (vec!["Base".into(), "Top".into()], vec![[0, 1]; positions.len()]);
    Mesh::new(positions, triangles)?.with_skin(names, &joints, &weights)
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    [color, depth]: &[wgpu::TextureView; 2],
    clears: bool,
) -> wgpu::RenderPass<'a> {
    fn ops<T>(clear: Option<T>) -> wgpu::Operations<T> {
        let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
        wgpu::Operations { load, store: wgpu::StoreOp::Store }
    }
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: ops(clears.then_some(wgpu::Color::TRANSPARENT)),
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(ops(clears.then_some(1.0))),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

fn resident_bytes() -> Option<u64> {
    let statm = std::fs::read_to_string("/proc/self/statm").ok()?;
    // It counts pages, whose size std cannot tell. Larger ones only loosen the fixed allowance.
    Some(4096 * statm.split_whitespace().nth(1)?.parse::<u64>().ok()?)
}

fn megabytes(bytes: Option<u64>) -> String {
    bytes.map_or("unknown".into(), |bytes| format!("{:.2} MB", bytes as f64 / 1e6))
}

fn play(Options { frames, size }: Options) -> Result<()> {
    let gpu = Headless::new()?;
    let color = gpu.attachment([size; 2], COLOR, 1)?;
    let depth = gpu.attachment([size; 2], DEPTH, 1)?;
    let attachments = [&color, &depth].map(|texture| texture.create_view(&Default::default()));
    let target = Target::new(COLOR).with_depth(DEPTH, wgpu::CompareFunction::LessEqual);
    let mut view = View::new(gpu.context(), target)?;
    let camera = Camera::look_at([0.0, 2.0, 4.5], [0.0, 0.4, 0.0], 0.8, 1.0);
    let input = ViewInput::new(camera, [size; 2]).with_scene_depth(&depth);
    let mut game = Game::new(&gpu)?;
    let (mut pending, mut pops, mut samples) = (VecDeque::new(), 0, Vec::new());

    for number in 1..=u64::from(frames) {
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let mut frame = gpu.context().frame(&mut encoder);
        game.simulate(&mut frame, number as f32 * DT)?;
        pending.push_back(game.bubbles.read_progress(&mut frame)?);
        // A game draws its opaque meshes here.
        drop(begin_pass(frame.encoder(), &attachments, true));
        view.update(&mut frame, &input)?;
        game.prepare(&mut frame, &view)?;
        game.draw(&mut begin_pass(frame.encoder(), &attachments, false), &view);
        drop(frame);
        // Waiting stands in for a swapchain, without which frames would pile up in memory.
        if number % FRAMES_IN_FLIGHT == 0 {
            gpu.submit(encoder)?;
        } else {
            gpu.queue().submit([encoder.finish()]);
        }

        // Each result counts the pops since the one before, so none may be dropped.
        while let Some(oldest) = pending.front_mut()
            && let Some(progress) = oldest.try_take()?
        {
            pops += u64::from(progress.pop_count);
            pending.pop_front();
        }

        if number * SAMPLES / u64::from(frames) > samples.len() as u64 {
            game.check(&gpu, &color).map_err(|error| format!("frame {number}: {error}"))?;
            let report = gpu.device().generate_allocator_report();
            let sample = [
                ("effects", Some(game.gpu_bytes())),
                ("allocator", report.map(|report| report.total_allocated_bytes)),
                ("resident", resident_bytes()),
            ];
            let sizes = sample.map(|(name, bytes)| format!("{name} {}", megabytes(bytes)));
            println!("frame {number}: {}, {pops} bubbles popped", sizes.join(", "));
            samples.push(sample);
        }
    }

    // The first sample is skipped, since pools and caches are still filling then.
    for ((name, before), (_, after)) in samples[1].into_iter().zip(samples[samples.len() - 1]) {
        if before.zip(after).is_some_and(|(old, new)| new > old + old / 20 + 2_000_000) {
            let [before, after] = [before, after].map(megabytes);
            let change = format!("{name} memory grew from {before} to {after}");
            return Err(format!("{change} since the second sample: over 5% plus 2 MB").into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match play(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
