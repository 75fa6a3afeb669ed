//! What a simulation gives back to the solids in it.

use glam::DVec3;

use crate::shaders::solids::ledger::{ACCOUNT_SUMS, LEDGER_ONE};
use crate::{Context, Frame, Readback, Result, wgpu};

/// The momentum that something has been given over some time, in model space. Divided by that time
/// it is a mean force and torque.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Impulse {
    /// Mass times velocity.
    pub linear: [f32; 3],
    /// The torque's impulse, about an obstacle's pivot or a magnet's position.
    pub angular: [f32; 3],
}

type Account = [i64; ACCOUNT_SUMS as usize];

/// The sums that `shaders/solids/ledger.wesl` adds to.
pub(crate) struct Ledger {
    pub accounts: wgpu::Buffer,
}

footprint!(Ledger: accounts);

impl Ledger {
    pub fn new(context: &Context) -> Self {
        Self { accounts: context.storage::<Account>("impulses", 1) }
    }

    /// Makes room for so many accounts, and keeps the sums so far.
    pub fn reserve(&mut self, frame: &mut Frame<'_>, count: usize) {
        let old = self.accounts.clone();
        frame.context().grow_ahead::<Account>(&mut self.accounts, "impulses", count);
        if old != self.accounts {
            frame.commands().copy_buffer_to_buffer(&old, 0, &self.accounts, 0, old.size());
        }
    }

    /// Reads the first `count` accounts, and empties all. The kernels' units of `momentum` and
    /// `length` are given in the host's.
    pub fn collect(
        &mut self,
        frame: &mut Frame<'_>,
        count: usize,
        [momentum, length]: [f64; 2],
    ) -> Result<Readback<Vec<Impulse>>> {
        self.reserve(frame, count);
        let accounts = frame.read_items::<Account>(&self.accounts, count)?;
        frame.clear(&self.accounts);
        let impulse = move |account: Account| {
            let sums = account.map(|sum| sum as f64 * momentum / f64::from(LEDGER_ONE));
            Impulse {
                linear: DVec3::from_slice(&sums).as_vec3().into(),
                angular: (length * DVec3::from_slice(&sums[3..])).as_vec3().into(),
            }
        };
        Ok(accounts.map(move |accounts| accounts.into_iter().map(impulse).collect()))
    }
}
