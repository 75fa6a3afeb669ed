//! The components are reflected, and keep up with the library's settings.

use bevy::reflect::structs::Struct;
use bevy_ferrofx::ferrofx;

use crate::stage::*;

/// The names of a struct's own fields, from its `Debug` form.
fn fields_of(core: &dyn std::fmt::Debug) -> Vec<String> {
    let text = format!("{core:#?}");
    let own = text.lines().filter_map(|line| line.strip_prefix("    ")?.split_once(':'));
    own.map(|(name, _)| name).filter(|name| !name.starts_with(' ')).map(String::from).collect()
}

#[test]
fn every_setting_of_the_library_has_a_field_or_a_reason() {
    let pairs: [(&dyn Struct, &dyn std::fmt::Debug, &[&str]); 15] = [
        // One is for hooks, and the other is always on.
        (
            &Metaballs::default(),
            &ferrofx::MetaballSettings::default(),
            &["thickness", "depth_culling"],
        ),
        (&LiquidMaterial::default(), &ferrofx::Material::default(), &[]),
        (&Ferrofluid::default(), &ferrofx::FerrofluidSettings::new(1.0), &[]),
        (&Liquid::default(), &ferrofx::LiquidSettings::water(1.0, [0.0; 3], [4.0; 3]), &[]),
        // That is an entity's `FluidGround`.
        (&Fluid::default(), &ferrofx::FluidSettings::new([1, 1]), &["ground"]),
        (&Fog::default(), &ferrofx::FogSettings::new(1.0), &["ground"]),
        (&FluidSheet::default(), &ferrofx::FluidStyle::default(), &[]),
        (&Gas::default(), &ferrofx::GasSettings::new([2; 3]), &[]),
        (&GasStyle::default(), &ferrofx::GasStyle::default(), &[]),
        // That is its `shape`, and its entity's motion.
        (&GasEmitter::default(), &ferrofx::GasEmitter::smoke([0.0; 3], 1.0), &["source"]),
        // Bevy gives the pose, and its materials cannot read a coat.
        (
            &Bubbles::default(),
            &ferrofx::BubbleSettings::new(1),
            &["force_cpu", "pose", "keeps_coat"],
        ),
        (&BubbleStyle::default(), &ferrofx::BubbleStyle::default(), &["sprite", "dry_seconds"]),
        (&BubbleDrift::default(), &ferrofx::DriftSettings::default(), &[]),
        // `part_weights` does all that these do.
        (&Deformable::default(), &ferrofx::DeformSettings::default(), &["weights", "masked"]),
        (&DeformOverlay::default(), &ferrofx::DeformStyle::default(), &[]),
    ];
    for (component, core, left_out) in pairs {
        let fields = fields_of(core);
        assert!(fields.len() > 2);
        let missing: Vec<_> =
            fields.iter().filter(|name| component.field(name).is_none()).collect();
        assert_eq!(missing, left_out.iter().collect::<Vec<_>>());
    }
}

#[test]
fn a_scene_of_effects_can_be_copied_through_reflection() {
    let mut stage = Stage::new();
    let pool = stage.spawn(crate::liquid::liquid());
    let pour = stage.spawn((Pour::new(Sphere::new(0.2)), ActsOn(vec![pool])));
    let registry = stage.world().resource::<AppTypeRegistry>().clone();
    let scene = DynamicWorldBuilder::from_world(stage.world(), &registry.read())
        .extract_entities([pool, pour].into_iter())
        .build();
    let mut copies = default();
    scene.write_to_world(stage.world_mut(), &mut copies).unwrap();
    stage.run(LATENCY);
    let [own, copied] = [pool, copies[&pool]].map(|entity| stage.get::<Census>(entity).count);
    assert!(own > 20 && copied == own);
    assert_eq!(stage.get::<ActsOn>(copies[&pour]).0, [copies[&pool]]);
}
