//! Finding the triangles that are near a point or a ray, through a tree of bounds.

use std::ops::Range;

use glam::Vec3;

const LEAF: usize = 4;
/// A search is exact for this many bounds. It only takes more where a great many triangles are
/// about as near, as from the middle of a dome, and each one then forgives a little more.
const EXACT_VISITS: u32 = 256;
const SLACK_PER_VISIT: f32 = 2e-4;
/// A ray past a character takes a few dozen.
const MAX_RAY_VISITS: u32 = 1024;

/// A triangle's corners, with the number that the caller knows it by.
type Numbered = (u32, [Vec3; 3]);

/// Some triangles lie within both a box and a coin. The box is tight around flat walls. The coin
/// lies along a curved shell, where a box would stick out by as much as it is wide.
#[derive(Clone, Copy, Default)]
struct Bounds {
    low: Vec3,
    high: Vec3,
    /// The coin's, through the middle of the box; zero makes it a ball.
    axis: Vec3,
    heights: [f32; 2],
    radius: f32,
}

impl Bounds {
    fn of(triangles: &[Numbered]) -> Self {
        let corners = || triangles.iter().flat_map(|&(_, corners)| corners);
        let (low, high) =
            (corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max));
        // Faces may be wound either way.
        let add_face = |sum: Vec3, (_, [a, b, c]): &Numbered| {
            let face = (b - a).cross(c - a);
            sum + face * face.dot(sum).signum()
        };
        let axis = triangles.iter().fold(Vec3::ZERO, add_face).normalize_or_zero();
        let mut bounds = Self { low, high, axis, heights: [f32::MAX, f32::MIN], radius: 0.0 };
        for corner in corners() {
            let (height, radius) = bounds.in_coin(corner);
            bounds.heights = [bounds.heights[0].min(height), bounds.heights[1].max(height)];
            bounds.radius = bounds.radius.max(radius);
        }
        bounds
    }

    /// How far a point is along the coin's axis, and how far from it.
    fn in_coin(&self, point: Vec3) -> (f32, f32) {
        let offset = point - self.low.midpoint(self.high);
        let height = offset.dot(self.axis);
        (height, (offset - height * self.axis).length())
    }

    /// No triangle within is nearer.
    fn distance_squared(&self, point: Vec3) -> f32 {
        let (height, radius) = self.in_coin(point);
        let above = (self.heights[0] - height).max(height - self.heights[1]).max(0.0);
        let beside = (radius - self.radius).max(0.0);
        // The factor allows for the rounding in turning a point into the coin's axes.
        let from_coin = 0.999_99 * (above * above + beside * beside);
        point.distance_squared(point.max(self.low).min(self.high)).max(from_coin)
    }
}

/// The triangles are ordered so that each node's two halves lie one after the other.
pub(crate) struct TriangleTree {
    triangles: Vec<Numbered>,
    /// Node `n` has the halves `2n` and `2n + 1`.
    bounds: Vec<Bounds>,
}

struct Search {
    point: Vec3,
    offset: Vec3,
    triangle: usize,
    visits: u32,
}

impl TriangleTree {
    /// There is at least one.
    pub fn new(mut triangles: Vec<Numbered>) -> Self {
        let mut bounds =
            vec![Bounds::default(); 2 * triangles.len().div_ceil(LEAF).next_power_of_two()];
        build(&mut triangles, &mut bounds, 1);
        Self { triangles, bounds }
    }

    /// The nearest triangle's number, and the vector from its nearest point to `point`. `hint`
    /// starts at 0, and speeds up a search that is near the last one.
    pub fn nearest(&self, point: Vec3, hint: &mut usize) -> (u32, Vec3) {
        let offset = offset_from(self.triangles[*hint].1, point);
        let mut search = Search { point, offset, triangle: *hint, visits: 0 };
        self.visit(1, 0..self.triangles.len(), &mut search);
        *hint = search.triangle;
        (self.triangles[*hint].0, search.offset)
    }

    fn visit(&self, node: usize, range: Range<usize>, search: &mut Search) {
        search.visits += 1;
        if range.len() <= LEAF {
            for index in range {
                let offset = offset_from(self.triangles[index].1, search.point);
                if offset.length_squared() < search.offset.length_squared() {
                    (search.offset, search.triangle) = (offset, index);
                }
            }
            return;
        }
        let point = search.point;
        for (gap, half, range) in
            halves(node, range, |half| self.bounds[half].distance_squared(point))
        {
            let slack = SLACK_PER_VISIT * search.visits.saturating_sub(EXACT_VISITS) as f32;
            if gap * (1.0 + slack) < search.offset.length_squared() {
                self.visit(half, range, search);
            }
        }
    }

    /// Shows `meet` the numbers of the triangles that may be within a distance of a box, roughly
    /// from near to far, and about `most` of them at most. Returns whether that was all.
    pub fn near(
        &self,
        [low, high]: [Vec3; 2],
        distance: f32,
        mut most: usize,
        mut meet: impl FnMut(u32),
    ) -> bool {
        let gap_squared = |node: usize| {
            let bounds = &self.bounds[node];
            (bounds.low - high).max(low - bounds.high).max(Vec3::ZERO).length_squared()
        };
        let mut pending = Vec::with_capacity(usize::BITS as usize);
        pending.push((1, 0..self.triangles.len()));
        while let Some((node, range)) = pending.pop().filter(|_| most > 0) {
            if range.len() <= LEAF {
                most = most.saturating_sub(range.len());
                self.triangles[range].iter().for_each(|&(number, _)| meet(number));
                continue;
            }
            for (gap, half, range) in halves(node, range, gap_squared).into_iter().rev() {
                if gap <= distance * distance {
                    pending.push((half, range));
                }
            }
        }
        most > 0
    }

    /// Whether `is_met` holds for any triangle that may lie on a ray. It gives up on a ray that
    /// passes through very many bounds, so that no mesh makes it slow.
    pub fn any_along(
        &self,
        origin: Vec3,
        direction: Vec3,
        is_met: impl Fn([Vec3; 3]) -> bool,
    ) -> bool {
        let per_unit = direction.map(|part| if part == 0.0 { f32::MAX } else { part.recip() });
        let entry = |node: usize| {
            let Bounds { low, high, .. } = self.bounds[node];
            let (first, second) = ((low - origin) * per_unit, (high - origin) * per_unit);
            let enters = first.min(second).max_element().max(0.0);
            // The factor allows for rounding, where a box is flat.
            if enters <= 1.000_01 * first.max(second).min_element() {
                enters
            } else {
                f32::INFINITY
            }
        };
        let mut visits_left = MAX_RAY_VISITS;
        entry(1).is_finite()
            && self.any_within((1, 0..self.triangles.len()), &entry, &is_met, &mut visits_left)
    }

    fn any_within(
        &self,
        (node, range): (usize, Range<usize>),
        entry: &impl Fn(usize) -> f32,
        is_met: &impl Fn([Vec3; 3]) -> bool,
        visits_left: &mut u32,
    ) -> bool {
        *visits_left -= 1;
        if range.len() <= LEAF {
            return self.triangles[range].iter().any(|&(_, corners)| is_met(corners));
        }
        halves(node, range, entry).into_iter().any(|(enters, half, range)| {
            enters.is_finite()
                && *visits_left > 0
                && self.any_within((half, range), entry, is_met, visits_left)
        })
    }
}

/// A node's two halves, the nearer first, each after its gap.
fn halves(
    node: usize,
    range: Range<usize>,
    gap: impl Fn(usize) -> f32,
) -> [(f32, usize, Range<usize>); 2] {
    let middle = range.start + range.len() / 2;
    let lower = (gap(2 * node), 2 * node, range.start..middle);
    let upper = (gap(2 * node + 1), 2 * node + 1, middle..range.end);
    if upper.0 < lower.0 { [upper, lower] } else { [lower, upper] }
}

fn build(triangles: &mut [Numbered], bounds: &mut [Bounds], node: usize) {
    bounds[node] = Bounds::of(triangles);
    if triangles.len() > LEAF {
        let (axis, middle) =
            ((bounds[node].high - bounds[node].low).max_position(), triangles.len() / 2);
        let place = |(_, [a, b, c]): &Numbered| a[axis] + b[axis] + c[axis];
        triangles.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        let (lower, upper) = triangles.split_at_mut(middle);
        build(lower, bounds, 2 * node);
        build(upper, bounds, 2 * node + 1);
    }
}

fn offset_from([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let (edges, normal) =
        ([(a, b - a), (b, c - b), (c, a - c)], (b - a).cross(c - a).normalize_or_zero());
    if edges.iter().all(|&(start, edge)| edge.cross(point - start).dot(normal) > 0.0) {
        return (point - a).dot(normal) * normal;
    }
    let from_edge = |(start, edge): (Vec3, Vec3)| {
        point
            - start
            - ((point - start).dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0) * edge
    };
    edges
        .map(from_edge)
        .into_iter()
        .reduce(|a, b| if b.length_squared() < a.length_squared() { b } else { a })
        .unwrap_or_default()
}

/// The shares of a triangle's corners in its nearest point to `point`.
pub(crate) fn nearest_shares(&[a, b, c]: &[Vec3; 3], point: Vec3) -> Vec3 {
    let normal = (b - a).cross(c - a);
    let areas = Vec3::from(
        [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(point - from).dot(normal)),
    );
    // The areas of a triangle that is almost a line are mostly rounding.
    let is_sliver =
        normal.length_squared() < 1e-9 * (b - a).length_squared() * (c - a).length_squared();
    if areas.min_element() > 0.0 && !is_sliver {
        return areas / areas.element_sum();
    }
    let on_edge = |start: Vec3, end: Vec3| {
        let edge = end - start;
        let share = ((point - start).dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0);
        (point.distance_squared(start + share * edge), share)
    };
    match [on_edge(a, b), on_edge(b, c), on_edge(c, a)] {
        [(ab, t), (bc, _), (ca, _)] if ab <= bc.min(ca) => Vec3::new(1.0 - t, t, 0.0),
        [_, (bc, t), (ca, _)] if bc <= ca => Vec3::new(0.0, 1.0 - t, t),
        [.., (_, t)] => Vec3::new(t, 0.0, 1.0 - t),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_finds_what_trying_every_triangle_of_a_dome_does() {
        let on_dome = |x: u32, y: u32| {
            let (around, down) = (x as f32 * std::f32::consts::TAU / 64.0, y as f32 * 0.04);
            20.0 + 10.0
                * Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin())
        };
        let quad =
            |(x, y)| [[(x, y), (x + 1, y), (x, y + 1)], [(x + 1, y), (x, y + 1), (x + 1, y + 1)]];
        let triangles: Vec<[Vec3; 3]> = (0..64 * 64)
            .flat_map(|at| quad((at % 64, at / 64)))
            .map(|corners| corners.map(|(x, y)| on_dome(x, y)))
            .collect();
        let tree = TriangleTree::new((0..).zip(triangles.iter().copied()).collect());
        let (mut random, mut hint) = (crate::support::random::Random::new(1), 0);
        // From its very middle, all are about as near.
        for (spread, tolerance) in [(30.0, 1e-6), (4.0, 1e-6), (0.01, 2e-3)] {
            for _ in 0..50 {
                let point =
                    20.0 + spread * Vec3::from([(); 3].map(|()| random.unit() as f32 - 0.5));
                let distances =
                    triangles.iter().map(|&triangle| offset_from(triangle, point).length());
                let exact = distances.fold(f32::MAX, f32::min);
                assert!(
                    (tree.nearest(point, &mut hint).1.length() - exact).abs() <= tolerance * exact,
                    "{point}"
                );
            }
        }
    }
}
