//! Cutting a mesh so that it can bend: everywhere, or worst first where one edit bends it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::Vec3;

use super::bound::{Bound, Solved};
use super::field::Change;
use super::grid::NodeGrid;
use super::packed::PackedEdit;
use super::roles::Role;
use super::surface::Surface;
use super::{DeformSettings, bodies, seams};
use crate::Mesh;
use crate::mesh::{Cutter, Junction, Subdivision, position_key};

/// As a share of the mesh's longest side: a triangle that strays less is left whole.
const TOLERANCE: f32 = 1e-3;
/// In cells. The lattice holds no bump that could hide between samples this far apart.
const SAMPLE_SPACING: f32 = 1.5;
const MAX_SAMPLES_ALONG: f32 = 12.0;
/// An edge waits for any of its triangles' that is this many times as long. At 2, slivers can
/// multiply without the error ever falling.
const MAX_EDGE_RATIO: f32 = 1.4;

/// A cutter that knows the mesh's T-junctions.
fn cutter(mesh: Mesh, grid: &NodeGrid, may_cut: impl Fn(usize) -> bool) -> Cutter {
    let surface = Surface::new(&mesh, grid, &may_cut);
    let vertex = |knot: u32| surface.vertices[knot as usize];
    let by_vertices =
        |own: Junction| Junction { vertex: vertex(own.vertex), edge: own.edge.map(vertex) };
    let junctions: Vec<_> = seams::junctions(&surface).into_iter().map(by_vertices).collect();
    Cutter::new(mesh, &junctions, may_cut)
}

/// A mesh with all its long edges halved, as far as this many triangles allow.
pub(super) fn subdivided(
    mesh: Mesh,
    grid: &NodeGrid,
    settings: &DeformSettings,
    roles: &[Role],
    max_triangles: usize,
) -> (Mesh, Subdivision) {
    if !settings.attach {
        // Masks bend sharply, which buries details that are not attached.
        let cells = if roles.iter().any(|role| role.weight < 1.0) { 1.0 } else { 2.0 };
        return mesh.subdivided(cells * grid.cell_size, max_triangles);
    }
    // Halving would leave the two sides of a T-junction with different vertices.
    let mut cutter = cutter(mesh, grid, |_| true);
    cutter.mend_junctions(max_triangles);
    let (mesh, mending) = cutter.finish();
    let (mesh, halving) = mesh.subdivided(2.0 * grid.cell_size, max_triangles);
    (mesh, mending.then(&halving))
}

/// Where a mesh of endlessly fine triangles would go.
struct Ideal<'a> {
    bound: &'a Bound,
    edit: &'a PackedEdit,
    solved: Solved,
    bodies: Vec<Change>,
    shifts: HashMap<[u32; 3], Vec3>,
}

impl<'a> Ideal<'a> {
    fn new(bound: &'a Bound, edit: &'a PackedEdit) -> Self {
        let (solved, guide) = (bound.solve(edit), &bound.guide);
        let sample = |&vertex: &u32| {
            let position = guide.mesh.positions()[vertex as usize];
            let masks = guide.holds.masks(&guide.grid, &[position]);
            (position.into(), bound.change_at(edit, &solved, position.into(), &masks))
        };
        let fit = |body: &bodies::RigidBody| {
            bodies::fit(&guide.grid, &body.samples.iter().map(sample).collect::<Vec<_>>())
        };
        let bodies = guide.bodies.list.iter().map(fit).collect();
        Self { bound, edit, solved, bodies, shifts: HashMap::new() }
    }

    fn shift(&mut self, position: Vec3) -> Vec3 {
        let guide = &self.bound.guide;
        *self.shifts.entry(position_key(position.into())).or_insert_with(|| {
            let masks = guide.holds.masks(&guide.grid, &[position.into()]);
            let free = self.bound.change_at(self.edit, &self.solved, position, &masks);
            let shares = guide.bodies.shares_at(&guide.grid, position, masks.looseness(0));
            free.blended(&shares, &self.bodies, position - guide.grid.origin).shift
        })
    }

    /// How much it would help to cut a triangle, and the corner at which the best edge for that
    /// starts. `None` if it is flat enough as it is.
    fn need(&mut self, corners: [Vec3; 3]) -> Option<(f32, usize)> {
        let grid = self.bound.grid();
        let shifts = corners.map(|corner| self.shift(corner));
        let lengths = Vec3::from([0, 1, 2].map(|at| corners[at].distance(corners[(at + 1) % 3])));
        let spacings = lengths.max_element() / (SAMPLE_SPACING * grid.cell_size);
        // It is even, so that the middle of each edge is tried.
        let steps = 2 * (0.5 * spacings.min(MAX_SAMPLES_ALONG)).ceil().max(1.0) as u32;
        let (mut most, mut on_edges) = (0.0_f32, Vec3::ZERO);
        let samples = (0..steps).flat_map(|i| (0..=steps - i).map(move |j| [i, j, steps - i - j]));
        for sample in samples.filter(|own| !own.contains(&steps)) {
            let shares = sample.map(|own| own as f32 / steps as f32);
            let mix = |of: [Vec3; 3]| shares[0] * of[0] + shares[1] * of[1] + shares[2] * of[2];
            let error = self.shift(mix(corners)).distance(mix(shifts));
            most = most.max(error);
            if let Some(opposite) = sample.iter().position(|&own| own == 0) {
                on_edges[(opposite + 1) % 3] = error.max(on_edges[(opposite + 1) % 3]);
            }
        }
        // Cutting short edges makes slivers, whose creases details cannot follow. So a short one is
        // only chosen if it strays far more.
        let merits = (on_edges + 0.1 * most) * (lengths / lengths.max_element()).powf(3.0);
        let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]).length();
        let is_bent = most > TOLERANCE * grid.span * grid.cell_size;
        is_bent.then(|| (most * area.sqrt(), merits.max_position()))
    }
}

/// The edge to split before this one can be, without making slivers of the triangles on it.
fn longest_beside(cutter: &Cutter, mut ends: [u32; 2]) -> [u32; 2] {
    let length = |[from, to]: [u32; 2]| cutter.position(from).distance(cutter.position(to));
    loop {
        let beside = cutter.triangles_on(ends).iter().flat_map(|&own| cutter.edges_of(own));
        match beside.max_by(|&a, &b| length(a).total_cmp(&length(b))) {
            Some(longer) if length(longer) > MAX_EDGE_RATIO * length(ends) => ends = longer,
            _ => return ends,
        }
    }
}

/// A bound mesh, cut for an edit into at most this many triangles.
pub(super) fn refined(
    bound: &Bound,
    edit: &PackedEdit,
    max_triangles: usize,
) -> (Mesh, Subdivision) {
    let (mut ideal, mesh, roles) =
        (Ideal::new(bound, edit), (*bound.mesh).clone(), &bound.guide.roles);
    let follower_count = roles.iter().filter(|role| role.is_follower).count();
    if bound.is_follower() || follower_count == 0 {
        return cut_worst_first(mesh, &mut ideal, |_| true, max_triangles);
    }
    // Followers within the mesh get their share of the budget, and no more.
    let spare = (max_triangles - roles.len()) as u64;
    let reserved = (spare * follower_count as u64 / roles.len() as u64) as usize;
    let (mesh, first) =
        cut_worst_first(mesh, &mut ideal, |at| !roles[at].is_follower, max_triangles - reserved);
    let (roles, most) = (first.inherited(roles), mesh.triangles().len() + reserved);
    let (mesh, second) = cut_worst_first(mesh, &mut ideal, |at| roles[at].is_follower, most);
    (mesh, first.then(&second))
}

fn cut_worst_first(
    mesh: Mesh,
    ideal: &mut Ideal<'_>,
    may_cut: impl Fn(usize) -> bool,
    max_triangles: usize,
) -> (Mesh, Subdivision) {
    let (mut cutter, mut queue) = (cutter(mesh, ideal.bound.grid(), &may_cut), BinaryHeap::new());
    let mut changed: Vec<u32> =
        (0..cutter.triangle_count() as u32).filter(|&at| may_cut(at as usize)).collect();
    while cutter.triangle_count() < max_triangles {
        for triangle in changed.drain(..) {
            let corners = cutter.corners_of(triangle);
            if let Some((need, edge)) = ideal.need(corners.map(|own| cutter.position(own))) {
                // The bits of a float that is not negative order as it does.
                queue.push((need.to_bits(), Reverse(triangle), corners, edge));
            }
        }
        let Some((_, Reverse(triangle), corners, edge)) = queue.pop() else { break };
        // It may have been cut since, along with a neighbour.
        if cutter.corners_of(triangle) == corners {
            let ends = longest_beside(&cutter, cutter.edges_of(triangle)[edge]);
            changed = cutter.split(ends, max_triangles);
            if !changed.is_empty() && !changed.contains(&triangle) {
                changed.push(triangle);
            }
        }
    }
    cutter.finish()
}
