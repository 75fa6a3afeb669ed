//! An obstacle with its path through one step, as a grid's kernels read it.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{Body, PackedShape, SpeedLimit};
use crate::spatial::TreeBox;
use crate::support::check;

/// In cells. A sheet this thick holds a cell centre on every line of centres that crosses it, so
/// no face is left open through it.
const MIN_HALF_THICKNESS: f32 = 0.505;

twin! {
    pub(crate) struct PackedObstacle {
        pub shape: PackedShape,
        pub pivot: Vec3,
        pub reach: f32,
        pub travel: Vec3,
        pub path_length: f32,
        turn: Vec3,
        pub is_moving: u32,
        velocity: Vec3,
        pub arm: f32,
        spin: Vec3,
        _pad: f32,
    }
}

impl PackedObstacle {
    /// A body at the end of the path that it took in `seconds`, made a cell thick. `travel` is that
    /// path, if it is known where it began.
    pub fn new(
        body: &Body,
        cell_size: f32,
        limit: SpeedLimit,
        seconds: f32,
        travel: Option<Vec3>,
    ) -> Self {
        let shape = body.shape.thickened(MIN_HALF_THICKNESS * cell_size);
        let travel = travel.unwrap_or(body.velocity * seconds).clamp_length_max(4.0 * check::HUGE);
        // After a whole turn it has been everywhere that it can go.
        let turn = (body.spin * seconds).clamp_length_max(TAU);
        let arm = Body { shape, ..*body }.arm();
        let path_length = travel.length() + turn.length() * (arm + travel.length());
        let Body { velocity, spin, .. } = body.limited(limit);
        Self {
            shape,
            pivot: body.pivot,
            reach: shape.reach() + path_length,
            travel,
            path_length,
            turn,
            is_moving: (body.is_moving() || travel != Vec3::ZERO).into(),
            velocity,
            arm,
            spin,
            _pad: 0.0,
        }
    }

    /// Whether anything that it swept may lie in a box.
    pub fn may_touch(&self, within: TreeBox) -> bool {
        if self.shape.is_plane() {
            return within
                .corners()
                .iter()
                .any(|&it| self.shape.box_distance(it) <= self.path_length);
        }
        let shared = self.shape.bounds().grown(Vec3::splat(self.path_length)).within(within);
        shared.low.cmple(shared.high).all()
    }
}
