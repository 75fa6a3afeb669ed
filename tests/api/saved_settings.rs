//! Settings in files. What these tests load must load in every later release.

use std::fmt::Debug;

use ferrofx::*;
use serde_json::{Value, json};

use crate::support::*;

/// Loads JSON from its text, as from a file.
macro_rules! load {
    ($type:ty, $($json:tt)+) => {
        serde_json::from_str::<$type>(&json!($($json)+).to_string())
    };
}

/// Saves each value, and holds what loads against it.
macro_rules! assert_round_trips {
    ($($value:expr),+ $(,)?) => {$({
        let value = $value;
        let text = serde_json::to_string(&value).unwrap();
        assert_loads_as(serde_json::from_str(&text), value);
    })+};
}

#[track_caller]
fn assert_loads_as<T: PartialEq + Debug>(loaded: serde_json::Result<T>, expected: T) {
    assert_eq!(loaded.unwrap(), expected);
}

#[track_caller]
fn assert_fails<T: Debug>(result: serde_json::Result<T>, words: &str) {
    let message = result.expect_err("it was accepted").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

const AT: [f32; 3] = [1.0, 2.0, 3.0];
const UP: [f32; 3] = [0.0, 1.0, 0.0];

#[test]
fn every_default_and_preset_comes_back_the_same() {
    use {FerrofluidSettings as Ferro, GasEmitter as Source, GasSettings as Air};
    for preset in [Ferro::new, Ferro::phone, Ferro::tar, Ferro::mercury] {
        assert_round_trips!(preset(0.03));
    }
    for preset in
        [LiquidSettings::water, LiquidSettings::honey, LiquidSettings::mud, LiquidSettings::phone]
    {
        assert_round_trips!(preset(0.003, [0.0; 3], [0.3; 3]));
    }
    for preset in [FluidSettings::new, FluidSettings::phone, FluidSettings::accurate] {
        assert_round_trips!(
            preset([30, 70]),
            preset([9, 9]).with_floor(AT, 7.0).with_fog_bank(1.3)
        );
    }
    for preset in [Air::smoke, Air::steam, Air::campfire, Air::explosion, Air::phone] {
        assert_round_trips!(preset(0.7), preset(7.0).for_phones());
    }
    for preset in [Source::smoke, Source::steam, Source::campfire, Source::explosion] {
        assert_round_trips!(preset(AT, 0.7));
    }
    let materials = [Material::ferrofluid, Material::chrome, Material::glass, Material::water];
    for preset in materials.into_iter().chain([Material::honey, Material::mud, Material::default]) {
        assert_round_trips!(preset());
    }
    let ball = Shape::sphere(AT, 0.3);
    assert_round_trips!(
        MetaballSettings::default(),
        MetaballSettings::phone(),
        Ball::new(AT, 0.3),
        Magnet::dipole(AT, UP, 0.7),
        Magnet::attractor(AT, 0.7),
        Magnet::repeller(AT, 0.7),
        Collider::new(ball),
        Collider::container(ball),
        Stream::new(AT, UP, 0.1),
        FluidStyle::default(),
        Brush::new(ball),
        Brush::burst(AT, 0.7),
        Inflow::new(0.3),
        FogSettings::new(1.3),
        FogSettings::phone(1.3),
        Air::new([3, 5, 7]).with_seed(u64::MAX),
        GasStyle::default(),
        Source::new(ball),
        BubbleSettings::new(3000),
        BubbleStyle::default(),
        BubbleStyle::lather(),
        DriftSettings::default(),
        DeformSettings::default(),
        DeformStyle::default(),
        // Its reach is unlimited, as is a lamp's. JSON has no infinity, so that must be a number.
        Emitter::twist(AT, UP, 0.3),
        Lamp::point(AT, UP),
        Lamp::spot(AT, UP, UP, [0.1, 0.2]),
        PointLight::new(AT, UP),
        Lighting::default(),
        SolidSettings::default(),
    );
}

/// Whether all that `old` has is in `new`, which may have further fields.
fn is_within(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(name, old)| new.get(name).is_some_and(|new| is_within(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
        }
        (Value::Number(old), Value::Number(new)) => old.as_f64() == new.as_f64(),
        _ => old == new,
    }
}

/// The file has every field and variant of the first release that could save them. Only add to it.
#[test]
fn a_stored_file_keeps_its_names_and_its_values() {
    let mut stored: serde_json::Map<String, Value> =
        serde_json::from_str(include_str!("saved_settings.json")).unwrap();
    macro_rules! assert_kept {
        ($($type:ident),+) => {$({
            let old = stored.remove(stringify!($type)).unwrap();
            let loaded: Vec<$type> = serde_json::from_value(old.clone()).unwrap();
            let new = serde_json::to_string(&loaded).unwrap();
            assert!(is_within(&old, &serde_json::from_str(&new).unwrap()), "{old} became {new}");
        })+};
    }
    assert_kept! {
        MetaballSettings, Ball, FerrofluidSettings, Magnet, LiquidSettings, Collider, Stream, Shape,
        FluidSettings, Edge, Solver, FluidStyle, FluidField, Brush, FogSettings, GasSettings,
        GasEmitter, BubbleSettings, BubbleAmount, Region, PaintChannel, BubbleStyle, DriftSettings,
        DeformStyle, SolidSettings, Lighting, ToneMapping
    }
    assert!(stored.is_empty(), "{stored:?} was not loaded");
}

#[test]
fn what_is_left_out_is_as_the_constructor_makes_it() {
    let fog = FogSettings::new(4.0).with_steps(8);
    assert_loads_as(load!(FogSettings, { "steps": 8, "height": 4 }), fog);
    assert_loads_as(load!(FluidSettings, { "resolution": [8, 32] }), FluidSettings::new([8, 32]));
    let ferrofluid = FerrofluidSettings::new(0.02);
    assert_loads_as(load!(FerrofluidSettings, { "particle_size": 0.02 }), ferrofluid);
    assert_loads_as(
        load!(LiquidSettings, { "particle_size": 0.002, "bounds": [[0, 0, 0], AT] }),
        LiquidSettings::water(0.002, [0.0; 3], AT),
    );
    assert_loads_as(
        load!(GasSettings, { "resolution": [8, 16, 8], "style": { "glow": 3 } }),
        GasSettings::new([8, 16, 8]).with_style(GasStyle::default().with_glow(3.0)),
    );
    assert_loads_as(load!(BubbleSettings, { "amount": { "count": 5 } }), BubbleSettings::new(5));
    assert_loads_as(load!(Magnet, { "position": AT, "range": 2 }), Magnet::attractor(AT, 2.0));
    let dipole = Magnet::dipole(AT, UP, 2.0);
    assert_loads_as(load!(Magnet, { "position": AT, "axis": UP, "range": 2 }), dipole);
    let shape = json!({ "cuboid": { "center": UP, "half_size": AT } });
    let wall = Collider::new(Shape::cuboid(UP, AT));
    assert_loads_as(load!(Collider, { "obstacle": { "shape": shape } }), wall);
    assert_loads_as(load!(MetaballSettings, {}), MetaballSettings::default());
    assert_loads_as(load!(Lighting, { "sky": {} }), Lighting::default());
}

#[test]
fn a_mistake_in_a_file_is_named() {
    macro_rules! assert_strict {
        ($($type:ty),+) => {$(assert_fails(load!($type, { "colour": 1 }), "field `colour`");)+};
    }
    assert_strict! {
        MetaballSettings, Material, Ball, FerrofluidSettings, Magnet, LiquidSettings, Collider,
        Obstacle, Stream, FluidSettings, Inflow, FluidStyle, Brush, FogSettings, GasSettings,
        GasStyle, GasEmitter, BubbleSettings, Pose, BubbleStyle, DriftSettings, DeformSettings,
        DeformStyle, SolidSettings, Lighting, Sky, PointLight, Lamp, Cone
    }
    assert_fails(load!(Shape, { "sphere": { "centre": AT, "radius": 1 } }), "field `centre`");
    assert_fails(load!(GasSide, "closed"), "variant `closed`");
    assert_fails(load!(FogSettings, { "steps": 8 }), "missing field `height`");
    // JSON writes a NaN so, and that must not pass for a missing field.
    assert_fails(load!(FogSettings, { "height": 1, "detail": null }), "null");
}

#[test]
fn loaded_values_go_through_the_effects_checks() {
    let gpu = gpu();
    let context = gpu.context();
    let fog = load!(FogSettings, { "height": 0 }).unwrap();
    assert_refused(Fog::new(context, &fog), &["height"]);
    let fluid = load!(FluidSettings, { "resolution": [0, 8] }).unwrap();
    assert_refused(Fluid::new(context, &fluid), &["resolution"]);
    let gas = load!(GasSettings, { "resolution": [4, 4, 4], "style": { "glow": 1e39 } }).unwrap();
    assert_refused(Gas::new(context, &gas), &["style.glow", "inf"]);
    let liquid = load!(LiquidSettings, { "particle_size": -1, "bounds": [AT, UP] }).unwrap();
    assert_refused(Liquid::new(context, &liquid), &["particle_size"]);
}

#[test]
fn handles_into_a_context_are_not_saved() {
    let gpu = gpu();
    let terrain = Solid::terrain(gpu.context(), &[0.0; 4], [2, 2], [1.0; 2]).unwrap();
    let fog = FogSettings::new(1.0).with_ground(terrain.shape());
    assert_fails(serde_json::to_string(&fog), "`Solid`");
    assert_fails(serde_json::to_string(&Collider::new(terrain.shape())), "`Solid`");

    let canvas = Canvas::new(&gpu, [1, 1]);
    let shadows = ShadowMap::new(&canvas.depth, wgpu::CompareFunction::Less, []);
    let plain = Lighting::default().with_lamps([Lamp::point(AT, UP)]);
    let mut lighting = plain.clone().with_sun_shadow(shadows.clone());
    (lighting.lamps[0].shadow, lighting.cubemap) = (Some(shadows), Some(canvas.color.clone()));
    assert_loads_as(load!(Lighting, lighting), plain);
    let mut style = BubbleStyle::lather();
    style.sprite = Some(canvas.color);
    assert_loads_as(load!(BubbleStyle, style), BubbleStyle::lather());
}
