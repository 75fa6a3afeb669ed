//! T-junctions: knots that lie on another triangle's edge, and would come off it in a bend.
//!
//! Such a knot is put back between that edge's ends. Where edges overlap in a line, as in a course
//! of bricks, each would follow the next, so all follow the ends of the whole line.

use std::collections::{BTreeMap, HashMap};

use super::rows::Tie;
use super::surface::{Face, Surface};
use crate::mesh::{Groups, Junction};

/// How near counts as on an edge, as a share of the coordinates: a few dozen steps of an f32.
const TOLERANCE: f32 = 4e-6;
/// The sine of the angle up to which two edges are in one line.
const MAX_KINK: f32 = 1e-3;
/// The end of a line may lie on another line, and so on. That is followed this many times.
const MAX_DEPTH: usize = 32;

/// By their knots, in order.
pub(super) fn junctions(surface: &Surface) -> Vec<Junction> {
    let (tolerance, mut junctions) = (TOLERANCE * surface.magnitude(), Vec::new());
    surface.faces_near(&surface.places, tolerance, |knot, place, faces| {
        let start = junctions.len();
        let touched =
            faces.iter().filter(|face| face.height_over(place, tolerance, tolerance).is_some());
        for &Face { corners: [a, b, c], .. } in touched {
            for edge in [[a, b], [b, c], [c, a]].map(|[a, b]| [a.min(b), a.max(b)]) {
                let [from, to] = edge.map(|end| surface.place(end) - place);
                let is_between =
                    from.dot(to) < 0.0 && from.length().min(to.length()) > 4.0 * tolerance;
                let is_on = is_between && from.cross(to).length() < tolerance * from.distance(to);
                if is_on && junctions[start..].iter().all(|known: &Junction| known.edge != edge) {
                    junctions.push(Junction { vertex: knot, edge });
                }
            }
        }
    });
    junctions.sort_by_key(|junction| junction.vertex);
    junctions
}

/// For each junction's knot, the knots that it is a mean of.
pub(super) fn leaders(surface: &Surface, junctions: &[Junction]) -> HashMap<u32, Vec<Tie>> {
    let lines = lines(surface, junctions);
    let resolved = |&knot: &u32| {
        let mut shares = BTreeMap::from([(knot, 1.0_f32)]);
        for _ in 0..MAX_DEPTH {
            let on_lines = shares.iter().filter(|(knot, _)| lines.contains_key(knot));
            let Some((&next, &share)) = on_lines.max_by(|a, b| a.1.total_cmp(b.1)) else { break };
            shares.remove(&next);
            for end in lines[&next] {
                *shares.entry(end.leader).or_default() += share * end.share;
            }
        }
        (knot, shares.into_iter().map(|(leader, share)| Tie { leader, share }).collect())
    };
    lines.keys().map(resolved).collect()
}

/// For each junction's knot, the two ends of its line.
fn lines(surface: &Surface, junctions: &[Junction]) -> HashMap<u32, [Tie; 2]> {
    let span = |[from, to]: [u32; 2]| surface.place(to) - surface.place(from);
    // A knot may lie on several edges, of which it follows the longest.
    let longest = |own: &[Junction]| {
        own.iter().copied().max_by(|a, b| span(a.edge).length().total_cmp(&span(b.edge).length()))
    };
    let chosen: Vec<Junction> =
        junctions.chunk_by(|a, b| a.vertex == b.vertex).filter_map(longest).collect();
    let mut groups = Groups::new(chosen.len());
    for (index, junction) in chosen.iter().enumerate() {
        let along = span(junction.edge).normalize();
        for end in junction.edge {
            if let Ok(next) = chosen.binary_search_by_key(&end, |other| other.vertex)
                && along.cross(span(chosen[next].edge).normalize()).length() < MAX_KINK
            {
                groups.join(index, next);
            }
        }
    }
    let mut lines = HashMap::new();
    for members in groups.sets() {
        let members = || members.iter().map(|&index| chosen[index as usize]);
        let mut ends: Vec<u32> = members().flat_map(|junction| junction.edge).collect();
        let (start, along) = (ends[0], span([ends[0], ends[1]]));
        let distance = |knot: u32| span([start, knot]).dot(along);
        ends.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let (from, to) = (ends[0], ends[ends.len() - 1]);
        for Junction { vertex, .. } in members() {
            let share = (distance(vertex) - distance(from)) / (distance(to) - distance(from));
            lines.insert(
                vertex,
                [Tie { leader: from, share: 1.0 - share }, Tie { leader: to, share }],
            );
        }
    }
    lines
}
