//! Arguments that are mostly sensible, and now and then anything.

use ferrofx::*;
use ferrofx_kit::reference::Random;
use glam::{Mat4, Quat};

use crate::support::*;

const AWKWARD: [f32; 12] =
    [0.0, -0.0, -1.0, 1e-38, 1e-9, 1e-4, 1e4, 1e9, -1e9, f32::MAX, f32::INFINITY, f32::NAN];

pub struct Values {
    random: Random,
    /// One number in this many is awkward.
    rarity: u32,
    has_resources: bool,
    /// Those that shapes may be instances of.
    solids: Vec<Solid>,
}

impl Values {
    pub fn new(seed: u32) -> Self {
        let mut random = Random(seed.wrapping_mul(0x9e37_79b9).rotate_left(13) ^ seed);
        Self {
            rarity: [3, 10, 40][random.below(3) as usize],
            random,
            has_resources: true,
            solids: Vec::new(),
        }
    }

    /// For a lost device, on which the host's own way of making them would panic.
    pub fn without_resources(self) -> Self {
        Self { has_resources: false, ..self }
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.random.below(limit)
    }

    pub fn flag(&mut self) -> bool {
        self.below(2) == 0
    }

    /// Any 32 bits.
    pub fn word(&mut self) -> u32 {
        self.below(1 << 16) << 16 | self.below(1 << 16)
    }

    /// Mostly from 0 to 1.
    pub fn number(&mut self) -> f32 {
        if self.below(self.rarity) == 0 {
            AWKWARD[self.below(12) as usize]
        } else {
            self.random.between(0.0, 1.0)
        }
    }

    /// Mostly from 1 to `most`.
    pub fn count(&mut self, most: u32) -> u32 {
        if self.below(self.rarity) == 0 {
            [0, u32::MAX][self.below(2) as usize]
        } else {
            1 + self.below(most)
        }
    }

    pub fn color(&mut self) -> [f32; 3] {
        [(); 3].map(|()| self.number())
    }

    pub fn vector(&mut self) -> [f32; 3] {
        self.color().map(|value| if self.flag() { value } else { -value })
    }

    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.below(4)).map(|_| item(self)).collect()
    }

    pub fn matrix(&mut self) -> Matrix {
        Mat4::from_scale_rotation_translation(
            self.vector().into(),
            Quat::from_rotation_y(self.number()),
            self.vector().into(),
        )
        .to_cols_array_2d()
    }

    pub fn ray(&mut self) -> Ray {
        Ray::new(self.vector(), self.vector())
    }

    /// A terrain, a saved bake, or a mesh that may be posed.
    pub fn solid(&mut self, gpu: &Headless) -> Result<Solid> {
        let corners: Vec<_> = (0..4).map(|_| self.vector()).collect();
        let faces = vec![[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]];
        // Those that are left out would be taken, and slow to bake.
        let voxel_size = Some(self.number()).filter(|size| !(1e-3..0.8).contains(size));
        let settings = SolidSettings::default()
            .with_resolution(self.count(2).saturating_add(7))
            .with_voxel_size(voxel_size)
            .with_hollow(self.flag());
        let (context, mesh) = (gpu.context(), Mesh::new(corners, faces)?);
        match self.below(4) {
            0 => {
                let (heights, counts) =
                    ([(); 4].map(|()| self.number()), [self.count(1).max(2), 2]);
                Solid::terrain(context, &heights, counts, [self.number(), self.number()])
            }
            1 => Solid::load(context, &super::saved::solid(self)?),
            2 => Solid::from_mesh(context, &mesh, &settings),
            _ => {
                let mut solid = Solid::animated(context, &mesh, &settings)?;
                // Only the second pose has a speed.
                for _ in 0..=self.below(2) {
                    solid.set_pose(&Pose::new([self.matrix()]), self.number())?;
                }
                Ok(solid)
            }
        }
    }

    /// Now and then makes a solid for the shapes to come.
    pub fn make_solid(&mut self, gpu: &Headless) -> Result<()> {
        if self.below(8) < 3 {
            let solid = self.solid(gpu)?;
            self.solids.push(solid);
        }
        Ok(())
    }

    pub fn shape(&mut self) -> Shape {
        if !self.solids.is_empty() && self.below(3) > 0 {
            if self.below(4) == 0 {
                return self.solids[0].shape();
            }
            let rotation = [(); 4].map(|()| self.number());
            let (position, scale) = (self.vector(), self.vector());
            return self.solids[0].instance(position, rotation, scale);
        }
        match self.below(4) {
            0 => Shape::sphere(self.vector(), self.number()),
            1 => Shape::capsule(self.vector(), self.vector(), self.number()),
            2 => {
                Shape::rotated_cuboid(self.vector(), self.color(), [(); 4].map(|()| self.number()))
            }
            _ => Shape::plane(self.vector(), self.vector()),
        }
    }

    pub fn obstacle(&mut self) -> Obstacle {
        Obstacle::new(self.shape())
            .with_velocity(self.vector())
            .with_spin(self.vector())
            .with_pivot(self.vector())
    }

    pub fn area(&mut self) -> FlowArea {
        FlowArea::new(self.vector(), [self.number(), 0.0, 0.0], [0.0, 0.0, self.number()])
    }

    pub fn texture(&mut self, gpu: &Headless) -> Option<wgpu::Texture> {
        use wgpu::TextureFormat::*;
        self.has_resources.then(|| match self.below(6) {
            0 => gpu.attachment([4; 2], [DEPTH, Rgba8Unorm][self.below(2) as usize], 4).unwrap(),
            1 => picture(gpu, [2, 1], [R32Uint, R32Float][self.below(2) as usize], &[0xff; 8]),
            2 => layers(gpu, [1; 2], 6, Rgba8Unorm, &[9; 24]),
            _ => picture(gpu, [2; 2], HALF, &half_bytes((0..16).map(|_| self.number()))),
        })
    }

    pub fn buffer(&mut self, gpu: &Headless) -> Option<wgpu::Buffer> {
        let words: Vec<f32> = (0..8 * (1 + self.below(5))).map(|_| self.number()).collect();
        let usage = [wgpu::BufferUsages::STORAGE, wgpu::BufferUsages::VERTEX]
            [usize::from(self.below(4) == 0)];
        let has_storage = gpu.device().limits().max_storage_buffer_binding_size > 0;
        let descriptor = wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&words),
            usage,
        };
        (self.has_resources && has_storage)
            .then(|| wgpu::util::DeviceExt::create_buffer_init(gpu.device(), &descriptor))
    }
}
