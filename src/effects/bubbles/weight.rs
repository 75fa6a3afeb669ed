//! A region's weight at each point of one mesh.

use glam::{DVec2, DVec3, Vec2, Vec3};

use super::skin::corner_places;
use super::{PaintChannel, Region};
use crate::mesh::{Paint, TriangleTree};
use crate::support::check;
use crate::support::pattern;
use crate::{Error, Mesh, PosedVertex, Result};

/// Beyond its distance, a margin fades over this share of that.
const MARGIN_FADE: f32 = 0.25;
/// A triangle that a margin's edge crosses is cut into at most so many pieces each way.
const MAX_MARGIN_CUTS: f32 = 24.0;

/// A region on one mesh, as factors.
pub(super) struct Weight<'a> {
    mesh: &'a Mesh,
    vertices: Vec<f64>,
    materials: Vec<bool>,
    textures: Vec<Texture<'a>>,
    combined: Vec<Combined<'a>>,
}

/// A factor that is made of other regions.
enum Combined<'a> {
    Union(Vec<Weight<'a>>),
    Outside(Weight<'a>),
    Around(Margin),
}

/// All within a distance of some triangles.
struct Margin {
    /// `None` if there are none.
    tree: Option<TriangleTree>,
    distance: f32,
    /// Those of every triangle of the mesh.
    corners: Vec<[Vec3; 3]>,
}

struct Texture<'a> {
    size: [u32; 2],
    texels: &'a [u8],
    uvs: &'a [[f32; 2]],
}

impl<'a> Weight<'a> {
    /// `rest` are the mesh's vertices in its rest pose.
    pub fn new(mesh: &'a Mesh, rest: &[PosedVertex], region: &'a Region) -> Result<Self> {
        let mut weight = Self {
            mesh,
            vertices: vec![1.0; mesh.positions().len()],
            materials: vec![true; mesh.material_names().len()],
            textures: Vec::new(),
            combined: Vec::new(),
        };
        weight.multiply(rest, region).map(|()| weight)
    }

    fn multiply(&mut self, rest: &[PosedVertex], region: &'a Region) -> Result<()> {
        let mesh = self.mesh;
        match region {
            Region::All => {}
            Region::Auto => {
                // Exporters fill a layer that nobody painted with white.
                const WHITE: f32 = 0.999;
                let is_filler = |paint: &Paint| {
                    paint.colors.iter().all(|&color| PaintChannel::Brightness.of(color) > WHITE)
                };
                if let Some(paint) = mesh.paint.iter().find(|paint| !is_filler(paint)) {
                    self.multiply_paint(paint, PaintChannel::Brightness);
                }
            }
            Region::Paint(set, channel) => {
                let missing = || Error::NotInModel {
                    kind: "set of vertex colours",
                    name: set.to_string(),
                    available: (0..mesh.paint.len()).map(|set| set.to_string()).collect(),
                };
                self.multiply_paint(mesh.paint.get(*set).ok_or_else(missing)?, *channel);
            }
            Region::Bones(pattern) => {
                let bones = pattern::select("bone", pattern, mesh.joint_names())?;
                self.multiply_vertices(mesh.skin.influences.chunks(mesh.skin.per_vertex).map(
                    |influences| {
                        influences
                            .iter()
                            .filter(|one| bones[one.joint as usize])
                            .map(|one| one.weight)
                            .sum()
                    },
                ));
            }
            Region::Materials(pattern) => {
                let selected = pattern::select("material", pattern, mesh.material_names())?;
                self.materials
                    .iter_mut()
                    .zip(selected)
                    .for_each(|(kept, selected)| *kept &= selected);
            }
            Region::Texture(size, texels) => {
                size.iter().try_for_each(|&side| {
                    check::number("a side of the region's texture", side, 1..=32_768)
                })?;
                check::length("the region's texels", texels.len(), (size[0] * size[1]) as usize)?;
                let uvs = mesh.uvs().ok_or_else(|| {
                    Error::EmptyRegion("the mesh has no texture coordinates".into())
                })?;
                self.textures.push(Texture { size: *size, texels, uvs });
            }
            Region::Weights(weights) => {
                check::length("the region's weights", weights.len(), self.vertices.len())?;
                check::each("weights", weights.as_chunks::<1>().0, check::NOT_NEGATIVE)?;
                self.multiply_vertices(weights.iter().copied());
            }
            Region::Product(regions) => {
                return regions.iter().try_for_each(|region| self.multiply(rest, region));
            }
            Region::Union(regions) => {
                let parts = regions.iter().map(|region| Self::new(mesh, rest, region));
                self.combined.push(Combined::Union(parts.collect::<Result<_>>()?));
            }
            Region::Outside(region) => {
                self.combined.push(Combined::Outside(Self::new(mesh, rest, region)?));
            }
            Region::Around(region, distance) => {
                check::number("the distance around a region", *distance, check::POSITIVE)?;
                let margin = Margin::new(&Self::new(mesh, rest, region)?, rest, *distance);
                self.combined.push(Combined::Around(margin));
            }
        }
        Ok(())
    }

    fn multiply_paint(&mut self, paint: &Paint, channel: PaintChannel) {
        self.multiply_vertices(paint.colors.iter().map(|&color| channel.of(color).max(0.0)));
        paint.unpainted.iter().for_each(|vertices| self.vertices[vertices.clone()].fill(0.0));
    }

    fn multiply_vertices(&mut self, factors: impl Iterator<Item = f32>) {
        self.vertices
            .iter_mut()
            .zip(factors)
            .for_each(|(weight, factor)| *weight *= f64::from(factor));
    }

    /// At a point of a triangle, given by the shares of its corners.
    pub fn at(&self, triangle: usize, shares: DVec3) -> f64 {
        if !self.materials[self.mesh.triangle_materials()[triangle] as usize] {
            return 0.0;
        }
        let corners = self.mesh.triangles()[triangle];
        let textures = self.textures.iter().map(|texture| {
            let [a, b, c] = texture.places(corners);
            texture.sample(shares.x * a + shares.y * b + shares.z * c)
        });
        shares.dot(corners.map(|vertex| self.vertices[vertex as usize]).into())
            * textures.product::<f64>()
            * self.combined.iter().map(|own| own.at(triangle, shares)).product::<f64>()
    }

    /// How many texels long a triangle is; the weight is about linear over one.
    pub fn detail(&self, triangle: usize) -> f64 {
        let longest = |texture: &Texture<'_>| {
            let [a, b, c] = texture.places(self.mesh.triangles()[triangle]);
            a.distance(b).max(b.distance(c)).max(c.distance(a))
        };
        let within = self.parts().map(|part| part.detail(triangle));
        self.textures.iter().map(longest).chain(within).fold(0.0, f64::max)
    }

    /// Into how many pieces each way a triangle must be cut, to follow the edges of margins.
    pub fn least_cuts(&self, triangle: usize) -> f64 {
        let own = self.combined.iter().filter_map(|own| match own {
            Combined::Around(margin) => Some(margin.cuts(triangle).into()),
            _ => None,
        });
        own.chain(self.parts().map(|part| part.least_cuts(triangle))).fold(1.0, f64::max)
    }

    fn parts(&self) -> impl Iterator<Item = &Self> {
        self.combined.iter().flat_map(|own| match own {
            Combined::Union(parts) => parts.as_slice(),
            Combined::Outside(part) => std::slice::from_ref(part),
            Combined::Around(_) => &[],
        })
    }
}

impl Combined<'_> {
    fn at(&self, triangle: usize, shares: DVec3) -> f64 {
        match self {
            // A sum, so that two bones leave no thin seam where they share the skin.
            Self::Union(parts) => {
                let weights = parts.iter().map(|part| part.at(triangle, shares));
                let (sum, most) =
                    weights.fold((0.0, 1.0), |(sum, most), own| (sum + own, own.max(most)));
                f64::min(sum, most)
            }
            Self::Outside(part) => {
                // Shares and skin weights add up to 1 only roughly.
                const ROUNDING: f64 = 1e-6;
                Some(1.0 - part.at(triangle, shares)).filter(|&left| left > ROUNDING).unwrap_or(0.0)
            }
            Self::Around(margin) => {
                let [a, b, c] = margin.corners[triangle].map(|corner| corner.as_dvec3());
                let gap = margin.gap((shares.x * a + shares.y * b + shares.z * c).as_vec3());
                (1.0 - gap / (MARGIN_FADE * margin.distance)).clamp(0.0, 1.0).into()
            }
        }
    }
}

impl Margin {
    fn new(core: &Weight<'_>, rest: &[PosedVertex], distance: f32) -> Self {
        let corners = |&triangle: &[u32; 3]| corner_places(triangle, rest);
        let corners: Vec<[Vec3; 3]> = core.mesh.triangles().iter().map(corners).collect();
        let is_in_core = |&(triangle, _): &(u32, [Vec3; 3])| {
            core.at(triangle as usize, DVec3::splat(1.0 / 3.0)) >= 0.5
        };
        let within: Vec<_> = (0..).zip(corners.iter().copied()).filter(is_in_core).collect();
        Self { tree: (!within.is_empty()).then(|| TriangleTree::new(within)), distance, corners }
    }

    /// How far a point is beyond the distance.
    fn gap(&self, point: Vec3) -> f32 {
        let to_core = |tree: &TriangleTree| tree.nearest(point, &mut 0).1.length();
        self.tree.as_ref().map_or(f32::MAX, to_core) - self.distance
    }

    fn cuts(&self, triangle: usize) -> f32 {
        let [a, b, c] = self.corners[triangle];
        let (size, fade) = (a.distance(b).max(a.distance(c)), MARGIN_FADE * self.distance);
        let is_crossed = (-size..size + fade).contains(&self.gap(a));
        if is_crossed { (size / fade).ceil().min(MAX_MARGIN_CUTS) } else { 1.0 }
    }
}

impl Texture<'_> {
    /// Where a triangle's corners lie in the picture, in texels.
    fn places(&self, corners: [u32; 3]) -> [DVec2; 3] {
        corners.map(|vertex| {
            Vec2::from(self.uvs[vertex as usize]).as_dvec2() * DVec2::from(self.size.map(f64::from))
        })
    }

    fn sample(&self, place: DVec2) -> f64 {
        let [x, y] = [0, 1]
            .map(|axis| (place[axis].floor() as i64).rem_euclid(self.size[axis].into()) as usize);
        f64::from(self.texels[x + y * self.size[0] as usize]) / 255.0
    }
}
