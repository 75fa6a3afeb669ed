//! The host's own meshes.

use std::f32::consts::{PI, TAU};

use ferrofx::{Coat, Mesh, PosedVertex, Result};
use glam::{Affine3A, Vec2, Vec3};

use crate::picture::Picture;

/// A corner of a prop's triangles.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    /// In world space.
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// Linear RGB.
    pub color: Vec3,
    /// Where it lies in the prop's texture, which repeats.
    pub uv: Vec2,
}

/// Triangles in world space.
#[derive(Clone, Default)]
pub struct Prop {
    /// The corners that the triangles share.
    pub vertices: Vec<Vertex>,
    /// Indices into the vertices. Both sides are drawn.
    pub triangles: Vec<[u32; 3]>,
    /// Multiplies the vertices' colours.
    pub texture: Option<Picture>,
    /// The texture's alpha below which nothing is drawn, and no shadow is cast.
    pub alpha_cutoff: Option<f32>,
    /// A `Deform`'s vertices, which take the place of these positions and normals.
    pub bent: Option<ferrofx::wgpu::Buffer>,
    /// Where each vertex was in the last frame, for motion vectors. It is empty if they stand
    /// still.
    pub previous: Vec<Vec3>,
}

impl Prop {
    /// A posed mesh; `look` gives each vertex's colour and texture coordinates.
    pub fn posed(
        posed: &[PosedVertex],
        triangles: Vec<[u32; 3]>,
        look: impl Fn(usize) -> (Vec3, Vec2),
    ) -> Self {
        let vertex = |(index, posed): (usize, &PosedVertex)| {
            let (color, uv) = look(index);
            Vertex { position: posed.position.into(), normal: posed.normal.into(), color, uv }
        };
        Self {
            vertices: posed.iter().enumerate().map(vertex).collect(),
            triangles,
            ..Self::default()
        }
    }

    /// A level disc that reaches to the horizon of a scene of about this size.
    pub fn floor(center: Vec3, scene_size: f32, color: Vec3) -> Self {
        Self::lathe(&[(Vec2::X * 40.0 * scene_size, Vec2::Y), (Vec2::ZERO, Vec2::Y)], color)
            .moved(Affine3A::from_translation(center))
    }

    /// Uneven ground out to `reach` each way, in a square of `cuts` by `cuts` cells that are finest
    /// in the middle. `height` and `color` take a place's x and z.
    pub fn terrain(
        reach: f32,
        cuts: u32,
        height: impl Fn(Vec2) -> f32,
        color: impl Fn(Vec2) -> Vec3,
    ) -> Self {
        let mut prop = Self::default();
        for (row, column) in (0..=cuts).flat_map(|row| (0..=cuts).map(move |column| (row, column)))
        {
            let even = 2.0 * Vec2::new(column as f32, row as f32) / cuts as f32 - 1.0;
            let place = reach * even * (0.1 + 0.9 * even * even);
            let step = 1e-3 * reach;
            let [x, z] =
                Vec2::AXES.map(|axis| height(place - step * axis) - height(place + step * axis));
            prop.vertices.push(Vertex {
                position: Vec3::new(place.x, height(place), place.y),
                normal: Vec3::new(x, 2.0 * step, z).normalize(),
                color: color(place),
                uv: Vec2::ZERO,
            });
            if row > 0 && column > 0 {
                let (here, above) = (row * (cuts + 1) + column, (row - 1) * (cuts + 1) + column);
                prop.triangles.extend([[above - 1, here - 1, here], [above - 1, here, above]]);
            }
        }
        prop
    }

    /// A smooth ball.
    pub fn sphere(center: Vec3, radius: f32, color: Vec3) -> Self {
        let ring = |step: u8| Vec2::from_angle(PI * (f32::from(step) / 16.0 - 0.5));
        let outline: Vec<_> = (0..=16).map(|step| (radius * ring(step), ring(step))).collect();
        Self::lathe(&outline, color).moved(Affine3A::from_translation(center))
    }

    /// A faceted sphere, whose dents depend on where it is.
    pub fn rock(center: Vec3, radius: f32, color: Vec3) -> Self {
        Self::faceted(4, color, |direction| {
            let dent = (5.0 * direction + 3.0 * center).map(f32::sin).element_product()
                + 0.5 * (37.0 * direction.element_sum()).sin();
            center + radius * (1.0 + 0.09 * dent) * direction
        })
    }

    /// A cube with `cuts` by `cuts` squares on each face, up to 15, whose corners are put where
    /// `place` says for their directions.
    pub fn faceted(cuts: u8, color: Vec3, place: impl Fn(Vec3) -> Vec3) -> Self {
        let mut prop = Self::default();
        let corner = |on_cube: Vec3| place(on_cube.normalize());
        let cube = Self::cuboid(Vec3::ZERO, Vec3::ONE, color);
        for (face, index) in cube
            .vertices
            .chunks(4)
            .flat_map(|face| (0..cuts * cuts).map(move |index| (face, index)))
        {
            let [origin, along, across] = [0, 1, 3].map(|at| face[at].position);
            let at = |[x, y]: [u8; 2]| {
                let [x, y] = [index % cuts + x, index / cuts + y]
                    .map(|step| f32::from(step) / f32::from(cuts));
                corner(origin + x * (along - origin) + y * (across - origin))
            };
            for [a, b, c] in [[[0, 0], [1, 0], [1, 1]].map(at), [[0, 0], [1, 1], [0, 1]].map(at)] {
                let (first, normal) =
                    (prop.vertices.len() as u32, (b - a).cross(c - a).normalize());
                prop.vertices.extend([a, b, c].map(|position| Vertex {
                    position,
                    normal,
                    color,
                    uv: Vec2::ZERO,
                }));
                prop.triangles.push([first, first + 1, first + 2]);
            }
        }
        prop
    }

    /// A cylinder that stands on the origin, with a rounded upper edge.
    pub fn cylinder(radius: f32, height: f32, color: Vec3) -> Self {
        let bevel = 0.15 * radius.min(height);
        let edge = (0..=6).map(|step: u8| Vec2::from_angle(PI * f32::from(step) / 12.0));
        let mut outline = vec![(Vec2::new(radius, 0.0), Vec2::X)];
        outline.extend(
            edge.map(|normal| (Vec2::new(radius, height) + bevel * (normal - 1.0), normal)),
        );
        outline.push((Vec2::new(0.0, height), Vec2::Y));
        Self::lathe(&outline, color)
    }

    /// A round basin that stands on the origin, flares upward, and has a rolled rim.
    pub fn basin(radius: f32, height: f32, color: Vec3) -> Self {
        let (roll, foot) = (0.055 * radius, 0.84 * radius);
        let outward = Vec2::new(height, foot - radius).normalize();
        let rim = (-3..=11).map(|step: i8| Vec2::from_angle(PI * f32::from(step) / 8.0));
        let mut outline = vec![(Vec2::X * foot, outward), (Vec2::new(radius, height), outward)];
        outline.extend(rim.map(|normal| (Vec2::new(radius, height) + roll * normal, normal)));
        outline.push((Vec2::X * (foot - roll), -outward));
        Self::lathe(&outline, color)
    }

    /// Darkens and deepens its colours where its vertices' coat is wet, as water does to fur.
    pub fn wetted(mut self, coat: &[Coat]) -> Self {
        for (vertex, coat) in self.vertices.iter_mut().zip(coat) {
            let soaked = vertex.color * (0.3 + 0.4 * vertex.color);
            vertex.color = vertex.color.lerp(soaked, coat.wetness);
        }
        self
    }

    /// A box along the axes.
    pub fn cuboid(center: Vec3, half_size: Vec3, color: Vec3) -> Self {
        let mut prop = Self::default();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [normal, along, across] = [0, 1, 2]
                .map(|turn| Vec3::AXES[(axis + turn) % 3] * if turn < 2 { side } else { 1.0 });
            let first = prop.vertices.len() as u32;
            for corner in [-along - across, along - across, along + across, across - along] {
                prop.vertices.push(Vertex {
                    position: center + half_size * (normal + corner),
                    normal,
                    color,
                    uv: Vec2::ZERO,
                });
            }
            prop.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
        prop
    }

    /// Adds a checkerboard, as seen from above. Its squares are `side` wide, and every other one is
    /// multiplied by the sRGB grey `dark`.
    pub fn checkered(mut self, side: f32, dark: u8) -> Self {
        let texel = |index: u32| {
            if (index % 128 < 64) == (index / 128 < 64) { [255; 4] } else { [dark; 4] }
        };
        self.texture =
            Some(Picture { size: [128; 2], pixels: (0..128 * 128).map(texel).collect() });
        for vertex in &mut self.vertices {
            let Vec3 { x, z, .. } = vertex.position;
            vertex.uv = Vec2::new(x + z, x - z) / (8_f32.sqrt() * side);
        }
        self
    }

    /// Adds the other's triangles, which then take this one's texture.
    pub fn join(mut self, other: Self) -> Self {
        self.triangles.extend(
            other
                .triangles
                .iter()
                .map(|triangle| triangle.map(|vertex| vertex + self.vertices.len() as u32)),
        );
        self.vertices.extend(other.vertices);
        self
    }

    /// Transforms its positions and normals.
    pub fn moved(mut self, transform: Affine3A) -> Self {
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = (transform.matrix3.inverse().transpose() * vertex.normal).normalize();
        }
        self
    }

    /// Turns an outline of points and normals about the Y axis.
    fn lathe(outline: &[(Vec2, Vec2)], color: Vec3) -> Self {
        const SIDES: u32 = 64;
        let ring = |&(point, normal): &(Vec2, Vec2)| {
            let vertex =
                move |(position, normal)| Vertex { position, normal, color, uv: Vec2::ZERO };
            circle(point, SIDES).zip(circle(normal, SIDES)).map(vertex)
        };
        let vertices = outline.iter().flat_map(ring).collect();
        Self { vertices, triangles: bands(outline.len(), SIDES), ..Self::default() }
    }
}

/// An outline of radii and heights, turned about Y. Its outside is to its right.
pub fn lathe(outline: &[Vec2], sides: u32) -> Result<Mesh> {
    let positions = outline.iter().flat_map(|&point| circle(point, sides)).map(Vec3::into);
    Mesh::new(positions.collect(), bands(outline.len(), sides))
}

/// The corners that a radius and a height pass, as they turn about Y.
fn circle(point: Vec2, sides: u32) -> impl Iterator<Item = Vec3> {
    (0..sides).map(move |side| {
        let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
        Vec3::new(point.x * cos, point.y, -point.x * sin)
    })
}

/// The triangles that join each of so many circles to the next.
fn bands(circles: usize, sides: u32) -> Vec<[u32; 3]> {
    let quad = |first: u32| {
        let next = first - first % sides + (first + 1) % sides;
        [[first, next, next + sides], [first, next + sides, first + sides]]
    };
    (0..sides * (circles as u32).saturating_sub(1)).flat_map(quad).collect()
}

/// Points that cover the unit disc evenly, as a sunflower's seeds do.
pub fn spiral(index: u32, count: u32) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    Vec2::from_angle(GOLDEN_ANGLE * index as f32) * ((index as f32 + 0.5) / count as f32).sqrt()
}
