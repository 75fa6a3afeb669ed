//! Skinning the mesh and placing the bubbles in two dispatches.

use super::Bubble;
use super::scatter::Anchor;
use crate::gpu::Binding::{Read, ReadWrite};
use crate::gpu::{Constant, Kernel, Mirror, Shader};
use crate::mesh::{Influence, MorphDelta};
use crate::{Context, Frame, Matrix, Mesh, Pose, PosedVertex, Readback, Result, wgpu};

const WORKGROUP: u32 = 256;
const CONSTANTS: &[Constant] = &[Constant::U32("WORKGROUP", WORKGROUP)];

pub(super) static SKIN: Shader = Shader {
    name: "bubbles skin",
    constants: CONSTANTS,
    files: wgsl!["bubbles/vertex", "bubbles/skin"],
    bindings: &[Read, Read, Read, Read, Read, Read, ReadWrite],
};
pub(super) static PLACE: Shader = Shader {
    name: "bubbles place",
    constants: CONSTANTS,
    files: wgsl!["bubbles/vertex", "bubbles/place"],
    bindings: &[Read, Read, Read, ReadWrite],
};

twin! {
    pub(super) struct SkinParams {
        vertex_count: u32,
        influences_per_vertex: u32,
    }
}

twin! {
    pub(super) struct PlaceParams {
        bubble_count: u32,
        lift: f32,
    }
}

pub(super) struct OnGpu {
    pub bubbles: wgpu::Buffer,
    rest: wgpu::Buffer,
    influences: wgpu::Buffer,
    morph_starts: wgpu::Buffer,
    morph_deltas: wgpu::Buffer,
    triangles: wgpu::Buffer,
    anchors: wgpu::Buffer,
    joints: Mirror<Matrix>,
    morph_weights: Mirror<f32>,
    posed: wgpu::Buffer,
    skin: (Kernel, SkinParams),
    place: (Kernel, PlaceParams),
}

impl OnGpu {
    pub fn new(context: &Context, mesh: &Mesh, anchors: &[Anchor], lift: f32) -> Result<Self> {
        let vertices = mesh.positions().len();
        context.require_items(
            "vertices",
            vertices,
            size_of::<PosedVertex>().max(mesh.skin.per_vertex * size_of::<Influence>()),
        )?;
        context.require_items("triangles", mesh.triangles().len(), size_of::<[u32; 3]>())?;
        context.require_items(
            "morphed vertices",
            mesh.morphs.deltas.len(),
            size_of::<MorphDelta>(),
        )?;
        context.require_items("joints", mesh.joint_names().len(), size_of::<Matrix>())?;
        context.require_items(
            "morph targets",
            mesh.rest_pose().morph_weights.len(),
            size_of::<f32>(),
        )?;
        let rest = mesh
            .positions()
            .iter()
            .zip(mesh.normals())
            .map(|(&position, &normal)| PosedVertex::new(position, normal));
        let storage = wgpu::BufferUsages::STORAGE;
        let skin = SkinParams {
            vertex_count: vertices as u32,
            influences_per_vertex: mesh.skin.per_vertex as u32,
        };
        Ok(Self {
            bubbles: context.array::<Bubble>(
                "bubbles",
                anchors.len(),
                storage | wgpu::BufferUsages::VERTEX,
            ),
            rest: context.storage_with("rest vertices", &rest.collect::<Vec<_>>()),
            influences: context.storage_with("influences", &mesh.skin.influences),
            morph_starts: context.storage_with("morph starts", &mesh.morphs.starts),
            morph_deltas: context.storage_with("morph deltas", &mesh.morphs.deltas),
            triangles: context.storage_with("triangles", mesh.triangles()),
            anchors: context.storage_with("anchors", anchors),
            joints: Mirror::new(context, "joints", storage),
            morph_weights: Mirror::new(context, "morph weights", storage),
            posed: context.storage::<PosedVertex>("posed vertices", vertices),
            skin: (Kernel::new(context, &SKIN), skin),
            place: (
                Kernel::new(context, &PLACE),
                PlaceParams { bubble_count: anchors.len() as u32, lift },
            ),
        })
    }

    pub fn set_pose(&mut self, pose: &Pose) {
        self.joints.set(pose.joints.iter().copied());
        self.morph_weights.set(pose.morph_weights.iter().copied());
    }

    pub fn sync(&mut self, frame: &mut Frame<'_>) {
        if !(self.joints.sync(frame) | self.morph_weights.sync(frame)) {
            return;
        }
        let (joints, weights) = (self.joints.buffer(), self.morph_weights.buffer());
        let (skin, params) = &mut self.skin;
        skin.run(
            frame,
            params,
            &[
                &self.rest,
                &self.influences,
                &self.morph_starts,
                &self.morph_deltas,
                joints,
                weights,
                &self.posed,
            ],
            [params.vertex_count.div_ceil(WORKGROUP), 1],
        );
        let (place, params) = &mut self.place;
        place.run(
            frame,
            params,
            &[&self.anchors, &self.triangles, &self.posed, &self.bubbles],
            [params.bubble_count.div_ceil(WORKGROUP), 1],
        );
    }

    pub fn read_vertices(&self, frame: &mut Frame<'_>) -> Result<Readback<Vec<PosedVertex>>> {
        frame.read_items(&self.posed, self.skin.1.vertex_count as usize)
    }
}
