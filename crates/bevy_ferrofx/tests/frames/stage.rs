use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, Once};
use std::time::Duration;

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::{Hdr, RenderTarget};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{DirectionalLightShadowMap, PointLightShadowMap};
use bevy::log::LogPlugin;
use bevy::log::tracing::{Event, Level, Subscriber, field::Field};
use bevy::log::tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use bevy::log::tracing_subscriber::{registry, util::SubscriberInitExt};
pub use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::WgpuSettings;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
pub use bevy_ferrofx::prelude::*;

pub use crate::picture::Picture;

pub const SIZE: UVec2 = UVec2::new(320, 180);
pub const DT: f32 = 1.0 / 30.0;
/// Frames that an answer may take to come back, with Bevy rendering on its own thread.
pub const LATENCY: usize = 6;

/// An app that draws into a picture, a thirtieth of a second at a time.
#[derive(Deref, DerefMut)]
pub struct Stage {
    #[deref]
    pub app: App,
    pub target: Handle<Image>,
}

/// The ways that a camera can differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Bevy's default: no HDR, with MSAA.
    Usual,
    Plain,
    Taa,
    Hdr,
    HdrMsaa,
    HdrTaa,
}

pub const MODES: [Mode; 6] =
    [Mode::Usual, Mode::Plain, Mode::Taa, Mode::Hdr, Mode::HdrMsaa, Mode::HdrTaa];

impl Stage {
    pub fn new() -> Self {
        Self::with(SIZE, default(), |_| ())
    }

    pub fn with(size: UVec2, settings: WgpuSettings, add: impl FnOnce(&mut App)) -> Self {
        static FIRST: Once = Once::new();
        FIRST.call_once(|| {
            registry().with(Recorder).init();
            // NVIDIA's driver can be loaded only about twenty times in one process, so it is kept.
            std::mem::forget(bevy_ferrofx::ferrofx::wgpu::Instance::default());
        });
        let window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let render = RenderPlugin {
            render_creation: settings.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        };
        let assets = AssetPlugin {
            file_path: std::env::var("FERROFX_MODELS").unwrap_or_default(),
            ..default()
        };
        let plugins = DefaultPlugins.set(window).set(render).set(assets);
        let mut app = App::new();
        app.add_plugins((plugins.disable::<WinitPlugin>().disable::<LogPlugin>(), FerrofxPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)))
            .insert_resource(ClearColor(Color::BLACK))
            .insert_resource(DirectionalLightShadowMap { size: 512 })
            .insert_resource(PointLightShadowMap { size: 256 });
        add(&mut app);
        app.finish();
        app.cleanup();
        let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let mut stage = Self { app, target };
        // The first frame has no length.
        stage.run(1);
        stage
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn despawn(&mut self, entity: Entity) {
        assert!(self.world_mut().despawn(entity));
    }

    pub fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.world().get::<C>(entity).unwrap().clone()
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn send(&mut self, message: impl Message) {
        self.world_mut().write_message(message);
    }

    /// The messages of the last frame or two that were not taken yet.
    pub fn take<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    /// A matt mesh.
    pub fn prop(&mut self, mesh: impl Into<Mesh>, color: impl Into<Color>, place: Vec3) -> Entity {
        let material =
            StandardMaterial { base_color: color.into(), perceptual_roughness: 1.0, ..default() };
        let parts =
            (Mesh3d(self.add(mesh)), MeshMaterial3d(self.add::<StandardMaterial>(material)));
        self.spawn((parts, Transform::from_translation(place)))
    }

    pub fn floor(&mut self) -> Entity {
        self.prop(Cuboid::new(20.0, 0.2, 20.0), Color::srgb(0.6, 0.6, 0.6), -0.1 * Vec3::Y)
    }

    pub fn sun(&mut self, toward: Vec3) -> Entity {
        let light =
            DirectionalLight { illuminance: 2500.0, shadow_maps_enabled: true, ..default() };
        self.spawn((light, Transform::default().looking_to(-toward, Vec3::X)))
    }

    pub fn camera(&mut self, mode: Mode, eye: Vec3, target: Vec3) -> Entity {
        let place = Transform::from_translation(eye).looking_at(target, Vec3::Y);
        let camera =
            self.spawn((Camera3d::default(), RenderTarget::from(self.target.clone()), place));
        if !matches!(mode, Mode::Usual | Mode::HdrMsaa) {
            self.insert(camera, Msaa::Off);
        }
        if matches!(mode, Mode::Hdr | Mode::HdrMsaa | Mode::HdrTaa) {
            self.insert(camera, Hdr);
        }
        if matches!(mode, Mode::Taa | Mode::HdrTaa) {
            self.insert(camera, TemporalAntiAliasing::default());
        }
        camera
    }

    /// One whose pixels are proportional to light.
    pub fn linear_camera(&mut self, eye: Vec3, target: Vec3) -> Entity {
        let camera = self.camera(Mode::Hdr, eye, target);
        self.insert(camera, Tonemapping::None);
        camera
    }

    /// Where a camera shows a point, in its whole target.
    pub fn pixel(&self, camera: Entity, point: Vec3) -> Vec2 {
        self.get::<Camera>(camera).world_to_viewport(&self.get(camera), point).unwrap()
    }

    /// Spawns a glTF's scene, and returns once it is there.
    pub fn model(&mut self, file: &'static str, place: Transform) -> Entity {
        let scene =
            self.world().resource::<AssetServer>().load(GltfAssetLabel::Scene(0).from_asset(file));
        let root = self.spawn((WorldAssetRoot(scene), place));
        self.run_until(|stage| stage.world().get::<Children>(root).is_some());
        root
    }

    /// Any validation error of wgpu's makes Bevy quit, and so fails the test.
    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.update();
            self.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
            assert_eq!(self.should_exit(), None);
        }
    }

    pub fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..1000 {
            if is_done(self) {
                return;
            }
            self.run(1);
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("it never happened");
    }

    /// Runs one frame. Its picture comes later: see [`Self::collect`].
    pub fn shoot(&mut self) -> Receiver<Image> {
        let (sender, receiver) = channel();
        let screenshot = Screenshot::image(self.target.clone());
        let keep = move |captured: On<ScreenshotCaptured>| _ = sender.send(captured.image.clone());
        self.world_mut().spawn(screenshot).observe(keep);
        self.run(1);
        receiver
    }

    pub fn collect(&mut self, shot: Receiver<Image>, name: &str) -> Picture {
        let mut image = None;
        self.run_until(|_| shot.try_recv().map(|it| image = Some(it)).is_ok());
        Picture::new(image.unwrap(), name)
    }

    /// The picture once Bevy's shaders have loaded and its history has filled.
    pub fn picture(&mut self, name: &str) -> Picture {
        self.run(8);
        let shot = self.shoot();
        self.collect(shot, name)
    }

    /// Frames that follow each other, with a call before each.
    pub fn film(
        &mut self,
        count: usize,
        name: &str,
        mut direct: impl FnMut(&mut Self, usize),
    ) -> Vec<Picture> {
        let shoot = |frame| {
            direct(self, frame);
            self.shoot()
        };
        let shots: Vec<_> = (0..count).map(shoot).collect();
        shots
            .into_iter()
            .enumerate()
            .map(|(frame, shot)| self.collect(shot, &format!("{name}-{frame:02}")))
            .collect()
    }

    #[track_caller]
    pub fn assert_no_errors(&mut self) {
        let errors: Vec<_> =
            self.app.world_mut().query::<&EffectError>().iter(self.world()).cloned().collect();
        assert_eq!(errors, []);
    }
}

pub fn matt(color: impl Into<Color>) -> Metaballs {
    Metaballs::new(LiquidMaterial::default().with_color(color.into()).with_roughness(1.0))
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// The errors that all tests have logged.
static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn logged(words: &str) -> Vec<String> {
    LOG.lock().unwrap().iter().filter(|line| line.contains(words)).cloned().collect()
}

struct Recorder;

impl<S: Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() == Level::ERROR {
            event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
                if field.name() == "message" {
                    eprintln!("{value:?}");
                    LOG.lock().unwrap().push(format!("{value:?}"));
                }
            });
        }
    }
}
