//! The solids that are baked for meshes.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use ferrofx::{Solid, SolidSettings};

use super::Outline;
use crate::effects::Gpu;
use crate::faults::Fault;
use crate::figure::Posed;
use crate::recent::Recent;
use crate::tracking::Placed;

/// The library puts this many samples beyond a mesh.
const MARGIN: f32 = 6.0;
/// How thick a flat mesh is made, in voxels.
const SLAB_VOXELS: f32 = 2.0;

/// Instances of a rigid mesh share a solid, and each that moves its parts has its own.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct SolidKey {
    geometry: u64,
    animated: Option<Entity>,
    resolution: u32,
    is_hollow: bool,
}

pub(super) type Solids = Recent<SolidKey, Result<Solid, Fault>>;

impl Solids {
    /// A tool's solid, in this frame's pose.
    pub(super) fn solid<C>(
        &mut self,
        gpu: &Gpu,
        tool: &Placed<C>,
        posed: &Posed,
        resolution: u32,
        is_hollow: bool,
    ) -> Result<&Solid, Fault> {
        let animated = posed.is_animated.then_some(tool.entity);
        let key = SolidKey { geometry: posed.geometry.id, animated, resolution, is_hollow };
        let mut is_new = false;
        let (solid, is_first_use) = self.get(key, || {
            is_new = true;
            let settings =
                SolidSettings::default().with_resolution(resolution).with_hollow(is_hollow);
            Ok(bake(gpu, posed, &settings)?)
        });
        let solid = solid.as_mut().map_err(|fault| fault.clone())?;
        if posed.is_animated && is_first_use {
            let seconds = if is_new || tool.has_jumped { 0.0 } else { tool.seconds };
            solid.set_pose(&posed.pose, seconds)?;
        }
        Ok(solid)
    }
}

fn bake(gpu: &Gpu, posed: &Posed, settings: &SolidSettings) -> ferrofx::Result<Solid> {
    let mesh = &posed.geometry.mesh;
    match posed.geometry.outline {
        _ if posed.is_animated => Solid::animated(gpu, mesh, settings),
        // The library would grow it on both sides, and liquid would hover over it.
        Outline::Flat { normal } if !settings.hollow => {
            let thickness = SLAB_VOXELS * voxel_size(posed, settings.resolution);
            Solid::from_mesh(gpu, &extruded(mesh, -thickness * normal)?, settings)
        }
        _ => Solid::from_mesh(gpu, mesh, settings),
    }
}

/// A flat mesh, closed by a back that lies `way` behind it and by walls along its rim.
fn extruded(mesh: &ferrofx::Mesh, way: Vec3) -> ferrofx::Result<ferrofx::Mesh> {
    let (front, back) = (mesh.positions(), mesh.positions().len() as u32);
    let behind = front.iter().map(|&position| (Vec3::from(position) + way).into());
    let edges = || mesh.triangles().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let all_edges: HashSet<_> = edges().collect();
    let walls = (edges().filter(|&(a, b)| !all_edges.contains(&(b, a))))
        .flat_map(|(a, b)| [[b, a, back + a], [b, back + a, back + b]]);
    let faces =
        mesh.triangles().iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b].map(|it| back + it)]);
    ferrofx::Mesh::new(front.iter().copied().chain(behind).collect(), faces.chain(walls).collect())
}

fn voxel_size(posed: &Posed, resolution: u32) -> f32 {
    posed.geometry.size.max_element() / (resolution as f32 - MARGIN).max(1.0)
}

/// The least resolution whose voxels are no wider than `detail`, within what a solid may cost.
pub(super) fn fitting_resolution(posed: &Posed, detail: f32) -> u32 {
    /// Few and far between, so that a mesh that is being scaled is seldom baked anew.
    const RESOLUTIONS: [u32; 11] = [32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024];
    /// 2 MB, so that 64 different meshes fit in one simulation on any device.
    const MOST_SAMPLES: f32 = 500_000.0;
    /// For one that is baked in every frame.
    const MOST_ANIMATED_SAMPLES: f32 = 40_000.0;
    let size = posed.geometry.size;
    let most = if posed.is_animated { MOST_ANIMATED_SAMPLES } else { MOST_SAMPLES };
    let voxel = |resolution| voxel_size(posed, resolution);
    let will_do = |pair: &&[u32]| {
        voxel(pair[0]) <= detail || (size / voxel(pair[1]) + MARGIN).element_product() > most
    };
    RESOLUTIONS.windows(2).find(will_do).map_or(RESOLUTIONS[10], |pair| pair[0])
}
