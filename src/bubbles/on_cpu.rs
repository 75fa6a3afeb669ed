//! Placing the bubbles on a device without compute shaders.

use super::Bubble;
use super::scatter::Anchor;
use crate::gpu::Mirror;
use crate::{Context, Mesh, Pose, PosedVertex, Result, wgpu};

pub(super) struct OnCpu {
    pub bubbles: Mirror<Bubble>,
    pub posed: Vec<PosedVertex>,
    mesh: Mesh,
    anchors: Vec<Anchor>,
    lift: f32,
}

impl OnCpu {
    pub fn new(context: &Context, mesh: &Mesh, anchors: Vec<Anchor>, lift: f32) -> Self {
        Self {
            bubbles: Mirror::new(context, "bubbles", wgpu::BufferUsages::VERTEX),
            posed: Vec::new(),
            mesh: mesh.clone(),
            anchors,
            lift,
        }
    }

    pub fn set_pose(&mut self, pose: &Pose) -> Result<()> {
        self.posed = self.mesh.posed(pose)?;
        self.bubbles.set(
            self.anchors
                .iter()
                .map(|anchor| anchor.place(self.mesh.triangles(), &self.posed, self.lift)),
        );
        Ok(())
    }
}
