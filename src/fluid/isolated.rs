//! The sweeps without the rest of the fluid, for their tests and their benchmark.

use super::domain::Domain;
use super::sweeps::Sweeps;
use crate::{Context, Frame, Readback, Result, wgpu};

/// A pressure problem on fields whose rows and columns are padded as [`Self::padded`] says.
pub struct IsolatedSweeps {
    domain: Domain,
    links: wgpu::Buffer,
    sweeps: Sweeps,
}

impl IsolatedSweeps {
    /// The size of the fields of a grid.
    pub fn padded(size: [u32; 2]) -> [u32; 2] {
        Domain { size }.padded()
    }

    /// `links` has the open faces of each cell: 1 west, 2 east, 4 south, 8 north.
    pub fn new(context: &Context, size: [u32; 2], links: &[u8], inflow: &[f32]) -> Result<Self> {
        let domain = Domain { size }.require_room::<f32>(context)?;
        let mut sweeps = Sweeps::new(context, domain);
        sweeps.inflow = context.storage_with("inflow", inflow);
        Ok(Self { domain, links: context.storage_with("links", links), sweeps })
    }

    /// Goes on from the pressure so far, which starts at zero.
    pub fn sweep(&mut self, frame: &mut Frame<'_>, sweeps: u32) {
        self.sweeps.run(frame, &self.links, sweeps);
    }

    /// The pressure so far.
    pub fn read_pressure(&self, frame: &mut Frame<'_>) -> Result<Readback<Vec<f32>>> {
        frame.read_items(&self.sweeps.pressure, self.domain.len())
    }
}

opaque_debug!(IsolatedSweeps);
