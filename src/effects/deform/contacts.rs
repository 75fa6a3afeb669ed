//! Where the outline of one part lies on, or just off, a face of another. Lengths are in the
//! surface's units.

use glam::Vec3;

use super::surface::{Edge, Foot, Surface};

/// How far off a face an outline may be. Tuned on real buildings, as are the three below.
const REACH: f32 = 0.25;
/// How far beside it.
const MARGIN: f32 = 0.02;
/// Along an outline.
const SPACING: f32 = 0.5;
/// Under one point.
const MAX_FACES: usize = 4;
/// The spacing widens where a mesh is all long slivers, to bound the work.
const MAX_PROBES_PER_EDGE: usize = 2;
const MIN_PROBE_ALLOWANCE: usize = 20_000;

/// A point of an edge that should keep its place over a point of a face.
pub(super) struct Contact {
    /// The edge's ends, and then the face's corners. The ends' shares add up to 1, and the corners'
    /// to -1.
    pub shares: [(u32, f32); 5],
    /// From the face's point to the edge's.
    pub offset: Vec3,
    /// The length of outline that it stands for, less the further off the face it is.
    pub weight: f32,
}

/// A point of an outline.
struct Probe {
    ends: [u32; 2],
    /// Its share of the way between them.
    along: f32,
    /// Of the outline that it stands for.
    length: f32,
}

pub(super) fn contacts(surface: &Surface, edges: &[Edge]) -> Vec<Contact> {
    let probes = probes(surface, edges);
    let place = |probe: &Probe| {
        surface.place(probe.ends[0]).lerp(surface.place(probe.ends[1]), probe.along)
    };
    let places: Vec<Vec3> = probes.iter().map(place).collect();
    let (mut contacts, mut under) = (Vec::new(), Vec::new());
    surface.faces_near(&places, REACH, |probe, place, faces| {
        let Probe { ends, along, length } = probes[probe as usize];
        for face in faces {
            if let Some(height) = face.height_over(place, REACH, MARGIN)
                && !ends.iter().any(|end| face.corners.contains(end))
            {
                under.push((height, face.corners));
            }
        }
        under.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (_, corners @ [a, b, c]) in under.drain(..).take(MAX_FACES) {
            let Foot { shares, offset, .. } = surface.foot(corners, place);
            let shares = [
                (ends[0], 1.0 - along),
                (ends[1], along),
                (a, -shares.x),
                (b, -shares.y),
                (c, -shares.z),
            ];
            let weight = length * (1.0 - offset.length() / REACH);
            contacts.extend((weight > 0.0).then_some(Contact { shares, offset, weight }));
        }
    });
    contacts
}

fn probes(surface: &Surface, edges: &[Edge]) -> Vec<Probe> {
    let length_of = |edge: &Edge| surface.place(edge.ends[0]).distance(surface.place(edge.ends[1]));
    let outlines = || edges.iter().filter(|edge| edge.is_outline);
    let most = (MAX_PROBES_PER_EDGE * edges.len()).max(MIN_PROBE_ALLOWANCE);
    let spacing = SPACING.max(outlines().map(length_of).sum::<f32>() / most as f32);
    // Each knot stands for a part of every edge that ends at it.
    let (mut probes, mut lengths) = (Vec::new(), vec![0.0; surface.places.len()]);
    for edge in outlines() {
        let pieces = (length_of(edge) / spacing).ceil().max(1.0);
        let (ends, length) = (edge.ends, length_of(edge) / pieces);
        probes.extend((1..pieces as u32).map(|at| Probe {
            ends,
            along: at as f32 / pieces,
            length,
        }));
        ends.into_iter().for_each(|end| lengths[end as usize] += 0.5 * length);
    }
    let knots = (0..).zip(lengths).filter(|&(_, length)| length > 0.0);
    probes.extend(knots.map(|(knot, length)| Probe { ends: [knot; 2], along: 0.0, length }));
    probes
}
