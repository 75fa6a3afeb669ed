//! The main mesh of an asset, as all that is bent with it sees it.
//!
//! Everything here is asked by position alone. Two points in one place therefore move alike,
//! whichever mesh they are of.

use std::sync::{Arc, OnceLock};

use super::DeformSettings;
use super::bodies::Bodies;
use super::grid::NodeGrid;
use super::mask::{Holds, Masks};
use super::roles::Role;
use super::skeleton::{Skeleton, suits_attaching};
use crate::{Mesh, Result, Selection};

pub(super) struct Guide {
    pub settings: DeformSettings,
    pub unmatched: Vec<Selection>,
    pub mesh: Arc<Mesh>,
    pub roles: Vec<Role>,
    pub grid: NodeGrid,
    pub holds: Holds,
    /// Of its own vertices.
    pub masks: Masks,
    pub bodies: Bodies,
    /// `None` if every point follows the field alone.
    pub skeleton: Option<Skeleton>,
    filled_grid: OnceLock<NodeGrid>,
}

impl Guide {
    pub fn new(
        mesh: Mesh,
        roles: Vec<Role>,
        grid: NodeGrid,
        settings: DeformSettings,
        unmatched: Vec<Selection>,
    ) -> Result<Self> {
        let attaches = settings.attach && suits_attaching(&mesh, &grid);
        let holds = Holds::new(&mesh, &grid, &settings, &roles)?;
        let (masks, bodies) =
            (holds.masks(&grid, mesh.positions()), Bodies::new(&mesh, &grid, &roles, attaches));
        Ok(Self {
            skeleton: Skeleton::new(&mesh, &roles, &grid, &masks, &bodies, attaches),
            filled_grid: OnceLock::new(),
            mesh: Arc::new(mesh),
            holds,
            masks,
            bodies,
            settings,
            unmatched,
            roles,
            grid,
        })
    }

    /// The lattice for points that need not be near the main mesh.
    pub fn filled_grid(&self) -> &NodeGrid {
        self.filled_grid.get_or_init(|| self.grid.wholly_filled())
    }
}
