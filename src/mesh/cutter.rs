//! Splitting chosen edges of a frozen mesh, without opening it.
//!
//! An edge is known by the positions of its ends, so a split goes through every triangle on it,
//! across seams of normals, texture coordinates and materials.

use std::collections::HashMap;

use glam::Vec3;

use super::{Mesh, Subdivision, position_key};

/// A T-junction: a vertex that lies on an edge of which it is no end.
#[derive(Clone, Copy)]
pub(crate) struct Junction {
    pub vertex: u32,
    pub edge: [u32; 2],
}

/// What is on an edge.
#[derive(Default)]
struct Edge {
    triangles: Vec<u32>,
    /// The vertices of T-junctions.
    junctions: Vec<u32>,
}

pub(crate) struct Cutter {
    mesh: Mesh,
    parents: Vec<([u32; 2], f32)>,
    /// For each triangle, the uncut one that it is a piece of.
    origins: Vec<u32>,
    uncut_count: usize,
    /// For each vertex, the first at its position.
    welded: Vec<u32>,
    firsts: HashMap<[u32; 3], u32>,
    edges: HashMap<[u32; 2], Edge>,
}

impl Cutter {
    /// Only the triangles for which `may_cut` holds take part.
    pub fn new(mesh: Mesh, junctions: &[Junction], may_cut: impl Fn(usize) -> bool) -> Self {
        let (uncut_count, positions) = (mesh.triangles.len(), mesh.positions.clone());
        let mut cutter = Self {
            mesh,
            parents: Vec::new(),
            origins: (0..uncut_count as u32).collect(),
            uncut_count,
            welded: Vec::new(),
            firsts: HashMap::new(),
            edges: HashMap::new(),
        };
        positions.into_iter().for_each(|position| cutter.weld(position));
        for triangle in (0..uncut_count as u32).filter(|&triangle| may_cut(triangle as usize)) {
            for ends in cutter.edges_of(triangle) {
                cutter.edge(ends).triangles.push(triangle);
            }
        }
        for junction in junctions {
            cutter.edge(junction.edge).junctions.push(junction.vertex);
        }
        cutter
    }

    pub fn triangle_count(&self) -> usize {
        self.mesh.triangles.len()
    }

    /// Its corners, each as the first vertex at that position.
    pub fn corners_of(&self, triangle: u32) -> [u32; 3] {
        self.mesh.triangles[triangle as usize].map(|vertex| self.welded[vertex as usize])
    }

    pub fn edges_of(&self, triangle: u32) -> [[u32; 2]; 3] {
        let [a, b, c] = self.corners_of(triangle);
        [[a, b], [b, c], [c, a]]
    }

    pub fn position(&self, vertex: u32) -> Vec3 {
        self.mesh.positions[vertex as usize].into()
    }

    /// The triangles on an edge. Splitting it adds as many.
    pub fn triangles_on(&self, ends: [u32; 2]) -> &[u32] {
        self.edges.get(&self.key(ends)).map_or(&[], |edge| &edge.triangles)
    }

    /// Splits an edge at the T-junction that is nearest to its middle, which thereby ends, or else
    /// in the middle. Returns the triangles that changed or are new: none if that would make more
    /// than `max_triangles`, or if the edge is too short.
    pub fn split(&mut self, ends: [u32; 2], max_triangles: usize) -> Vec<u32> {
        let ends = self.key(ends);
        let [from, to] = ends.map(|end| self.position(end));
        let junctions = self.edges.get(&ends).into_iter().flat_map(|edge| &edge.junctions);
        let off_middle = |point: &Vec3| point.distance_squared(from.midpoint(to));
        let point = (junctions.map(|&vertex| self.position(vertex)))
            .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))
            .unwrap_or((from + to) * 0.5);
        let share_of = |point: Vec3| (point - from).dot(to - from) / from.distance_squared(to);
        let share = share_of(point);
        let count = self.triangle_count() + self.triangles_on(ends).len();
        if count > max_triangles || !(share > 0.0 && share < 1.0) {
            return Vec::new();
        }
        let edge = self.edges.remove(&ends).unwrap_or_default();
        let (mut added, mut changed) = (HashMap::new(), Vec::new());
        for triangle in edge.triangles {
            let is_split = |own: &[u32; 2]| self.key(*own) == ends;
            // A triangle with two corners in one place is listed twice.
            let Some(turn) = self.edges_of(triangle).iter().position(is_split) else { continue };
            self.mesh.triangles[triangle as usize].rotate_left(turn);
            let [a, b, c] = self.mesh.triangles[triangle as usize];
            let parents = if self.welded[a as usize] == ends[0] { [a, b] } else { [b, a] };
            let middle = *added.entry(parents).or_insert_with(|| {
                self.parents.push((parents, share));
                self.mesh.positions.push(point.into());
                self.weld(point.into());
                self.welded.len() as u32 - 1
            });
            changed.extend([triangle, self.halve(triangle, [a, b, c], middle)]);
        }
        let Some(&middle) = self.firsts.get(&position_key(point.into())) else { return changed };
        for vertex in edge.junctions {
            let own = share_of(self.position(vertex));
            if own != share {
                self.edge([ends[usize::from(own > share)], middle]).junctions.push(vertex);
            }
        }
        changed
    }

    /// Splits edges until no T-junction is left, or the triangles run out.
    pub fn mend_junctions(&mut self, max_triangles: usize) {
        let mut pending: Vec<u32> = (0..self.triangle_count() as u32).collect();
        while let Some(triangle) = pending.pop() {
            let has_junction = |ends: &[u32; 2]| {
                self.edges.get(&self.key(*ends)).is_some_and(|edge| !edge.junctions.is_empty())
            };
            if let Some(ends) = self.edges_of(triangle).into_iter().find(has_junction) {
                pending.extend(self.split(ends, max_triangles));
            }
        }
    }

    /// The cut mesh, with the pieces of each triangle in its place.
    pub fn finish(mut self) -> (Mesh, Subdivision) {
        let mut pieces: Vec<_> = self.origins.into_iter().zip(self.mesh.triangles).collect();
        pieces.sort_by_key(|&(origin, _)| origin);
        let start = |origin: u32| pieces.partition_point(|piece| piece.0 < origin) as u32;
        let starts = (0..=self.uncut_count as u32).map(start).collect();
        let cut = Subdivision { parents: self.parents, starts };
        self.mesh.triangles = pieces.into_iter().map(|(_, corners)| corners).collect();
        (self.mesh.completed(&cut), cut)
    }

    /// Divides a triangle at a vertex between its first two corners. Returns the new half.
    fn halve(&mut self, triangle: u32, [a, b, c]: [u32; 3], middle: u32) -> u32 {
        let half = self.mesh.triangles.len() as u32;
        self.mesh.triangles[triangle as usize] = [a, middle, c];
        self.mesh.triangles.push([middle, b, c]);
        self.origins.push(self.origins[triangle as usize]);
        let moved = self.edge([b, c]).triangles.iter_mut().find(|own| **own == triangle);
        moved.into_iter().for_each(|own| *own = half);
        self.edge([a, middle]).triangles.push(triangle);
        self.edge([middle, b]).triangles.push(half);
        self.edge([middle, c]).triangles.extend([triangle, half]);
        half
    }

    /// Notes the position of the next vertex.
    fn weld(&mut self, position: [f32; 3]) {
        let first = self.firsts.entry(position_key(position)).or_insert(self.welded.len() as u32);
        self.welded.push(*first);
    }

    fn key(&self, ends: [u32; 2]) -> [u32; 2] {
        let [a, b] = ends.map(|end| self.welded[end as usize]);
        [a.min(b), a.max(b)]
    }

    fn edge(&mut self, ends: [u32; 2]) -> &mut Edge {
        self.edges.entry(self.key(ends)).or_default()
    }
}
