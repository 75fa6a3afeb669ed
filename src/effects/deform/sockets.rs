//! Sending bare points and transforms through an edit.

use glam::{DMat3, DMat4, DVec3, Vec3};

use super::{DeformRig, Emitter};
use crate::support::check;
use crate::support::matrix::narrow;
use crate::{Matrix, Mesh, Result};

/// As a share of the mesh's longest side: how far each way from a socket its axes are probed, at
/// least. Much nearer, the small steps between loose parts would tilt it.
const AXIS_PROBE: f32 = 0.03;

/// A socket's place, and then a point on each side of it along its X axis and its Y axis.
type Probes = [[f32; 3]; 5];

impl DeformRig {
    /// Where any points of model space go. One that the mesh has too goes just where that does.
    /// Each call works out the whole edit, so send many points at once.
    ///
    /// # Errors
    /// As [`Self::bake`], or if a point is not finite.
    pub fn bend_points(&self, emitters: &[Emitter], points: &[[f32; 3]]) -> Result<Vec<[f32; 3]>> {
        check::each("points", points, check::ANY)?;
        let bent = self.follower(&Mesh::new(points.to_vec(), Vec::new())?)?.bake(emitters)?;
        Ok(bent.vertices.iter().map(|vertex| vertex.position).collect())
    }

    /// Where sockets go, each given as the way from its own space into model space. Each is moved
    /// and turned, and keeps its scale. Its Y axis follows the bend exactly, and its X axis as far
    /// as a right angle allows.
    ///
    /// # Errors
    /// As [`Self::bake`], or if a matrix is not affine.
    pub fn bend_transforms(
        &self,
        emitters: &[Emitter],
        transforms: &[Matrix],
    ) -> Result<Vec<Matrix>> {
        let check = |(index, own)| check::affine(format_args!("transforms[{index}]"), own);
        let mut sockets: Vec<DMat4> =
            transforms.iter().enumerate().map(check).collect::<Result<_>>()?;
        let rest: Vec<Probes> = sockets.iter().map(|socket| self.probes(socket)).collect();
        let bent = self.bend_points(emitters, rest.as_flattened())?;
        let pairs = rest.iter().zip(bent.as_chunks().0);
        for (socket, (rest, bent)) in
            sockets.iter_mut().zip(pairs).filter(|(_, (rest, bent))| rest != bent)
        {
            *socket = DMat4::from_mat3(frame(bent) * frame(rest).transpose()) * *socket;
            socket.w_axis = Vec3::from(bent[0]).as_dvec3().extend(1.0);
        }
        Ok(sockets.into_iter().map(narrow).collect())
    }

    fn probes(&self, socket: &DMat4) -> Probes {
        let (guide, place) = (&self.bound().guide, socket.w_axis.truncate());
        // In the open, it turns as the faces around it do.
        let clearance =
            guide.skeleton.as_ref().map_or(0.0, |own| own.clearance(place.as_vec3().into()));
        let step = f64::from(AXIS_PROBE * guide.grid.span * self.cell_size() + clearance);
        let DMat3 { x_axis: x, y_axis: y, .. } =
            upright(socket.x_axis.truncate(), socket.y_axis.truncate());
        // Within the range that points must be in.
        let probe = |axis: DVec3| {
            (place + step * axis).as_vec3().map(|own| own.clamp(-check::HUGE, check::HUGE))
        };
        [DVec3::ZERO, x, -x, y, -y].map(|axis| probe(axis).into())
    }
}

fn frame(probes: &Probes) -> DMat3 {
    let [_, right, left, above, below] = probes.map(|probe| Vec3::from(probe).as_dvec3());
    upright(right - left, above - below)
}

/// The rotation whose Y axis is along `y`, and whose X axis is as near to `x` as that allows.
fn upright(x: DVec3, y: DVec3) -> DMat3 {
    let y = y.normalize_or(DVec3::Y);
    let x = x.reject_from_normalized(y).normalize_or(y.any_orthonormal_vector());
    DMat3::from_cols(x, y, x.cross(y))
}
