//! The colliders and drains, with the fields that both read.

use super::Feel;
use super::course::Colliders;
use super::placement::Surroundings;
use crate::gpu::{Bindings, Kernel, Mirror, item_groups};
use crate::particles::{MAX_LIST, Pool, packed_shapes};
use crate::shaders::particles::colliders::CARRY;
use crate::solids::{Atlas, Fields, MetPoses, PackedShape, ShapeKernel};
use crate::support::check;
use crate::{Collider, Context, Frame, Result, Shape, wgpu};

const MAX_COLLIDERS: u64 = 16_384;
/// A particle that is in none looks at each.
const MAX_CONTAINERS: u64 = MAX_LIST;

twin! {
    pub(crate) struct CarryParams {
        around: Surroundings,
        piece: [f32; 2],
        slot_count: u32,
        _pad: u32,
    }
}

pub(crate) struct Scenery {
    pub colliders: Colliders,
    pub drains: Mirror<PackedShape>,
    pub atlas: Atlas,
    particle_size: f32,
    drain_list: Vec<Shape>,
    /// The colliders' fields, and the drains'.
    own_fields: [Fields; 2],
    /// All of those, as the atlas has them.
    fields: Fields,
    met_poses: MetPoses,
    carry: ShapeKernel,
}

footprint!(Scenery: colliders, drains, atlas, carry);

impl Scenery {
    pub fn new(context: &Context, particle_size: f32) -> Self {
        Self {
            colliders: Colliders::new(context),
            drains: Mirror::new(context, "drains", wgpu::BufferUsages::STORAGE),
            atlas: Atlas::new(),
            particle_size,
            drain_list: Vec::new(),
            own_fields: Default::default(),
            fields: Fields::default(),
            met_poses: MetPoses::default(),
            carry: ShapeKernel::new(context, &CARRY, Default::default(), Kernel::new),
        }
    }

    pub fn set_colliders(&mut self, context: &Context, colliders: &[Collider]) -> Result<()> {
        let remedy = "pass the nearest ones";
        check::at_most("colliders", colliders.len() as u64, MAX_COLLIDERS, remedy)?;
        let containers = colliders.iter().filter(|collider| collider.is_container);
        check::at_most("containers", containers.count() as u64, MAX_CONTAINERS, remedy)?;
        let own = Fields::of(context, "colliders", colliders.iter().map(|it| &it.obstacle.shape))?;
        if colliders != self.colliders.list {
            let fields = own.joined(&self.own_fields[1], context)?;
            self.pack(colliders.to_vec(), self.drain_list.clone(), fields)?;
            self.own_fields[0] = own;
        }
        Ok(())
    }

    pub fn set_drains(&mut self, context: &Context, drains: &[Shape]) -> Result<()> {
        let own = Fields::of(context, "drains", drains)?;
        if drains != self.drain_list {
            let fields = own.joined(&self.own_fields[0], context)?;
            self.pack(self.colliders.list.clone(), drains.to_vec(), fields)?;
            self.own_fields[1] = own;
        }
        Ok(())
    }

    /// Takes up the characters' latest poses, for a call that has substeps.
    pub fn sync(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        if self.met_poses.catch_up(&mut self.fields, true) {
            self.pack(self.colliders.list.clone(), self.drain_list.clone(), self.fields.clone())?;
        }
        self.atlas.sync(frame, &self.fields);
        Ok(())
    }

    /// Moves the liquid along with the colliders' leaps, in so many pieces.
    pub fn skip(&mut self, frame: &mut Frame<'_>, pool: &Pool, feel: &Feel, pieces: u32) {
        let ago = |piece: u32| piece as f32 / pieces as f32 / feel.units.time;
        let leaps = &mut self.colliders.leaps;
        for piece in (0..pieces).rev().filter(|_| pool.used() > 0) {
            let params = CarryParams {
                around: leaps.sync(frame),
                piece: [ago(piece + 1), ago(piece)],
                _pad: 0,
                slot_count: pool.used(),
            };
            let bindings = leaps.add_to(Bindings::new().with("slots", &pool.slots));
            self.carry.run(frame, &params, (&bindings, &self.atlas), item_groups(pool.used()));
        }
    }

    /// Both lists are packed whenever either changes, since that may move the other's fields.
    fn pack(&mut self, colliders: Vec<Collider>, drains: Vec<Shape>, fields: Fields) -> Result<()> {
        let bodies = Colliders::check(&colliders, &fields)?;
        self.drains.set(packed_shapes("drains", &drains, &fields, self.particle_size)?);
        self.colliders.set(colliders, bodies);
        (self.drain_list, self.fields) = (drains, fields);
        Ok(())
    }
}
