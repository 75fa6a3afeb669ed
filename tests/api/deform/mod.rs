#[cfg(feature = "gltf")]
mod buildings;
mod details;
#[cfg(feature = "gltf")]
mod export;
mod figures;
mod followers;
mod masks;
mod meshes;
#[cfg(feature = "serde")]
mod recipe;
mod rigid;
mod shapers;

use ferrofx::*;
use ferrofx_kit::reference::Random;
use glam::{Mat4, Vec3, vec3};

use crate::support::*;

/// Boxes from a low to a high corner, each of the next material, with hard edges and no floors.
fn blocks(boxes: &[(&str, [f32; 3], [f32; 3])]) -> Mesh {
    let (mut positions, mut normals, mut tangents, mut triangles, mut materials) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (material, &(_, low, high)) in (0..).zip(boxes) {
        for (axis, side) in [(0, 1.0), (0, -1.0), (1, 1.0), (2, 1.0), (2, -1.0)] {
            let [normal, along, across] = [0, 1, 2]
                .map(|turn| Vec3::AXES[(axis + turn) % 3] * if turn < 2 { side } else { 1.0 });
            let first = positions.len() as u32;
            for corner in [-along - across, along - across, along + across, across - along] {
                positions.push(
                    Vec3::select((normal + corner).cmpgt(Vec3::ZERO), high.into(), low.into())
                        .into(),
                );
                normals.push(normal.into());
                tangents.push(along.extend(side).into());
            }
            triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
            materials.extend([material; 2]);
        }
    }
    let names = boxes.iter().map(|(name, ..)| name.to_string()).collect();
    Mesh::new(positions, triangles)
        .unwrap()
        .with_normals(normals)
        .unwrap()
        .with_tangents(tangents)
        .unwrap()
        .with_materials(names, materials)
        .unwrap()
}

fn cottage() -> Mesh {
    blocks(&[
        ("Stone Base", [0.0, 0.0, 0.0], [3.0, 1.0, 2.0]),
        ("Plaster", [0.0, 1.0, 0.0], [3.0, 2.5, 2.0]),
        ("Roof", [-0.3, 2.5, -0.3], [3.3, 2.8, 2.3]),
        ("Stone Chimney", [2.0, 2.8, 0.5], [2.4, 4.0, 0.9]),
        ("Plaster", [3.0, 0.0, 0.0], [4.5, 1.5, 1.0]),
    ])
}

/// A box, and then the loose bricks that stick out of its front by 3 cm.
fn bricks() -> Vec<(&'static str, [f32; 3], [f32; 3])> {
    let brick = |index: u8| {
        let low = vec3(0.2 + 0.5 * f32::from(index % 7), 0.3 + 0.35 * f32::from(index / 7), 1.97);
        ("Brick", low.into(), (low + vec3(0.35, 0.2, 0.06)).into())
    };
    std::iter::once(("Wall", [0.0; 3], [4.0, 3.0, 2.0])).chain((0..49).map(brick)).collect()
}

pub fn bricked() -> Mesh {
    blocks(&bricks())
}

/// The ways to bend one rig, which must agree.
struct Benders {
    rig: DeformRig,
    devices: [(Headless, Deform); 2],
}

impl Benders {
    fn new(mesh: &Mesh, settings: &DeformSettings) -> Self {
        Self::of(DeformRig::new(mesh, settings).unwrap())
    }

    fn of(rig: DeformRig) -> Self {
        Self {
            devices: both_devices()
                .map(|gpu| (gpu.clone(), Deform::new(gpu.context(), &rig).unwrap())),
            rig,
        }
    }

    /// On the GPU, and on the CPU.
    fn bend(&mut self, emitters: &[Emitter]) -> [Vec<DeformedVertex>; 2] {
        let [on_gpu, on_cpu] = self.devices.each_mut().map(|(gpu, deform)| {
            gpu.read(|frame| {
                deform.set_emitters(frame, emitters).and_then(|()| deform.read_vertices(frame))
            })
            .unwrap()
        });
        for (a, b) in on_gpu.iter().zip(&on_cpu) {
            assert!(
                Vec3::from(a.position).distance(b.position.into()) < 2e-3 * self.rig.cell_size(),
                "{a:?} {b:?}"
            );
        }
        [on_gpu, on_cpu]
    }

    fn gains(&mut self) -> [f32; 2] {
        self.devices
            .each_mut()
            .map(|(gpu, deform)| gpu.read(|frame| deform.read_gain(frame)).unwrap())
    }

    fn lattices(&mut self, emitters: &[Emitter]) -> [Vec<LatticeNode>; 2] {
        self.bend(emitters);
        self.devices
            .each_mut()
            .map(|(gpu, deform)| gpu.read(|frame| deform.read_lattice(frame)).unwrap())
    }
}

/// One to six, near the mesh's vertices and up to as strong as they reach, half of them noisy.
fn random_emitters(rig: &DeformRig, random: &mut Random) -> Vec<Emitter> {
    let (positions, size) =
        (rig.mesh().positions(), rig.cell_size() * rig.settings().resolution as f32);
    let (count, amplitude) = (1 + random.below(6), 0.5 * random.below(2) as f32);
    let emitter = |_| {
        let near = Vec3::from(positions[random.below(positions.len() as u32) as usize]);
        let (reach, offset) =
            (size * random.between(0.15, 0.7), [(); 3].map(|()| size * random.between(-0.1, 0.1)));
        Emitter::new(near + Vec3::from(offset), reach / 2.0, reach * random.between(-1.0, 1.0))
            .with_noise(EmitterNoise::new(3.0 / size, amplitude))
    };
    (0..count).map(emitter).collect()
}

/// Returns the least volume ratio, after checking that no seam has opened.
fn check_sound(rig: &DeformRig, bent: &[DeformedVertex]) -> f32 {
    let mut seen = std::collections::HashMap::new();
    for (rest, bent) in rig.mesh().positions().iter().zip(bent) {
        assert!(bytemuck::cast::<_, [f32; 12]>(*bent).iter().all(|value| value.is_finite()));
        assert_eq!(*seen.entry(rest.map(f32::to_bits)).or_insert(bent.position), bent.position);
    }
    bent.iter().map(|vertex| vertex.volume_ratio).fold(f32::MAX, f32::min)
}
