//! Random edits with awkward values, as an inspector makes them. None may panic or reach wgpu's
//! validation, and the app must draw the same afterwards. `FERROFX_SEQUENCES` asks for more of
//! them.

use bevy::camera::Hdr;
use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass};
use bevy::reflect::{PartialReflect, ReflectMut, TypeRegistration};

use crate::life::spawn_every_effect;
use crate::stage::*;

const NUMBERS: [f32; 10] = [0.0, -1.0, 1e-30, 0.3, 1.0, 2.5, 1e30, f32::NAN, f32::INFINITY, -0.0];
const COUNTS: [u32; 6] = [0, 1, 2, 7, 40, u32::MAX];

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound.max(1)
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

/// Changes one value somewhere inside.
fn spoil(value: &mut dyn PartialReflect, random: &mut Random) {
    if let Some(number) = value.try_downcast_mut::<f32>() {
        *number = random.pick(&NUMBERS);
    } else if let Some(count) = value.try_downcast_mut::<u32>() {
        *count = random.pick(&COUNTS);
    } else if let Some(count) = value.try_downcast_mut::<Option<u32>>() {
        *count = Some(random.pick(&COUNTS));
    } else if let Some(flag) = value.try_downcast_mut::<bool>() {
        *flag = !*flag;
    } else if let Some(shape) =
        value.try_downcast_mut::<EffectShape>().filter(|_| random.below(2) == 0)
    {
        let plain = [
            Cuboid::default().into(),
            Capsule3d::default().into(),
            InfinitePlane3d::default().into(),
        ];
        *shape = random
            .pick(&[[EffectShape::MESH, EffectShape::HOLLOW_MESH].as_slice(), &plain].concat());
    } else {
        let inner = match value.reflect_mut() {
            ReflectMut::Struct(it) => it.field_at_mut(random.below(it.field_len())),
            ReflectMut::Enum(it) => it.field_at_mut(random.below(it.field_len())),
            ReflectMut::Array(it) => it.get_mut(random.below(it.len())),
            _ => None,
        };
        inner.into_iter().for_each(|inner| spoil(inner, random));
    }
}

fn edit(
    stage: &mut Stage,
    components: &[TypeRegistration],
    root: Entity,
    camera: Entity,
    random: &mut Random,
) {
    let entity = random.pick(stage.world().get::<Children>(root).unwrap());
    let registry = stage.world().resource::<AppTypeRegistry>().clone();
    let (kind, number) = (random.pick(components), random.pick(&NUMBERS));
    let reflected = kind.data::<ReflectComponent>().unwrap();
    match random.below(12) {
        0 => {
            if let Some(new) = kind.data::<ReflectDefault>().map(ReflectDefault::default) {
                reflected.insert(
                    &mut stage.world_mut().entity_mut(entity),
                    new.as_partial_reflect(),
                    &registry.read(),
                );
            }
        }
        1 => reflected.remove(&mut stage.world_mut().entity_mut(entity)),
        2 => stage.insert(entity, at(number, 0.5, 0.0)),
        3 => stage.insert(entity, Transform::from_scale(vec3(1.0, number, 1.0))),
        4 => match random.below(4) {
            0 => stage.send(RestartEffect(entity)),
            1 => stage.send(Teleported(entity)),
            2 => stage.send(Burst::new(Vec3::ZERO, number)),
            _ => stage.send(Wipe::new(
                Ray3d::new(Vec3::Z, Dir3::NEG_Z),
                Ray3d::new(Vec3::X, Dir3::NEG_X),
                number,
            )),
        },
        5 => match random.below(5) {
            0 => stage.insert(camera, random.pick(&[Msaa::Off, Msaa::Sample4])),
            1 => stage.insert(camera, Hdr),
            2 => stage.insert(camera, DepthPrepass),
            3 => stage.insert(camera, MotionVectorPrepass),
            // Bevy 0.19 itself fails validation once `MotionVectorPrepass` is removed.
            _ => _ = stage.world_mut().entity_mut(camera).remove::<(Hdr, DepthPrepass)>(),
        },
        _ => {
            let own = components.iter().map(|it| it.data::<ReflectComponent>().unwrap());
            let own: Vec<_> = own.filter(|it| it.contains(stage.world().entity(entity))).collect();
            if let Some(reflected) = own.get(random.below(own.len())) {
                spoil(
                    reflected
                        .reflect_mut(stage.world_mut().entity_mut(entity))
                        .unwrap()
                        .as_partial_reflect_mut(),
                    random,
                );
            }
        }
    }
}

#[test]
fn random_edits_harm_nothing() {
    let mut stage = Stage::with(UVec2::splat(48), default(), |app| {
        app.insert_resource(bevy::light::DirectionalLightShadowMap { size: 64 });
    });
    let registry = stage.world().resource::<AppTypeRegistry>().clone();
    let is_ours = |it: &&TypeRegistration| it.type_info().type_path().starts_with("bevy_ferrofx");
    let mut components: Vec<_> = registry.read().iter().filter(is_ours).cloned().collect();
    components.retain(|it| it.data::<ReflectComponent>().is_some());
    components.sort_by_key(|it| it.type_info().type_path());
    assert!(components.len() >= 30, "{}", components.len());

    stage.sun(Vec3::ONE);
    stage.spawn((matt(Color::WHITE), Metaball::new(0.3), at(0.0, 1.5, 0.0)));
    let look = |stage: &mut Stage| stage.camera(Mode::Usual, vec3(0.0, 2.0, 5.0), Vec3::ZERO);
    let mut camera = look(&mut stage);
    let before = stage.picture("");
    for seed in 0..std::env::var("FERROFX_SEQUENCES").map_or(4, |count| count.parse().unwrap()) {
        println!("sequence {seed}");
        let (root, mut random) = (spawn_every_effect(&mut stage), Random(seed));
        for _ in 0..20 {
            (0..3).for_each(|_| edit(&mut stage, &components, root, camera, &mut random));
            stage.run(1);
        }
        stage.despawn(root);
        stage.despawn(camera);
        camera = look(&mut stage);
    }
    assert!(before.blot().0 > 1.0 && stage.picture("") == before);
    stage.assert_no_errors();
}
