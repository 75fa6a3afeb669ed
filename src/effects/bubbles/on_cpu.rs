//! Placing and wiping the bubbles on a device without compute shaders.

use std::sync::Arc;

use glam::Vec3;

use super::life::{self, WHOLE};
use super::skin::{Anchor, Face, Posed, Spot};
use super::state::{Counts, MAX_POPS};
use super::swipe::{SkinRay, Stroke, TouchSpace};
use super::{Bubble, Update, marked};
use crate::gpu::Mirror;
use crate::shaders::effects::bubbles::brush::MISS;
use crate::shaders::effects::bubbles::bubble::RANDOM_MASK;
use crate::spatial::TreeBox;
use crate::support::random::{hash, unit_float};
use crate::{Context, Frame, Mesh, PosedVertex, wgpu};

/// Triangles that follow each other in a mesh mostly lie together, so rays skip them by the dozen.
const CLUSTER: usize = 32;
/// A cluster's sphere is grown by this factor, so that rounding loses no ray.
const MARGIN: f32 = 1.02;

/// What characters of one kind share.
pub(super) struct CpuSkin {
    pub mesh: Mesh,
    pub anchors: Vec<Anchor>,
    pub faces: Vec<Face>,
}

#[derive(Default)]
pub(super) struct Pops {
    count: u32,
    list: Vec<Bubble>,
}

impl Pops {
    pub fn report(&mut self, bubble: Bubble) {
        self.count = self.count.saturating_add(1);
        self.list.extend((self.list.len() < MAX_POPS).then_some(bubble));
    }
}

pub(super) struct OnCpu {
    /// Those on the skin, and then the slots for free ones.
    pub bubbles: Mirror<Bubble>,
    pub posed: Posed,
    pub lives: Vec<f32>,
    pub skin: Arc<CpuSkin>,
    pub pops: Pops,
}

impl OnCpu {
    pub fn new(context: &Context, skin: Arc<CpuSkin>, capacity: usize) -> Self {
        let bubbles = vec![Bubble::default(); capacity];
        Self {
            bubbles: Mirror::with(context, "bubbles", bubbles, wgpu::BufferUsages::VERTEX),
            posed: Posed::new(&skin.mesh, skin.mesh.rest_pose()),
            lives: vec![WHOLE; skin.anchors.len()],
            skin,
            pops: Pops::default(),
        }
    }

    pub fn load(&mut self, lives: Vec<f32>) {
        (self.lives, self.pops) = (lives, Pops::default());
    }

    pub fn spot(&self, anchor: &Anchor) -> Spot {
        anchor.spot(&self.skin.faces, &self.posed)
    }

    pub fn cast(&self, rays: &mut [SkinRay], space: &TouchSpace) {
        let place = |vertex: &PosedVertex| space.from_model * Vec3::from(vertex.position);
        let places: Vec<Vec3> = self.posed.vertices.iter().map(place).collect();
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| places[vertex as usize]);
        for cluster in self.skin.mesh.triangles().chunks(CLUSTER) {
            let bounds = TreeBox::around(cluster.iter().flat_map(corners));
            let (center, radius) = (bounds.center(), 0.5 * MARGIN * bounds.size().length());
            for ray in rays
                .iter_mut()
                .filter(|ray| (center - ray.origin).cross(ray.direction).length() <= radius)
            {
                cluster.iter().for_each(|triangle| ray.meet(corners(triangle)));
            }
        }
    }

    /// Ages, brushes and places every bubble, as `shaders/effects/bubbles/update.wesl` does.
    pub fn update(&mut self, frame: &mut Frame<'_>, update: Update, stroke: Option<&Stroke>) {
        let Update { dt, lift, pace } = update;
        let brush = stroke.map(|stroke| {
            let hits = stroke.rays.iter().filter(|ray| ray.distance < MISS);
            let around = TreeBox::around(hits.map(|ray| ray.point_at(ray.distance)));
            (around.grown(Vec3::splat(stroke.reach())), stroke)
        });
        let drawn = self.bubbles.edit().iter_mut().zip(&mut self.lives);
        for ((index, anchor), (drawn, life)) in (0..).zip(&self.skin.anchors).zip(drawn) {
            let spot = anchor.spot(&self.skin.faces, &self.posed);
            let bubble = |radius: f32| Bubble { center: spot.lifted(lift * radius).into(), radius };
            let (aged, has_vanished) = pace.aged(*life, dt, unit_float(hash(index)));
            if has_vanished && spot.radius > 0.0 {
                self.pops.report(bubble(spot.radius));
            }
            let touching =
                brush.filter(|(near, stroke)| spot.radius > 0.0 && stroke.touches(&spot, near));
            *life = touching.map_or(aged, |(_, stroke)| life::brushed(aged, stroke.lathers));
            *drawn = bubble(marked(spot.radius * pace.size(*life), hash(index), RANDOM_MASK));
        }
        self.bubbles.sync(frame);
    }

    /// As `shaders/effects/bubbles/sweep.wesl` does.
    pub fn sweep(&mut self) {
        // This runs after every wipe, so it stops at the first bubble that says no.
        let bubbles = || self.skin.anchors.iter().zip(&self.lives);
        let counts = |anchor: &Anchor| self.spot(anchor).counts();
        if bubbles().all(|(anchor, &life)| life::is_wiped(life) || !counts(anchor))
            && bubbles().any(|(anchor, _)| counts(anchor))
        {
            let hidden =
                self.lives.iter_mut().zip(&self.skin.anchors).filter(|(_, own)| own.is_hidden());
            hidden.for_each(|(life, _)| *life = life::brushed(*life, false));
        }
    }

    pub fn take_pops(&mut self) -> (Counts, Vec<Bubble>) {
        let Pops { count, list } = std::mem::take(&mut self.pops);
        (Counts { pops: count, ..self.tally() }, list)
    }

    fn tally(&self) -> Counts {
        let mut counts = Counts::default();
        for (anchor, &life) in self.skin.anchors.iter().zip(&self.lives) {
            let (is_wiped, is_counted) = (life::is_wiped(life), self.spot(anchor).counts());
            counts.wiped += u32::from(is_wiped);
            counts.counted += u32::from(is_counted);
            counts.counted_and_wiped += u32::from(is_counted && is_wiped);
        }
        counts
    }
}
