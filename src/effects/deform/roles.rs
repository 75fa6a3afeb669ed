//! What the settings make of each triangle.

use super::DeformSettings;
use crate::mesh::Selector;
use crate::support::check;
use crate::{Error, Mesh, Result, Selection};

#[derive(Clone, Copy)]
pub(super) struct Role {
    /// How much of the motion it takes.
    pub weight: f32,
    pub is_rigid: bool,
    pub is_follower: bool,
}

impl Role {
    pub const PLAIN: Self = Self { weight: 1.0, is_rigid: false, is_follower: false };
}

/// Each triangle's role, and the selections that were allowed to match nothing and did.
pub(super) fn roles(mesh: &Mesh, settings: &DeformSettings) -> Result<(Vec<Role>, Vec<Selection>)> {
    let selector = Selector::new(mesh);
    let (mut roles, mut unmatched) = (vec![Role::PLAIN; mesh.triangles().len()], Vec::new());
    let mut assign = |parts: &Selection, change: &dyn Fn(&mut Role)| {
        match selector.select(parts) {
            Ok(triangles) => triangles.into_iter().for_each(|at| change(&mut roles[at as usize])),
            Err(Error::NotInModel { .. }) if settings.allow_unmatched => {
                unmatched.push(parts.clone())
            }
            Err(error) => return Err(error),
        }
        Ok(())
    };
    if settings.masked {
        // Backward, so that the first match is the one that stays.
        for (pattern, weight) in settings.weights.iter().rev() {
            assign(&Selection::Material(pattern.clone()), &|role| role.weight = *weight)?;
        }
        for (parts, weight) in settings.part_weights.iter().rev() {
            assign(parts, &|role| role.weight = *weight)?;
        }
    }
    for parts in &settings.rigid {
        assign(parts, &|role| role.is_rigid = true)?;
    }
    for parts in &settings.followers {
        assign(parts, &|role| role.is_follower = true)?;
    }
    if !roles.is_empty() && roles.iter().all(|role| role.is_follower) {
        return Err(check::invalid("followers", &settings.followers, "less than the whole mesh"));
    }
    Ok((roles, unmatched))
}
