//! The host's list of obstacles, kept up with their poses.

use super::{Body, Fields, MetPoses, MovingSolids};
use crate::{Context, Obstacle, Result};

pub(crate) struct FollowedSolids {
    /// What errors call the list.
    name: &'static str,
    list: Vec<Obstacle>,
    pub fields: Fields,
    pub solids: MovingSolids,
    /// Set whenever the bodies are replaced. The owner clears it.
    pub is_changed: bool,
    met_poses: MetPoses,
}

impl FollowedSolids {
    pub fn new(name: &'static str) -> Self {
        let (list, fields, solids, met_poses) = Default::default();
        Self { name, list, fields, solids, is_changed: false, met_poses }
    }

    /// Replaces the list, unless that or the owner's own `check` refuses it.
    pub fn set(
        &mut self,
        context: &Context,
        list: &[Obstacle],
        check: impl FnOnce(&[Body]) -> Result<()>,
    ) -> Result<()> {
        let fields = Fields::of(context, self.name, list.iter().map(|it| &it.shape))?;
        self.replace(list, fields, check)
    }

    /// Replaces the list with one that has kept some of it, whose solids may since have been dropped.
    pub fn amend(&mut self, context: &Context, list: &[Obstacle]) -> Result<()> {
        let fields = self.fields.or_of(context, self.name, list.iter().map(|it| &it.shape))?;
        self.replace(list, fields, |_| Ok(()))
    }

    fn replace(
        &mut self,
        list: &[Obstacle],
        fields: Fields,
        check: impl FnOnce(&[Body]) -> Result<()>,
    ) -> Result<()> {
        if self.list != list {
            let bodies = self.bodies_of(list, &fields)?;
            check(&bodies)?;
            (self.list, self.fields) = (list.to_vec(), fields);
            (self.solids.bodies, self.is_changed) = (bodies, true);
        }
        Ok(())
    }

    /// Takes up the characters' latest poses, for a call that `takes_steps` or not.
    pub fn follow_poses(&mut self, takes_steps: bool) -> Result<()> {
        if self.met_poses.catch_up(&mut self.fields, takes_steps) {
            self.solids.bodies = self.bodies_of(&self.list, &self.fields)?;
            self.is_changed = true;
        }
        Ok(())
    }

    pub fn are_moving(&self) -> bool {
        self.solids.bodies.iter().any(Body::is_moving) || self.fields.are_behind()
    }

    fn bodies_of(&self, list: &[Obstacle], fields: &Fields) -> Result<Vec<Body>> {
        let body = |(index, it): (usize, &Obstacle)| it.checked(self.name, index, fields);
        list.iter().enumerate().map(body).collect()
    }
}
