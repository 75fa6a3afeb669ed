//! Where a bubble's anchor is on the posed mesh. `shaders/effects/bubbles/skin.wesl` does the same
//! on the GPU.

use glam::Vec3;

use crate::shaders::effects::bubbles::skin::{HIDDEN_BIT, VANISHING_SHARE};
use crate::{Matrix, Mesh, Pose, PosedVertex};

/// Limbs are pinched flat as they bend, so an area must shrink by this factor more than a square of
/// the longest edge before it takes bubbles with it.
const AREA_TOLERANCE: f32 = 64.0;

twin! {
    pub(super) struct Anchor {
        pub shares: [f32; 2],
        /// While bubbles are scattered, one of the mesh's. Then it becomes an index of a face.
        pub triangle: u32,
        pub radius: f32,
    }
}

twin! {
    pub(super) struct Face {
        corners: [u32; 3],
        per_full_size: u32,
    }
}

twin! {
    pub(super) struct PoseScale {
        per_scale: f32,
    }
}

impl PoseScale {
    pub const UNIT: Self = Self { per_scale: 1.0 };

    /// That of the joint which has shrunk least. A pose that scales all of them is taken to change
    /// the unit, down to millimetres in a metre.
    pub fn of(pose: &Pose, rest: &Pose) -> Self {
        const LEAST: f32 = 0.0035;
        let size = |joint: &Matrix| {
            joint[..3].iter().map(|axis| Vec3::from_slice(axis).length()).sum::<f32>()
        };
        let scales = pose.joints.iter().zip(&rest.joints).map(|(own, rest)| size(own) / size(rest));
        Self { per_scale: scales.fold(LEAST, f32::max).min(1.0).recip() }
    }
}

/// The mesh in a pose, on the CPU.
pub(super) struct Posed {
    pub vertices: Vec<PosedVertex>,
    pub scale: PoseScale,
}

impl Posed {
    /// The pose has been checked.
    pub fn new(mesh: &Mesh, pose: &Pose) -> Self {
        Self { vertices: mesh.in_checked_pose(pose), scale: PoseScale::of(pose, mesh.rest_pose()) }
    }
}

/// An anchor in a pose.
pub(super) struct Spot {
    pub position: Vec3,
    /// The bubble's whole radius here, which is zero on a part that is scaled to nothing.
    pub radius: f32,
    pub normal: Vec3,
    pub is_hidden: bool,
    /// From the triangle's first corner to the others.
    pub edges: [Vec3; 2],
}

impl Face {
    /// One whose bubbles keep their size until it has shrunk to `full_scale` of its size at rest.
    pub fn new(corners: [u32; 3], rest: &[PosedVertex], full_scale: f32) -> Self {
        let [a, b, c] = corner_places(corners, rest);
        let [first, second] = [b - a, c - a].map(|edge| full_scale * edge);
        let area = 0.5 * first.cross(second).as_dvec3().length() as f32 / AREA_TOLERANCE;
        let upper_half = |size: f32| size.max(1e-30).recip().to_bits() >> 16;
        let per_full_size = upper_half(longest_edge([first, second])) << 16 | upper_half(area);
        Self { corners, per_full_size }
    }
}

/// The faces of the triangles that have anchors, which come in their triangles' order. Each anchor
/// is pointed at its face.
pub(super) fn faces_under(anchors: &mut [Anchor], face_of: impl Fn(usize) -> Face) -> Vec<Face> {
    let runs = anchors.chunk_by_mut(|a, b| a.triangle == b.triangle);
    let face = |(index, run): (u32, &mut [Anchor])| {
        let face = face_of(run[0].triangle());
        run.iter_mut().for_each(|anchor| anchor.triangle = index);
        face
    };
    (0..).zip(runs).map(face).collect()
}

impl Anchor {
    pub fn triangle(&self) -> usize {
        (self.triangle & !HIDDEN_BIT) as usize
    }

    pub fn is_hidden(&self) -> bool {
        self.triangle >= HIDDEN_BIT
    }

    pub fn hide(&mut self) {
        self.triangle |= HIDDEN_BIT;
    }

    /// Its position, on a triangle with these corners.
    pub fn place(&self, corners: [u32; 3], posed: &[PosedVertex]) -> Vec3 {
        self.blend(corner_places(corners, posed))
    }

    pub fn spot(&self, faces: &[Face], posed: &Posed) -> Spot {
        let face = &faces[self.triangle()];
        let corners = face.corners.map(|vertex| &posed.vertices[vertex as usize]);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
        let (edges, face_normal) = ([b - a, c - a], (b - a).cross(c - a));
        let normal = self.blend(corners.map(|corner| corner.normal.into())).try_normalize();
        let [per_full_edge, per_full_area] =
            [face.per_full_size, face.per_full_size << 16].map(f32::from_bits);
        let by_area = (0.5 * (face_normal * per_full_area).length()).sqrt();
        let share = posed.scale.per_scale * (longest_edge(edges) * per_full_edge).min(by_area);
        let shrunk = (share - VANISHING_SHARE).max(0.0) / (1.0 - VANISHING_SHARE);
        Spot {
            position: self.blend([a, b, c]),
            radius: self.radius * shrunk.min(1.0),
            normal: normal.unwrap_or_else(|| face_normal.normalize_or_zero()),
            is_hidden: self.is_hidden(),
            edges,
        }
    }

    fn blend(&self, [a, b, c]: [Vec3; 3]) -> Vec3 {
        a + (self.shares[0] * (b - a) + self.shares[1] * (c - a))
    }
}

impl Spot {
    /// Whether its bubble counts toward a clean pet.
    pub fn counts(&self) -> bool {
        self.radius > 0.0 && !self.is_hidden
    }

    /// The point that is this far out from the skin.
    pub fn lifted(&self, height: f32) -> Vec3 {
        self.position + height * self.normal
    }

    /// Unit vectors along an edge of its triangle, and out of that.
    pub fn axes(&self) -> [Vec3; 2] {
        let [along, other] = self.edges.map(Vec3::normalize_or_zero);
        [along, along.cross(other).normalize_or_zero()]
    }
}

/// Where a triangle's corners are, among posed vertices.
pub(super) fn corner_places(triangle: [u32; 3], posed: &[PosedVertex]) -> [Vec3; 3] {
    triangle.map(|vertex| posed[vertex as usize].position.into())
}

fn longest_edge([first, second]: [Vec3; 2]) -> f32 {
    first.length().max(second.length()).max(first.distance(second))
}
