//! Every row, with its targets.

use ferrofx::{
    BubbleStyle, FerrofluidSettings, FluidSettings, FogSettings, GasSettings, LiquidSettings,
    MetaballSettings,
};

use crate::fog::{self, Extra, HD};
use crate::scene::{Behind, Feature};
use crate::target::Target::{self, CpuMs, Megabytes, Ms, SpeedUp};
use crate::timer::Timer;
use crate::{
    Outcome, Row, bodies, bubbles, deform, ferrofluid, fluid, gas, metaballs, scene, solids, start,
    sweeps, water,
};

type Measure = fn(&Timer) -> Outcome<Row>;

pub struct Entry {
    pub name: &'static str,
    pub targets: &'static [Target],
    /// A headline row gets an estimate for a mid-range card.
    pub is_headline: bool,
    pub measure: Measure,
}

const fn row(name: &'static str, targets: &'static [Target], measure: Measure) -> Entry {
    Entry { name, targets, is_headline: false, measure }
}

const fn headline(name: &'static str, targets: &'static [Target], measure: Measure) -> Entry {
    Entry { is_headline: true, ..row(name, targets, measure) }
}

pub const TABLE: &[Entry] = &[
    row("sweeps-1024", &[SpeedUp(3.0)], |timer| sweeps::measure(timer, timer.size(1024, 64))),
    row("sweeps-4096", &[SpeedUp(8.0)], |timer| sweeps::measure(timer, timer.size(4096, 128))),
    row("project-empty-1024", &[Ms(0.4)], |timer| fluid::project(timer, "empty")),
    row("project-rooms-1024", &[Ms(0.7)], |timer| fluid::project(timer, "rooms U")),
    headline("fluid-1024", &[Ms(0.6)], |timer| {
        fluid::step(timer, FluidSettings::new([timer.size(1024, 96); 2]))
    }),
    row("fluid-810", &[], |timer| fluid::step(timer, FluidSettings::new([timer.size(810, 80); 2]))),
    row("fluid-256", &[Ms(0.25), CpuMs(0.3)], |timer| {
        fluid::step(timer, FluidSettings::new([timer.size(256, 64); 2]))
    }),
    row("fluid-phone", &[], |timer| {
        fluid::step(timer, FluidSettings::phone([timer.size(128, 64); 2]))
    }),
    row("fluid-bank", &[], fluid::bank),
    headline("fog", &[Ms(1.0)], |timer| {
        fog::from_above(timer, HD, FogSettings::new(0.1), Extra::None)
    }),
    row("fog-10x", &[], |timer| {
        fog::from_above(timer, [6072, 3415], FogSettings::new(0.1), Extra::None)
    }),
    row("fog-phone", &[], |timer| fog::from_above(timer, HD, FogSettings::phone(0.1), Extra::None)),
    row("fog-half", &[], |timer| fog::from_above(timer, HD, fog::halved(0.1), Extra::None)),
    row("fog-banks", &[], |timer| fog::from_above(timer, HD, fog::halved(0.1), Extra::Banks)),
    row("fog-haze", &[], |timer| fog::from_above(timer, HD, fog::halved(0.1), Extra::Haze)),
    row("fog-lamps", &[], |timer| fog::from_above(timer, HD, fog::halved(0.1), Extra::Lamps)),
    row("fog-level", &[], |timer| fog::at_eye_level(timer, fog::halved(1.2))),
    row("fog-level-phone", &[], |timer| fog::at_eye_level(timer, FogSettings::phone(1.2))),
    row("spray-10k", &[Ms(0.6)], metaballs::small_spray),
    row("spray-100k", &[Ms(1.2)], metaballs::large_spray),
    row("blob-64", &[Ms(0.3)], |timer| metaballs::blob(timer, 64)),
    headline("blob-4k", &[Ms(0.4)], |timer| metaballs::blob(timer, timer.size(4096, 300))),
    headline("blob-100k", &[Ms(0.7)], |timer| metaballs::blob(timer, timer.size(100_000, 500))),
    headline("blob-1m", &[Ms(2.2)], |timer| metaballs::blob(timer, timer.size(1_000_000, 5000))),
    headline("blob-100k-glass", &[Ms(1.4)], metaballs::glass),
    row("blob-phone", &[Ms(0.2)], metaballs::phone),
    row("blob-small", &[Ms(0.2)], bodies::small),
    row("blob-hidden", &[Ms(0.15)], bodies::hidden),
    headline("blobs-20", &[Ms(1.5), Megabytes(200.0)], |timer| {
        bodies::twenty(timer, bodies::Grouping::Bodies)
    }),
    row("blobs-20-apart", &[], |timer| bodies::twenty(timer, bodies::Grouping::Effects)),
    row("scene-plain", &[], |timer| scene::measure(timer, Feature::None)),
    row("scene-shadows", &[], |timer| scene::measure(timer, Feature::Shadows)),
    row("scene-near-lamps", &[], |timer| scene::measure(timer, Feature::NearLamps)),
    row("scene-far-lamps", &[], |timer| scene::measure(timer, Feature::FarLamps)),
    row("scene-motion", &[], |timer| scene::measure(timer, Feature::Motion)),
    row("scene-deferred", &[], |timer| scene::measure(timer, Feature::Deferred)),
    row("scene-oblique", &[], |timer| scene::measure(timer, Feature::Oblique)),
    row("scene-water", &[], |timer| scene::water_over(timer, Behind::Foam, false)),
    row("scene-water-foam", &[], |timer| scene::water_over(timer, Behind::Foam, true)),
    row("scene-water-hides-fog", &[], |timer| scene::water_over(timer, Behind::Fog, false)),
    row("scene-water-fog", &[], |timer| scene::water_over(timer, Behind::Fog, true)),
    row("solid-bake", &[Ms(20.0)], solids::bake),
    row("solid-pose", &[], solids::pose),
    row("ferrofluid-4k", &[], |timer| ferrofluid::substep(timer, 4096)),
    row("ferrofluid-far-solids", &[SpeedUp(1.0 / 1.1)], |timer| {
        ferrofluid::with_extra(timer, ferrofluid::Extra::FarSolids)
    }),
    row("ferrofluid-on-solid", &[], |timer| {
        ferrofluid::with_extra(timer, ferrofluid::Extra::MeshFloor)
    }),
    row("ferrofluid-impulses", &[], |timer| {
        ferrofluid::with_extra(timer, ferrofluid::Extra::Impulses)
    }),
    row("ferrofluid-colors", &[], |timer| ferrofluid::with_extra(timer, ferrofluid::Extra::Colors)),
    row("ferrofluid-100k", &[Ms(1.0)], |timer| ferrofluid::substep(timer, 100_000)),
    row("ferrofluid-1m", &[], |timer| ferrofluid::substep(timer, 1_000_000)),
    headline("ferrofluid-frame-100k", &[Ms(2.8)], |timer| {
        ferrofluid::frame(timer, 100_000, FerrofluidSettings::new(1.0), Default::default())
    }),
    headline("ferrofluid-frame-4k", &[Ms(1.2)], |timer| {
        ferrofluid::frame(timer, 4096, FerrofluidSettings::new(1.0), Default::default())
    }),
    row("ferrofluid-phone", &[Ms(0.8)], |timer| {
        ferrofluid::frame(timer, 4096, FerrofluidSettings::phone(1.0), MetaballSettings::phone())
    }),
    row("project-3d-128", &[Ms(1.5)], |timer| gas::project(timer, "sphere")),
    row("project-3d-house", &[], |timer| gas::project(timer, "turned house")),
    headline("gas-game", &[Ms(0.5)], |timer| gas::step(timer, &gas::campfire(timer, [64; 3], 2))),
    row("gas-120", &[], |timer| gas::step(timer, &gas::campfire(timer, [120, 60, 60], 1))),
    // 96 bytes a cell.
    row("gas-256", &[Ms(2.0), Megabytes(402.0)], |timer| {
        gas::step(timer, &gas::campfire(timer, [256, 128, 128], 1))
    }),
    headline("gas-draw", &[Ms(0.6)], |timer| {
        gas::draw(timer, &gas::campfire(timer, [64; 3], 2), false)
    }),
    row("gas-drawn", &[], |timer| gas::draw(timer, &gas::campfire(timer, [64; 3], 2), true)),
    row("gas-phone", &[], |timer| gas::step(timer, &GasSettings::phone(gas::HEIGHT))),
    row("gas-phone-draw", &[], |timer| gas::draw(timer, &GasSettings::phone(gas::HEIGHT), false)),
    row("gas-idle", &[], gas::idle),
    headline("water-100k", &[Ms(1.5)], |timer| water::step(timer, 100_000, LiquidSettings::water)),
    row("water-1m", &[Ms(5.0)], |timer| water::step(timer, 1_000_000, LiquidSettings::water)),
    row("water-mud", &[], |timer| water::step(timer, 100_000, LiquidSettings::mud)),
    row("water-frame-100k", &[], |timer| {
        water::frame(timer, 100_000, LiquidSettings::water, MetaballSettings::default())
    }),
    row("water-frame-1m", &[], |timer| {
        water::frame(timer, 1_000_000, LiquidSettings::water, MetaballSettings::default())
    }),
    row("water-phone", &[], |timer| {
        water::frame(timer, 10_000, LiquidSettings::phone, MetaballSettings::phone())
    }),
    row("bubbles-100k", &[], |timer| bubbles::place(timer, 100_000)),
    headline("bubbles-1m", &[Ms(0.1), SpeedUp(100.0)], |timer| bubbles::place(timer, 1_000_000)),
    row("bubbles-draw-1m", &[Ms(7.8)], bubbles::draw),
    row("bubbles-pet", &[], |timer| {
        bubbles::wash(timer, &BubbleStyle::lather().with_merges(false).with_sorted(true))
    }),
    row("bubbles-lather", &[], |timer| bubbles::wash(timer, &BubbleStyle::lather())),
    row("deform-100k", &[], |timer| deform::bend(timer, 316)),
    headline("deform-1m", &[Ms(0.3), SpeedUp(100.0)], |timer| deform::bend(timer, 1000)),
    row("deform-house", &[], |timer| deform::bend_house(timer, false)),
    row("deform-house-rigid", &[], |timer| deform::bend_house(timer, true)),
    row("bind-house", &[], |timer| deform::bind_houses(timer, 1)),
    row("bind-10-houses", &[], |timer| deform::bind_houses(timer, 10)),
    row("bind-10k", &[], |timer| deform::bind(timer, 10_000)),
    row("bind-100k", &[], |timer| deform::bind(timer, 100_000)),
    row("bind-1m", &[], |timer| deform::bind(timer, 1_000_000)),
    row("start-metaballs", &[], |_| start::metaballs()),
    row("start-ferrofluid", &[], |_| start::ferrofluid()),
    row("start-fluid", &[], |_| start::fluid()),
    row("start-stirred", &[], |_| start::stirred_fluid()),
    row("start-fog", &[], |_| start::fog()),
    row("start-gas", &[], |_| start::gas()),
    row("start-water", &[], |_| start::water()),
    row("start-bubbles", &[], |_| start::bubbles()),
    row("start-deform", &[], |_| start::deform()),
    row("start-everything", &[], |_| start::everything()),
];
