//! The gas: what its tests share, and what it refuses.

mod fire;
mod flow;
mod picture;
mod pressure;
mod state;
mod walls;

use ferrofx::*;
use glam::{UVec3, Vec3};

use crate::support::*;

const DT: f32 = 1.0 / 60.0;

/// A weightless gas in cells of side 1, from the origin on.
fn cells(resolution: [u32; 3]) -> GasSettings {
    GasSettings::new(resolution).with_cell_size(1.0).with_buoyancy([0.0; 3])
}

fn closed(resolution: [u32; 3]) -> GasSettings {
    cells(resolution).with_sides([GasSide::Slip; 6])
}

/// A preset on a grid that a software adapter can afford.
fn coarse(preset: GasSettings, cells: u32) -> GasSettings {
    let low = Vec3::from(preset.origin);
    let high = low + UVec3::from(preset.resolution).as_vec3() * preset.cell_size;
    preset.with_box(low, high, cells).with_voxel_scale(2)
}

fn filled(
    gpu: &Headless,
    settings: &GasSettings,
    velocity: impl Fn(Vec3) -> Vec3,
    contents: impl Fn(Vec3) -> [f32; 3],
) -> Gas {
    let state = GasState::from_fn(
        settings.resolution,
        settings.voxel_scale,
        |place| velocity(place.into()).into(),
        |place| contents(place.into()),
    );
    let mut gas = Gas::new(gpu.context(), settings).unwrap();
    gpu.run(|frame| gas.load_state(frame, &state?)).unwrap();
    gas
}

fn still(_: Vec3) -> Vec3 {
    Vec3::ZERO
}

fn run(gpu: &Headless, gas: &mut Gas, steps: u32) {
    let dt = gas.settings().time_step;
    (0..steps).for_each(|_| gpu.run(|frame| gas.step(frame, dt)).unwrap());
}

fn state_of(gpu: &Headless, gas: &mut Gas) -> GasState {
    gpu.read(|frame| gas.read_state(frame)).unwrap()
}

fn probe(gpu: &Headless, gas: &mut Gas, point: impl Into<[f32; 3]>) -> GasProbe {
    gpu.read(|frame| gas.read_probes(frame, &[point.into()])).unwrap()[0]
}

fn indices(size: impl Into<UVec3>) -> impl Iterator<Item = UVec3> {
    let size = size.into();
    (0..size.element_product())
        .map(move |at| UVec3::new(at, at / size.x, at / (size.x * size.y)) % size)
}

/// Each voxel's centre in cells, and what it holds.
fn voxels(state: &GasState) -> impl Iterator<Item = (Vec3, [f32; 4])> {
    let scale = state.voxel_scale();
    indices(UVec3::from(state.resolution()) * scale)
        .map(move |voxel| ((voxel.as_vec3() + 0.5) / scale as f32, state.contents(voxel).unwrap()))
}

/// The smoke in the cells where a test holds.
fn smoke_where(state: &GasState, test: impl Fn(Vec3) -> bool) -> f32 {
    let sum: f32 = voxels(state).filter(|(place, _)| test(*place)).map(|(_, held)| held[0]).sum();
    sum / state.voxel_scale().pow(3) as f32
}

fn smoke_center(state: &GasState) -> Vec3 {
    let moment: Vec3 = voxels(state).map(|(place, held)| place * held[0]).sum();
    moment / state.voxel_scale().pow(3) as f32 / smoke_where(state, |_| true)
}

fn faces(state: &GasState, cell: UVec3) -> Vec3 {
    state.face_velocity(cell).unwrap().into()
}

fn energy(state: &GasState) -> f32 {
    indices(state.resolution()).map(|cell| 0.5 * faces(state, cell).length_squared()).sum()
}

fn divergence(state: &GasState, cell: UVec3) -> f32 {
    (0..3).map(|axis| faces(state, cell + UVec3::AXES[axis])[axis] - faces(state, cell)[axis]).sum()
}

#[test]
fn bad_input_is_refused_by_name() {
    let gpu = gpu();
    let (context, good) = (gpu.context(), cells([4; 3]));
    for (settings, words) in [
        (good.clone().with_resolution([4, 1, 4]), ["resolution", "2 to"]),
        (good.clone().with_voxel_scale(5), ["voxel_scale", "4"]),
        (good.clone().with_viscosity(10.0), ["viscosity", "time_step"]),
        (good.clone().with_wind([0.0, f32::NAN, 0.0]), ["wind", "NaN"]),
        (good.clone().with_style(GasStyle::default().with_color([2.0; 3])), ["style.color", "1.0"]),
        (GasSettings::campfire(0.0), ["cell_size", "0.0"]),
        (good.clone().with_box([1.0; 3], [0.0; 3], 4), ["with_box", "low corner"]),
    ] {
        assert_refused(Gas::new(context, &settings), &words);
    }
    let mut gas = Gas::new(context, &good).unwrap();
    let puff = GasEmitter::new(Shape::sphere([2.0; 3], 1.0));
    assert_refused(gas.set_emitters(&[puff, puff.with_fuel(2.0)]), &["emitters[1].fuel"]);
    gas.set_emitters(&vec![puff; 16_384]).unwrap();
    assert_refused(gas.burst(&[puff]), &["16384"]);
    gas.set_emitters(&[puff]).unwrap();
    let inside_out = puff.with_source(Shape::sphere([0.0; 3], -1.0));
    assert_refused(gas.burst(&[inside_out]), &["bursts[0].radius"]);
    assert_refused(gpu.run(|frame| gas.follow(frame, [f32::INFINITY; 3])), &["point"]);
    let [_, weak] = both_devices();
    assert_refused(Gas::new(weak.context(), &good), &["Gas", "max_compute"]);
}

#[test]
fn a_gpu_layout_prints_without_its_padding() {
    assert_eq!(
        format!("{:?}", GasProbe::default()),
        "GasProbe { velocity: [0.0, 0.0, 0.0], smoke: 0.0, heat: 0.0, fuel: 0.0, flame: 0.0 }"
    );
}

#[test]
fn a_grid_past_the_limits_is_refused_before_it_is_allocated() {
    let gpu = gpu();
    let allocated = || gpu.device().generate_allocator_report().map(|it| it.total_allocated_bytes);
    let before = allocated();
    for (settings, word) in [
        (cells([u32::MAX; 3]), "resolution"),
        (cells([2000; 3]), "voxels"),
        (cells([256; 3]), "max_storage_buffer_binding_size"),
        (cells([128; 3]).with_voxel_scale(3), "max_storage_buffer_binding_size"),
        (cells([128; 3]).with_voxel_scale(2).with_colored(true), "max_storage_buffer_binding_size"),
        (cells([1024, 4, 4]).with_voxel_scale(4), "max_texture_dimension_3d"),
    ] {
        assert_refused(Gas::new(gpu.context(), &settings), &[word]);
    }
    assert_eq!(allocated(), before);
}
