//! The solids that the simulations meet: the ground, a rock, and a pet that sways.

use ferrofx::{Headless, Mesh, Pose, Shape, Solid, SolidBake, SolidSettings};
use glam::{Mat4, Quat, Vec3, vec3};

use crate::Result;
use crate::checks::{finite, through_bytes};
use crate::tick::{DT, Tick};

/// The side of the square ground, which is centred on the origin.
pub const WIDTH: f32 = 4.0;
pub const PET: Vec3 = vec3(-1.2, 0.0, 0.0);

pub struct Level {
    terrain: Solid,
    rock: Solid,
    pet: Solid,
}

fn coarse() -> SolidSettings {
    SolidSettings::default().with_resolution(16)
}

impl Level {
    pub fn new(gpu: &Headless) -> Result<Self> {
        const SIDE: u32 = 9;
        // A shallow bowl.
        let height = |index: u32| {
            let [x, z] = [index % SIDE, index / SIDE].map(|at| at as f32 / (SIDE - 1) as f32 - 0.5);
            0.3 * (x * x + z * z)
        };
        let heights: Vec<f32> = (0..SIDE * SIDE).map(height).collect();
        Ok(Self {
            terrain: Solid::terrain(gpu.context(), &heights, [SIDE; 2], [WIDTH; 2])?,
            rock: Solid::from_mesh(gpu.context(), &pyramid()?, &coarse())?,
            pet: Solid::animated(gpu.context(), &column()?, &coarse())?,
        })
    }

    pub fn ground(&self) -> Shape {
        self.terrain.instance(-0.5 * vec3(WIDTH, 0.0, WIDTH), Quat::IDENTITY, Vec3::ONE)
    }

    pub fn rock(&self, position: Vec3, size: f32) -> Shape {
        self.rock.instance(position, Quat::from_rotation_y(0.5), size * vec3(1.0, 0.7, 1.0))
    }

    pub fn pet(&self, position: Vec3, size: f32) -> Shape {
        self.pet.instance(position, Quat::IDENTITY, Vec3::splat(size))
    }

    /// Each pose costs a bake, so the pet's solid takes every other one.
    pub fn simulate(&mut self, tick: Tick) -> Result<()> {
        if tick.is_within(1, 2) {
            self.pet.set_pose(&pose(tick), 2.0 * DT)?;
        }
        Ok(())
    }

    /// Bakes a new rock, and replaces the old one with what that saves.
    pub fn save_and_load(&mut self, gpu: &Headless) -> Result<()> {
        let baked = Solid::from_mesh(gpu.context(), &pyramid()?, &coarse())?;
        gpu.run(|frame| baked.bake(frame))?;
        let bake = gpu.read(|frame| baked.read_bake(frame))?;
        let bake = through_bytes(bake, SolidBake::to_bytes, SolidBake::from_bytes)?;
        self.rock = Solid::load(gpu.context(), &bake)?;
        Ok(())
    }

    pub fn check(&self, gpu: &Headless) -> Result<()> {
        let bake = gpu.read(|frame| self.pet.read_bake(frame))?;
        finite("pet's bounds", self.pet.bounds())?;
        match bake.distance([0.0, 0.5, 0.0]) {
            Some(..0.0) => Ok(()),
            other => Err(format!("the pet's middle is not inside it, but at {other:?}").into()),
        }
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.terrain.gpu_bytes() + self.rock.gpu_bytes() + self.pet.gpu_bytes()
    }
}

pub fn placed(position: Vec3) -> ferrofx::Matrix {
    Mat4::from_translation(position).to_cols_array_2d()
}

/// For [`column`].
pub fn pose(tick: Tick) -> Pose {
    let joints = [Mat4::IDENTITY, Mat4::from_rotation_z(0.2 * tick.orbit().0.z)];
    Pose::new(joints.map(|joint| joint.to_cols_array_2d()))
}

/// One unit high, on a square of two units.
pub fn pyramid() -> ferrofx::Result<Mesh> {
    let base = [[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0]];
    let triangles = vec![[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4], [0, 2, 1], [0, 3, 2]];
    Mesh::new([&base[..], &[[0.0, 1.0, 0.0]]].concat(), triangles)
}

/// An open tube whose top follows the second joint.
pub fn column() -> ferrofx::Result<Mesh> {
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
