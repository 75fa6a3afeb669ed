//! The nearest point on many triangles, through a tree of boxes.

use glam::Vec3;

const LEAF: usize = 4;

/// The triangles are ordered so that each box's two halves lie one after the other.
pub(super) struct TriangleTree {
    triangles: Vec<[Vec3; 3]>,
    /// Box `n` has the halves `2n` and `2n + 1`.
    boxes: Vec<[Vec3; 2]>,
    /// The next point is probably near the last one's triangle.
    hint: usize,
}

impl TriangleTree {
    /// There is at least one.
    pub fn new(mut triangles: Vec<[Vec3; 3]>) -> Self {
        let mut boxes =
            vec![[Vec3::ZERO; 2]; 2 * triangles.len().div_ceil(LEAF).next_power_of_two()];
        build(&mut triangles, &mut boxes, 1);
        Self { triangles, boxes, hint: 0 }
    }

    /// From the nearest point to `point`.
    pub fn offset_to(&mut self, point: Vec3) -> Vec3 {
        let mut best = (offset_from(self.triangles[self.hint], point), self.hint);
        self.search(point, 1, 0..self.triangles.len(), &mut best);
        self.hint = best.1;
        best.0
    }

    fn search(
        &self,
        point: Vec3,
        node: usize,
        range: std::ops::Range<usize>,
        best: &mut (Vec3, usize),
    ) {
        if range.len() <= LEAF {
            for index in range {
                let offset = offset_from(self.triangles[index], point);
                if offset.length_squared() < best.0.length_squared() {
                    *best = (offset, index);
                }
            }
            return;
        }
        let gap = |node: usize| {
            point.distance_squared(point.max(self.boxes[node][0]).min(self.boxes[node][1]))
        };
        let middle = range.start + range.len() / 2;
        let mut halves = [(2 * node, range.start..middle), (2 * node + 1, middle..range.end)]
            .map(|(half, range)| (gap(half), half, range));
        if halves[1].0 < halves[0].0 {
            halves.reverse();
        }
        for (gap, half, range) in halves {
            if gap < best.0.length_squared() {
                self.search(point, half, range, best);
            }
        }
    }
}

fn build(triangles: &mut [[Vec3; 3]], boxes: &mut [[Vec3; 2]], node: usize) {
    let corners = triangles.as_flattened().iter();
    let [low, high] = corners
        .fold([Vec3::MAX, Vec3::MIN], |[low, high], &corner| [low.min(corner), high.max(corner)]);
    boxes[node] = [low, high];
    if triangles.len() > LEAF {
        let (axis, middle) = ((high - low).max_position(), triangles.len() / 2);
        let place = |[a, b, c]: &[Vec3; 3]| a[axis] + b[axis] + c[axis];
        triangles.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        let (lower, upper) = triangles.split_at_mut(middle);
        build(lower, boxes, 2 * node);
        build(upper, boxes, 2 * node + 1);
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
