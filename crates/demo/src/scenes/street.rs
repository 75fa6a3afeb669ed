//! A row of crooked houses, seen from the street. Each is bent live, with rigid windows, doors and
//! chimneys, 15% more triangles, and a lantern on a socket.

use std::f32::consts::PI;

use ferrofx::{
    Budget, Deform, DeformRig, DeformSettings, Emitter, EmitterKind, Frame, Mesh, Result, Selection,
};
use glam::{Affine3A, Mat4, Vec2, Vec3, vec2, vec3};

use super::{Detail, Scene, daylight};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::shot::Shot;
use crate::{emitters, house};

const GROUND: Vec3 = vec3(0.2, 0.19, 0.17);
const ALLEY: f32 = 0.75;

struct Plan {
    /// Half its width, and half its depth.
    half_size: Vec2,
    storeys: u8,
    plaster: Vec3,
    tiles: Vec3,
    /// Each emitter's kind and strength, and the way that it goes.
    crooks: [(EmitterKind, f32, Vec3); 2],
}

const fn plans() -> [Plan; 5] {
    use EmitterKind::{Bend, Lean, Taper, Twist};
    const fn plan(
        width: f32,
        storeys: u8,
        colors: [Vec3; 2],
        crooks: [(EmitterKind, f32, Vec3); 2],
    ) -> Plan {
        Plan {
            half_size: vec2(0.5 * width, 1.15),
            storeys,
            plaster: colors[0],
            tiles: colors[1],
            crooks,
        }
    }
    let [red, slate, moss] =
        [vec3(0.55, 0.11, 0.05), vec3(0.08, 0.16, 0.26), vec3(0.14, 0.26, 0.12)];
    [
        plan(
            2.0,
            2,
            [vec3(0.85, 0.74, 0.52), red],
            [(Taper, -0.3, Vec3::X), (Bend, 0.3, Vec3::NEG_X)],
        ),
        plan(
            1.4,
            3,
            [vec3(0.8, 0.42, 0.3), slate],
            [(Twist, 0.55, Vec3::X), (Lean, 0.08, Vec3::Z)],
        ),
        plan(
            2.6,
            1,
            [vec3(0.55, 0.68, 0.6), red],
            [(Taper, -0.15, Vec3::X), (Lean, 0.06, Vec3::X)],
        ),
        plan(
            1.4,
            3,
            [vec3(0.88, 0.66, 0.22), moss],
            [(Taper, -0.25, Vec3::X), (Bend, 0.45, Vec3::NEG_X)],
        ),
        plan(
            2.0,
            2,
            [vec3(0.8, 0.8, 0.76), slate],
            [(Twist, -0.35, Vec3::X), (Bend, 0.25, Vec3::X)],
        ),
    ]
}

struct House {
    deform: Deform,
    /// At full strength.
    edit: Vec<Emitter>,
    /// Where the lantern hangs on the unbent house, and where it does now.
    sockets: [Mat4; 2],
}

impl House {
    fn new(gpu: &Gpu, plan: &Plan, middle: Vec3) -> Result<Self> {
        let Plan { half_size, storeys, plaster, tiles, crooks } = *plan;
        let place = Mat4::from_translation(middle).to_cols_array_2d();
        let mesh = Mesh::join([(
            "house",
            &house::town_house(half_size, storeys, plaster, tiles)?,
            place,
        )])?;
        let rigid = ["Window*", "Door", "Chimney"].map(|name| Selection::Material(name.into()));
        let settings =
            rigid.into_iter().fold(DeformSettings::default(), DeformSettings::with_rigid);
        let (settings, bounds) =
            (settings.with_pin_base(true).with_base_height(0.3), mesh.bounds());
        // The ridge sags, and the front bellies out.
        let mut edit = vec![
            Emitter::push(middle.with_y(bounds[1][1] - 0.4), 0.25, Vec3::NEG_Y, 0.3)
                .with_range_multiplier(6.0),
            Emitter::new(middle + vec3(0.0, 1.5, 0.3), 0.9, -0.2),
        ];
        edit.extend(crooks.map(|(kind, strength, direction)| {
            let mut emitter = emitters::fitted(kind, bounds, &settings);
            (emitter.strength, emitter.direction) = (strength, direction.into());
            emitter
        }));
        let rig = DeformRig::new(&mesh, &settings)?.cut_for(&edit, Budget::ExtraPercent(15.0))?;
        let socket =
            Mat4::from_translation(middle + vec3(half_size.x - 0.02, 1.7, half_size.y + 0.04));
        Ok(Self { deform: Deform::new(&gpu.context, &rig)?, edit, sockets: [socket; 2] })
    }
}

struct Street(Vec<House>);

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, _: Detail) -> Result<Box<dyn Scene>> {
    let mut edge = 0.0;
    let build = |plan: &Plan| {
        edge += 2.0 * plan.half_size.x + ALLEY;
        House::new(gpu, plan, (edge - plan.half_size.x - ALLEY) * Vec3::X)
    };
    Ok(Box::new(Street(plans().iter().map(build).collect::<Result<_>>()?)))
}

/// On a bracket that sticks out from the origin along +Z.
fn lantern() -> Prop {
    let (iron, flame) = (Vec3::splat(0.02), vec3(3.0, 1.8, 0.4));
    Prop::cuboid(vec3(0.0, 0.0, 0.2), vec3(0.015, 0.015, 0.2), iron)
        .join(Prop::cuboid(vec3(0.0, -0.05, 0.36), vec3(0.08, 0.035, 0.08), iron))
        .join(Prop::cuboid(vec3(0.0, -0.17, 0.36), vec3(0.055, 0.09, 0.055), flame))
}

/// Rows of setts in front of the houses.
fn paving() -> Prop {
    let sett = |index: u16| {
        let (row, shade) = (index / 52, (0.618_034 * f32::from(index * 7 % 997)).fract());
        let along = f32::from(index % 52) + 0.5 * f32::from(row % 2);
        let center = vec3(0.36 * along - 3.0, 0.01 * shade, 1.45 + 0.26 * f32::from(row));
        Prop::cuboid(center, vec3(0.165, 0.02, 0.115), (1.1 + 0.7 * shade) * GROUND)
    };
    (0..52 * 26).map(sett).fold(Prop::default(), Prop::join)
}

impl Scene for Street {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        // They start crooked, and straighten up and sag again every two seconds.
        let swell = 0.5 + 0.5 * (PI * seconds).cos();
        for House { deform, edit, sockets } in &mut self.0 {
            let mut now = edit.clone();
            now.iter_mut().for_each(|emitter| emitter.strength *= swell);
            deform.set_emitters(frame, &now)?;
            let moved = deform.rig().bend_transforms(&now, &[sockets[0].to_cols_array_2d()])?;
            sockets[1] = Mat4::from_cols_array_2d(&moved[0]);
        }
        Ok(())
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let mut props = vec![Prop::floor(Vec3::ZERO, 6.0, GROUND), paving()];
        for House { deform, sockets, .. } in &self.0 {
            let bent = Some(deform.vertex_buffer().clone());
            props.push(Prop { bent, ..house::prop(deform.rig().mesh()) });
            props.push(lantern().moved(Affine3A::from_mat4(sockets[1])));
        }
        Ok(Shot {
            eye: vec3(0.2, 1.3, 12.0),
            focus: vec3(5.4, 2.7, 0.0),
            radius: 9.5,
            vertical_fov_degrees: 36.0,
            lighting: daylight(GROUND).with_sun_direction([-0.6, 0.55, 0.6]),
            backdrop: vec3(0.5, 0.64, 0.8),
            props,
            effects: Vec::new(),
        })
    }
}
