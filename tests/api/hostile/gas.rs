//! The gas's calls.

use ferrofx::*;

use super::{Subject, Values, fresh_view, saved};

fn emitter(any: &mut Values) -> GasEmitter {
    if any.below(4) == 0 {
        let presets =
            [GasEmitter::smoke, GasEmitter::steam, GasEmitter::campfire, GasEmitter::explosion];
        return presets[any.below(4) as usize](any.vector(), any.number());
    }
    let emitter = GasEmitter::new(any.obstacle()).with_smoke(any.number()).with_fuel(any.number());
    match any.below(3) {
        0 => emitter.with_heat(2000.0 * any.number()).with_color(any.color()),
        1 => emitter.with_velocity(any.vector()).with_drag(any.number()).with_margin(any.number()),
        _ => emitter.with_swell(any.number()).with_erase(any.number()).with_rate(any.number()),
    }
    .with_flicker(any.number())
    .with_burst_seconds(any.number())
}

fn preset(any: &mut Values) -> GasSettings {
    let presets = [
        GasSettings::smoke,
        GasSettings::steam,
        GasSettings::campfire,
        GasSettings::explosion,
        GasSettings::phone,
    ];
    let settings = presets[any.below(5) as usize](any.number());
    let settings = if any.flag() { settings.for_phones() } else { settings };
    match any.flag() {
        true => settings.with_box(any.vector().map(|own| own - 1.0), any.color(), any.count(6)),
        false => settings.with_resolution([4, 6, 4]),
    }
    .with_max_steps(any.count(2))
    .with_iterations(any.count(1))
}

fn changed(settings: GasSettings, any: &mut Values) -> GasSettings {
    match any.below(7) {
        0 => settings
            .with_resolution([(); 3].map(|()| any.count(6).saturating_add(1)))
            .with_voxel_scale(any.count(3))
            .with_colored(any.flag()),
        1 => settings
            .with_cell_size(any.number())
            .with_time_step(any.number())
            .with_origin(any.vector()),
        2 => {
            let kinds = [GasSide::Open, GasSide::Slip, GasSide::Sliding(any.vector())];
            settings
                .with_sides([(); 6].map(|()| kinds[any.below(3) as usize]))
                .with_viscosity(1e-3 * any.number())
                .with_wind(any.vector())
                .with_wind_grip(any.number())
                .with_sleeps(any.flag())
        }
        3 => settings
            .with_buoyancy(any.vector())
            .with_smoke_weight(any.number())
            .with_vorticity(any.number())
            .with_turbulence(any.number())
            .with_turbulence_size(any.number())
            .with_turbulence_rate(any.number())
            .with_seed(any.word().into())
            .with_wisps(any.number()),
        4 => settings
            .with_ignition(any.number())
            .with_burn_rate(any.number())
            .with_fuel_heat(any.number())
            .with_fuel_smoke(any.number())
            .with_fuel_swell(any.number())
            .with_heat_dissipation(any.number())
            .with_fuel_dissipation(any.number())
            .with_smoke_dissipation(any.number()),
        5 => settings.with_style(
            GasStyle::default()
                .with_color(any.color())
                .with_anisotropy(0.9 * any.vector()[0])
                .with_bounce(any.number())
                .with_shadow(any.number())
                .with_glow(any.number())
                .with_detail_voxels(1.0 + any.number())
                .with_step_voxels(0.25 + any.number()),
        ),
        _ => settings.with_style(
            GasStyle::default()
                .with_extinction(any.number())
                .with_flame_extinction(any.number())
                .with_flame_brightness(any.number())
                .with_flame_contrast(any.number())
                .with_flame_tint(any.color())
                .with_detail(any.number())
                .with_detail_life(any.number())
                .with_edge_fade_share(0.25 * any.number())
                .with_downscale(any.count(3)),
        ),
    }
}

impl Subject for Gas {
    fn create(context: &Context) -> Self {
        let settings = GasSettings::new([2; 3]).with_box([-1.0; 3], [1.0, 0.6, 0.8], 6);
        Self::new(context, &settings.with_max_steps(2).with_iterations(1)).unwrap()
    }

    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        any.make_solid(gpu)?;
        match any.below(17) {
            0 | 1 => self.set_emitters(&any.list(emitter)),
            2 => self.burst(&any.list(emitter)),
            3 => self.set_obstacles(&any.list(Values::obstacle)),
            4 if any.flag() => self.set_style(&changed(self.settings().clone(), any).style),
            4..=6 => self.set_settings(frame, &changed(self.settings().clone(), any)),
            7 => self.follow(frame, any.vector()),
            8 => self.set_transform(any.matrix()),
            9 => match any.below(3) {
                0 => self.read_probes(frame, &any.list(Values::vector)).map(drop),
                1 => self.read_light(frame).map(drop),
                _ => self.read_speeds(frame).map(drop),
            },
            10 if any.flag() => self.reset(frame),
            10 | 11 => self.load_state(frame, &saved::gas(any)?),
            12 if any.flag() => self.precompile(&fresh_view(gpu)?),
            12 => Self::new(gpu.context(), &preset(any)).map(|new| *self = new),
            _ => self.step(frame, any.number()),
        }
    }

    fn numbers(&mut self, gpu: &Headless) -> Vec<f32> {
        let state = gpu.read(|frame| self.read_state(frame)).unwrap();
        assert!(GasState::from_bytes(&state.to_bytes()).unwrap() == state);
        let light = gpu.read(|frame| self.read_light(frame)).unwrap();
        let checksum = f32::from(crc32fast::hash(&state.to_bytes()[12..]) as u16);
        let last_voxel = state.resolution().map(|cells| cells * state.voxel_scale() - 1);
        let size = self.texture().size();
        assert_eq!(
            [size.width, size.height, size.depth_or_array_layers],
            last_voxel.map(|it| it + 1)
        );
        assert_eq!(self.color_texture().is_some(), self.settings().colored);
        assert_eq!(self.flow_texture().format(), GAS_FORMAT);
        assert!(!self.is_asleep() || state.contents(last_voxel) == Some([0.0; 4]));
        let (volume, dropped) = (self.volume(), self.step_report().dropped_seconds);
        [
            &light.position[..],
            &light.color,
            &volume.origin,
            &volume.size,
            &state.face_velocity(state.resolution()).unwrap(),
            &[volume.speed_unit, dropped, checksum],
        ]
        .concat()
    }

    drawn!();
}
