//! The net that keeps details on their walls. Lengths are in the surface's units.
//!
//! A triangle stays flat between its corners, so in a curved field it parts from whatever lies on
//! it. The net gives each knot a correction `c` to the field's movement, such that this is least:
//!
//! ```text
//!   CONTACT * sum over contacts of  weight * |how far the two points slide or part|^2
//! + STIFFNESS * sum over edges of   |the difference in c along it|^2 / length
//! + sum over knots of               |c|^2
//! ```
//!
//! So details go to their wall, and the wall goes to the plane that best fits its details. Its
//! corners alone may be out of an emitter's reach, and it would then hold all of it still.
//!
//! That is a sparse linear system whose matrix does not depend on the edit. It is solved by a fixed
//! number of Chebyshev's steps, which need no sums over all knots, and are a smooth function of the
//! edit even where they have not converged. `shaders/effects/deform/skeleton` does the same on the
//! GPU.

use glam::{Mat3, Vec3, Vec3A, Vec4};

use super::contacts::{Contact, contacts};
use super::field::{Change, Sample, outer};
use super::rows::{Rows, Tie};
use super::surface::Surface;
use crate::shaders::effects::deform::skeleton::correct::LEAST_SPREAD;

/// Tuned on real buildings, as are the two below. Less lets details sink, and more adds nothing.
const CONTACT: f32 = 1000.0;
const STIFFNESS: f32 = 2.0;
/// An edge counts as this much longer, so that a very short one does not slow the solver.
const ADDED_LENGTH: f32 = 0.03;
/// It is even, so that the GPU ends in the buffer that it starts in.
const STEPS: u32 = 96;
/// The steps shrink every error but the very smoothest to about `2 * exp(-2 * DECAY)` of itself.
const DECAY: f32 = 3.0;

pub(super) struct Net {
    /// The matrix. Each row is divided by the sum of its entries' sizes, so that no eigenvalue is
    /// above 1. A pinned knot's is empty.
    pub matrix: Rows<Tie>,
    /// For each of its entries, what the right side takes from that knot's motion in the field: its
    /// gap's gradient times `xyz`, less its shift times `w`.
    pub levers: Vec<Vec4>,
    /// The knots at the other ends of each knot's edges, with those edges' stiffness.
    pub edges: Rows<Tie>,
}

impl Net {
    /// `None` if no parts touch.
    pub fn new(surface: &Surface, is_pinned: &[bool]) -> Option<Self> {
        let (count, edges) = (surface.places.len(), surface.edges());
        let contacts = contacts(surface, &edges);
        if contacts.is_empty() {
            return None;
        }
        let both_ways = edges.iter().flat_map(|edge| {
            let [from, to] = edge.ends;
            let share =
                STIFFNESS / (surface.place(from).distance(surface.place(to)) + ADDED_LENGTH);
            [(from, Tie { leader: to, share }), (to, Tie { leader: from, share })]
        });
        let edges = Rows::gathered(count, both_ways);
        let memberships = (0..).zip(&contacts).flat_map(|(leader, contact)| {
            let used = contact.shares.into_iter().filter(|&(_, share)| share != 0.0);
            used.map(move |(knot, share)| (knot, Tie { leader, share }))
        });
        let memberships = Rows::gathered(count, memberships);
        let (mut matrix, mut levers, mut row) = (Rows::new(), Vec::new(), Row::new(count));
        for (knot, is_pinned) in is_pinned.iter().enumerate() {
            if !is_pinned {
                row.entry(knot as u32).0 += 1.0;
                for edge in edges.row(knot) {
                    row.entry(knot as u32).0 += edge.share;
                    row.entry(edge.leader).0 -= edge.share;
                }
                for own in memberships.row(knot) {
                    row.add(&contacts[own.leader as usize], CONTACT * own.share);
                }
            }
            let scale = 1.0 / row.entries.iter().map(|(_, (value, _))| value.abs()).sum::<f32>();
            levers.extend(row.entries.iter().map(|(_, (_, lever))| scale * lever));
            matrix.push(
                row.entries
                    .drain(..)
                    .map(|(leader, (value, _))| Tie { leader, share: scale * value }),
            );
        }
        Some(Self { matrix, levers, edges })
    }

    /// Each knot's change, from what it would be without the net. Those that are held keep that.
    pub fn settled(
        &self,
        surface: &Surface,
        free: &[Sample],
        is_held: impl Fn(usize) -> bool,
    ) -> Vec<Change> {
        let corrections = self.solve(surface, free, &is_held);
        let corrected = |(knot, own): (usize, &Vec3A)| {
            // The gradient that best fits the knot's edges.
            let (mut spread, mut slopes) = (Mat3::IDENTITY * LEAST_SPREAD, Mat3::ZERO);
            for edge in self.edges.row(knot).iter().filter(|_| !is_held(knot)) {
                let along = surface.place(edge.leader) - surface.places[knot];
                spread += outer(along, edge.share * along);
                slopes +=
                    outer((corrections[edge.leader as usize] - own).into(), edge.share * along);
            }
            let shift = surface.unit * Vec3::from(*own);
            free[knot].change.plus(1.0, Change { shift, gradient: slopes * spread.inverse() })
        };
        corrections.iter().enumerate().map(corrected).collect()
    }

    fn solve(
        &self,
        surface: &Surface,
        free: &[Sample],
        is_held: impl Fn(usize) -> bool,
    ) -> Vec<Vec3A> {
        let right_side = |knot: usize| {
            let entries = self.matrix.row(knot).iter().zip(&self.levers[self.matrix.range(knot)]);
            let term = |(entry, lever): (&Tie, &Vec4)| {
                let other = &free[entry.leader as usize];
                let apart = (other.change.shift - free[knot].change.shift) / surface.unit;
                other.gap_gradient * lever.truncate() - lever.w * apart
            };
            Vec3A::from(entries.map(term).sum::<Vec3>())
        };
        let right_sides: Vec<Vec3A> = (0..free.len()).map(right_side).collect();
        let [mut last, mut earlier] = [(); 2].map(|()| vec![Vec3A::ZERO; free.len()]);
        if right_sides == last {
            return last;
        }
        for [stride, momentum] in chebyshev_steps() {
            for (knot, next) in earlier.iter_mut().enumerate().filter(|own| !is_held(own.0)) {
                let product = |entry: &Tie| entry.share * last[entry.leader as usize];
                let residual =
                    right_sides[knot] - self.matrix.row(knot).iter().map(product).sum::<Vec3A>();
                *next = last[knot] + stride * residual + momentum * (last[knot] - *next);
            }
            std::mem::swap(&mut last, &mut earlier);
        }
        last
    }
}

/// For each step: how far it goes along the residual, and how much of the last step it repeats.
pub(super) fn chebyshev_steps() -> impl Iterator<Item = [f32; 2]> {
    let lowest = (DECAY / STEPS as f32).powi(2);
    let (middle, half_width) = (0.5 * (1.0 + lowest), 0.5 * (1.0 - lowest));
    let later = (1..STEPS).scan(half_width / middle, move |last, _| {
        let next = 1.0 / (2.0 * middle / half_width - *last);
        Some([2.0 * next / half_width, next * std::mem::replace(last, next)])
    });
    std::iter::once([1.0 / middle, 0.0]).chain(later)
}

/// One row of the matrix, as it is summed up.
struct Row {
    /// Each knot with its value and its lever.
    entries: Vec<(u32, (f32, Vec4))>,
    /// For each knot, where it is among the entries, if it is there.
    slots: Vec<usize>,
}

impl Row {
    fn new(knot_count: usize) -> Self {
        Self { entries: Vec::new(), slots: vec![0; knot_count] }
    }

    fn entry(&mut self, knot: u32) -> &mut (f32, Vec4) {
        let slot = &mut self.slots[knot as usize];
        if self.entries.get(*slot).is_none_or(|entry| entry.0 != knot) {
            *slot = self.entries.len();
            self.entries.push((knot, Default::default()));
        }
        &mut self.entries[*slot].1
    }

    fn add(&mut self, contact: &Contact, scale: f32) {
        for (index, (knot, share)) in
            contact.shares.into_iter().enumerate().filter(|own| own.1.1 != 0.0)
        {
            let (value, entry) = (scale * contact.weight * share, self.entry(knot));
            // The gap between the two points turns as the face's corners do.
            let gap = if index < 2 { Vec3::ZERO } else { -value * contact.offset };
            *entry = (entry.0 + value, entry.1 + gap.extend(value));
        }
    }
}
