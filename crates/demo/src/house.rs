//! Half-timbered houses that stand on the origin. Like those in games, each is hundreds of loose
//! parts on a few large faces.

use std::f32::consts::FRAC_PI_2;

use ferrofx::{Mesh, Result};
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use crate::geometry::{Prop, Vertex};

#[derive(Clone, Copy)]
enum Material {
    Stone,
    Plaster,
    Timber,
    Tiles,
    Glass,
    Door,
    Chimney,
    Frame,
}
use Material::*;

const MATERIALS: [(&str, Vec3); 8] = [
    ("Stone", vec3(0.3, 0.31, 0.35)),
    ("Plaster", vec3(0.85, 0.74, 0.52)),
    ("Timber", vec3(0.16, 0.065, 0.025)),
    ("Roof Tiles", vec3(0.55, 0.11, 0.05)),
    ("Window Glass", vec3(0.25, 0.6, 0.8)),
    ("Door", vec3(0.03, 0.25, 0.22)),
    ("Chimney", vec3(0.45, 0.12, 0.06)),
    ("Window Frame", vec3(0.16, 0.065, 0.025)),
];
const FOOTING: f32 = 0.95;
const STOREY: f32 = 1.05;

struct Builder {
    /// From the space that pieces are given in.
    frame: Affine3A,
    pieces: Vec<(Material, Prop)>,
}

impl Builder {
    fn block(&mut self, material: Material, center: Vec3, half_size: Vec3, tilt: f32) {
        let place = Affine3A::from_rotation_translation(Quat::from_rotation_z(tilt), center);
        // Stones and tiles each have a shade of their own.
        let shade = if matches!(material, Stone | Tiles) {
            0.75 + 0.45 * (0.618_034 * self.pieces.len() as f32).fract()
        } else {
            1.0
        };
        self.pieces.push((
            material,
            Prop::cuboid(Vec3::ZERO, half_size, Vec3::splat(shade)).moved(self.frame * place),
        ));
    }

    fn beam(&mut self, from: Vec2, to: Vec2, z: f32) {
        let (half_size, tilt) = (
            vec3(from.distance(to) / 2.0 + 0.04, 0.05, 0.04 + 0.004 * (to - from).to_angle().abs()),
            (to - from).to_angle(),
        );
        self.block(Timber, from.midpoint(to).extend(z), half_size, tilt);
    }

    fn window(&mut self, x: f32, y: f32) {
        self.block(Glass, vec3(x, y, 0.0), vec3(0.17, 0.22, 0.075), 0.0);
        for offset in [-1.0, 0.0, 1.0] {
            let half = if offset == 0.0 { 0.013 } else { 0.03 };
            self.block(Frame, vec3(x + 0.18 * offset, y, 0.0), vec3(half, 0.24, 0.09), 0.0);
            self.block(Frame, vec3(x, y + 0.23 * offset, 0.0), vec3(0.21, half, 0.1), 0.0);
        }
    }

    fn chimney(&mut self, top: Vec3) {
        self.block(Chimney, top - 0.6 * Vec3::Y, vec3(0.17, 0.6, 0.17), 0.0);
        self.block(Chimney, top, vec3(0.22, 0.06, 0.22), 0.0);
    }

    /// It lies in the XY plane, and faces +Z.
    fn wall(&mut self, half_width: f32, storeys: u8, has_door: bool) {
        let stones = (half_width / 0.2).round() as u8;
        for (row, column) in
            (0..4_u8).flat_map(|row| (0..stones + row % 2).map(move |column| (row, column)))
        {
            let edge = |at: f32| {
                ((at - 0.5 * f32::from(row % 2)) / f32::from(stones)).clamp(0.0, 1.0)
                    * 2.0
                    * half_width
                    - half_width
            };
            let (left, right) = (edge(column.into()), edge(f32::from(column) + 1.0));
            self.block(
                Stone,
                vec3(left.midpoint(right), FOOTING * (f32::from(row) + 0.5) / 4.0, 0.0),
                vec3((right - left) / 2.0 - 0.008, FOOTING / 8.0 - 0.008, 0.05),
                0.0,
            );
        }
        if has_door {
            self.block(Door, vec3(0.0, 0.38, 0.0), vec3(0.23, 0.38, 0.09), 0.0);
            self.block(Stone, vec3(0.0, 0.82, 0.0), vec3(0.33, 0.07, 0.12), 0.0);
        }
        let bays = (half_width / 0.33).round() as u8;
        let post = |at: u8| half_width * (2.0 * f32::from(at) / f32::from(bays) - 1.0);
        for storey in 0..=storeys {
            let [low, high] = [storey, storey + 1].map(|at| FOOTING + STOREY * f32::from(at));
            self.beam(Vec2::new(-half_width, low), Vec2::new(half_width, low), 0.03);
            for bay in (0..=bays).filter(|_| storey < storeys) {
                self.beam(Vec2::new(post(bay), low), Vec2::new(post(bay), high), 0.0);
                match (bay + storey) % 2 {
                    _ if bay == bays => {}
                    0 => self.window(post(bay).midpoint(post(bay + 1)), low + 0.56),
                    _ => self.beam(
                        Vec2::new(post(bay + storey % 2), low + 0.05),
                        Vec2::new(post(bay + 1 - storey % 2), high - 0.05),
                        -0.01,
                    ),
                }
            }
        }
    }

    /// Its ridge runs along Z.
    fn wing(&mut self, place: Affine3A, half_size: Vec2, storeys: u8) {
        let (eaves, rise) = (FOOTING + STOREY * f32::from(storeys), 1.25 * half_size.x);
        self.frame = place;
        self.block(
            Stone,
            0.5 * FOOTING * Vec3::Y,
            vec3(half_size.x, 0.5 * FOOTING, half_size.y),
            0.0,
        );
        self.block(
            Plaster,
            FOOTING.midpoint(eaves) * Vec3::Y,
            vec3(half_size.x, 0.5 * (eaves - FOOTING), half_size.y),
            0.0,
        );
        self.block(
            Timber,
            (eaves + rise + 0.1) * Vec3::Y,
            vec3(0.07, 0.07, half_size.y + 0.28),
            0.0,
        );
        let tiles = (half_size.y / 0.17).round() as u8;
        for (side, row, column) in [-1.0, 1.0].into_iter().flat_map(|side| {
            (0..7_u8).flat_map(move |row| (0..tiles).map(move |column| (side, row, column)))
        }) {
            let (down, length) =
                ((f32::from(row) + 0.5) / 6.0, (half_size.y + 0.2) / f32::from(tiles));
            let center = vec3(
                side * down * half_size.x,
                eaves + rise * (1.0 - down) + 0.08,
                length * f32::from(2 * column + 1) - half_size.y - 0.2,
            );
            self.block(
                Tiles,
                center,
                vec3(0.165 * half_size.x, 0.028, length - 0.004),
                -side * 0.78,
            );
        }
        for turn in 0..4_u8 {
            let half = if turn % 2 == 0 { half_size } else { Vec2::new(half_size.y, half_size.x) };
            self.frame = place
                * Affine3A::from_rotation_y(FRAC_PI_2 * f32::from(turn))
                * Affine3A::from_translation(half.y * Vec3::Z);
            self.wall(half.x, storeys, turn == 0);
            if turn % 2 == 0 {
                let corners =
                    [vec3(-half.x, eaves, 0.0), vec3(half.x, eaves, 0.0), (eaves + rise) * Vec3::Y];
                let vertices = corners
                    .map(|position| Vertex {
                        position,
                        normal: Vec3::Z,
                        color: Vec3::ONE,
                        uv: Vec2::ZERO,
                    })
                    .into();
                self.pieces.push((
                    Plaster,
                    Prop { vertices, triangles: vec![[0, 1, 2]], ..Prop::default() }
                        .moved(self.frame),
                ));
                self.window(0.0, eaves + 0.4 * rise);
                for side in [-1.0, 1.0] {
                    self.beam(
                        Vec2::new(side * 1.15 * half.x, eaves - 0.15 * rise + 0.04),
                        Vec2::new(0.0, eaves + rise + 0.04),
                        0.2 + 0.002 * side,
                    );
                }
            }
        }
    }

    /// Joins the pieces, which take these colours by their materials.
    fn finish(mut self, colors: [Vec3; MATERIALS.len()]) -> Result<Mesh> {
        self.pieces.sort_by_key(|&(material, _)| material as u32);
        let materials = (self.pieces.iter())
            .flat_map(|(material, piece)| vec![*material as u32; piece.triangles.len()])
            .collect();
        let Prop { vertices, triangles, .. } =
            self.pieces.into_iter().fold(Prop::default(), |house, (material, mut piece)| {
                piece
                    .vertices
                    .iter_mut()
                    .for_each(|vertex| vertex.color *= colors[material as usize]);
                house.join(piece)
            });
        Mesh::new(vertices.iter().map(|vertex| vertex.position.into()).collect(), triangles)?
            .with_normals(vertices.iter().map(|vertex| vertex.normal.into()).collect())?
            .with_paint(vertices.iter().map(|vertex| vertex.color.extend(1.0).into()).collect())?
            .with_materials(MATERIALS.map(|(name, _)| name.into()).into(), materials)
    }
}

/// Builds an L-shaped house, with a name for each material.
pub fn house() -> Result<Mesh> {
    let mut builder = Builder { frame: Affine3A::IDENTITY, pieces: Vec::new() };
    builder.chimney(vec3(-1.15, 4.8, -0.5));
    builder.wing(Affine3A::from_translation(vec3(-0.7, 0.0, 0.1)), Vec2::new(0.95, 1.4), 2);
    builder.wing(
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(FRAC_PI_2),
            vec3(0.95, 0.0, -0.5),
        ),
        Vec2::new(0.75, 0.95),
        1,
    );
    builder.finish(MATERIALS.map(|(_, color)| color))
}

/// A house of one wing, whose gable and door face +Z. `half_size` is along X and Z.
pub fn town_house(half_size: Vec2, storeys: u8, plaster: Vec3, tiles: Vec3) -> Result<Mesh> {
    let mut builder = Builder { frame: Affine3A::IDENTITY, pieces: Vec::new() };
    let ridge = FOOTING + STOREY * f32::from(storeys) + 1.25 * half_size.x;
    builder.chimney(vec3(0.45 * half_size.x, ridge + 0.35, 0.4 * half_size.y));
    builder.wing(Affine3A::IDENTITY, half_size, storeys);
    let mut colors = MATERIALS.map(|(_, color)| color);
    (colors[Plaster as usize], colors[Tiles as usize]) = (plaster, tiles);
    builder.finish(colors)
}

/// The house as a prop, in its vertices' colours.
pub fn prop(mesh: &Mesh) -> Prop {
    let vertex = |index: usize| Vertex {
        position: mesh.positions()[index].into(),
        normal: mesh.normals()[index].into(),
        color: mesh.paint(0).map_or(Vec3::ONE, |colors| Vec3::from_slice(&colors[index])),
        uv: Vec2::ZERO,
    };
    Prop {
        vertices: (0..mesh.positions().len()).map(vertex).collect(),
        triangles: mesh.triangles().to_vec(),
        ..Prop::default()
    }
}
