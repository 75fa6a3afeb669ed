mod free;
mod lather;
mod look;
mod reach;
mod regions;
mod scatter;
mod scrub;
mod state;
mod wipe;

use ferrofx::*;
use glam::{Mat4, Quat, Vec3, vec3};

use crate::support::*;

/// The bubbles in a pose, which the GPU and CPU paths must agree on.
pub fn placed(gpu: &Headless, mesh: &Mesh, settings: &BubbleSettings, pose: &Pose) -> Vec<Bubble> {
    let [on_gpu, on_cpu] = [false, true].map(|force_cpu| {
        let mut bubbles =
            Bubbles::new(gpu.context(), mesh, &settings.clone().with_force_cpu(force_cpu)).unwrap();
        gpu.read(|frame| bubbles.set_pose(frame, pose).and_then(|()| bubbles.read_bubbles(frame)))
            .unwrap()
    });
    assert_eq!(on_gpu.len(), on_cpu.len());
    let size = on_cpu.iter().map(|bubble| Vec3::from(bubble.center).length()).fold(1.0, f32::max);
    for (a, b) in on_gpu.iter().zip(&on_cpu) {
        assert!(
            Vec3::from(a.center).distance(b.center.into()) < 1e-5 * size && a.radius == b.radius,
            "{a:?} {b:?}"
        );
    }
    on_gpu
}

fn at_rest(gpu: &Headless, mesh: &Mesh, settings: &BubbleSettings) -> Vec<Bubble> {
    placed(gpu, mesh, settings, mesh.rest_pose())
}

fn pose(joints: &[Mat4]) -> Pose {
    Pose::new(joints.iter().map(Mat4::to_cols_array_2d).collect::<Vec<_>>())
}

fn down(x: f32, y: f32) -> Ray {
    Ray::new([x, y, 5.0], Vec3::NEG_Z)
}

fn tap(x: f32, y: f32, radius: f32) -> Swipe {
    Swipe::new(down(x, y), down(x, y), radius)
}

fn show(pet: &mut Pet, side: u32, style: &BubbleStyle) -> Vec<[f32; 4]> {
    let mut canvas = Canvas::with(
        &pet.gpu,
        [side; 2],
        wgpu::TextureFormat::Rgba8UnormSrgb,
        wgpu::CompareFunction::Less,
        1,
    );
    pet.bubbles.set_style(style).unwrap();
    canvas.prepare(&canvas.input(front_camera()), |frame, view| pet.bubbles.prepare(frame, view));
    canvas.draw(|pass, view| pet.bubbles.draw(pass, view))
}

/// A triangle that is almost a point, at the origin.
fn speck() -> Mesh {
    Mesh::new(vec![[0.0; 3], [1e-4, 0.0, 0.0], [0.0, 1e-4, 0.0]], vec![[0, 1, 2]]).unwrap()
}

/// The same character twice: with compute shaders, and on a device with WebGL2's limits.
pub fn on_both_paths(mesh: &Mesh, settings: &BubbleSettings) -> [Pet; 2] {
    both_devices()
        .map(|gpu| Pet { bubbles: Bubbles::new(gpu.context(), mesh, settings).unwrap(), gpu })
}

pub struct Pet {
    pub gpu: Headless,
    pub bubbles: Bubbles,
}

impl Pet {
    pub fn run(
        &mut self,
        call: impl FnOnce(&mut Bubbles, &mut ferrofx::Frame<'_>) -> ferrofx::Result<()>,
    ) {
        self.gpu.run(|frame| call(&mut self.bubbles, frame)).unwrap();
    }

    pub fn wipe(&mut self, swipe: Swipe) {
        self.run(|bubbles, frame| bubbles.wipe(frame, &swipe));
    }

    pub fn anchors(&mut self) -> Vec<Vec3> {
        self.gpu
            .read(|frame| self.bubbles.read_anchors(frame))
            .unwrap()
            .into_iter()
            .map(Vec3::from)
            .collect()
    }

    pub fn radii_after(&mut self, dt: f32) -> Vec<f32> {
        self.run(|bubbles, frame| bubbles.step(frame, dt));
        self.gpu
            .read(|frame| self.bubbles.read_bubbles(frame))
            .unwrap()
            .iter()
            .map(|bubble| bubble.radius)
            .collect()
    }

    pub fn progress(&mut self) -> WipeProgress {
        self.gpu.read(|frame| self.bubbles.read_progress(frame)).unwrap()
    }
}
