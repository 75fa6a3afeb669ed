//! Painting dye into a wind tunnel, and dragging its peg.

use eframe::egui::Ui;
use ferrofx::{
    Brush, Edge, FluidField, FluidSettings, FluidStyle, Frame, Inflow, Obstacle, Probe, Ray,
    Result, Shape, Speeds,
};
use ferrofx_demo::scenes::smoke::{PEG_RADIUS, Tunnel};
use ferrofx_demo::scenes::{Detail, FRAME_TIME, Scene};
use ferrofx_demo::shot::Shot;
use glam::Vec3;

use super::{
    Latest, Tab, Tools, Touch, choose, miss_distance, on_plane, pace_label, presets, slider,
};
use crate::words::upward;

struct Canvas {
    tunnel: Tunnel,
    holds_peg: bool,
    wind: f32,
    seconds: f32,
    probes: Latest<Vec<Probe>>,
    speeds: Latest<Speeds>,
}

pub fn create(tools: &Tools) -> Result<Box<dyn Tab>> {
    let mut tunnel = Tunnel::new(&tools.gpu, Detail::Full)?;
    let lively = tunnel
        .fluid
        .settings()
        .clone()
        .with_viscosity(0.0)
        .with_vorticity(2.0)
        .with_buoyancy([0.0, 0.15, 0.0]);
    tools.gpu.run(|frame| tunnel.fluid.set_settings(frame, &lively))?;
    // It opens with the dye already past the peg. The scene tips the wake over too.
    let frames: u8 = if tools.is_slow { 30 } else { 120 };
    for index in 0..frames {
        tools.gpu.run(|frame| tunnel.step(frame, f32::from(index) * FRAME_TIME))?;
    }
    Ok(Box::new(Canvas {
        tunnel,
        holds_peg: false,
        wind: 1.5,
        seconds: 0.0,
        probes: Latest::default(),
        speeds: Latest::default(),
    }))
}

impl Tab for Canvas {
    fn controls(&mut self, ui: &mut Ui, tools: &Tools) -> Result<()> {
        ui.label(
            "Drag to paint, or drag the peg. Look around with the other button or two fingers.",
        );
        let fluid = &mut self.tunnel.fluid;
        let mut settings = fluid.settings().clone();
        choose(ui, "Air", &mut self.wind, [("Still", 0.0), ("Wind tunnel", 1.5)]);
        slider(ui, "Wind, m/s", &mut self.wind, 0.0..=3.0);
        (settings.edges[0], settings.wind[0]) = (Edge::Inflow(Inflow::new(self.wind)), self.wind);
        slider(ui, "Swirl", &mut settings.vorticity, 0.0..=10.0);
        slider(ui, "Rise", &mut settings.buoyancy[1], -2.0..=2.0);
        slider(ui, "Fade", &mut settings.density_dissipation, 0.0..=1.0);
        slider(ui, "Viscosity, m²/s", &mut settings.viscosity, 0.0..=0.02);
        let qualities = [
            ("Phone", FluidSettings::phone([1; 2])),
            ("Default", FluidSettings::new([1; 2])),
            ("Accurate", FluidSettings::accurate([1; 2])),
        ];
        let chosen = presets(ui, "Quality", qualities, |it| it.solver == settings.solver);
        if let Some(FluidSettings { time_step, max_steps, solver, .. }) = chosen {
            settings =
                settings.with_time_step(time_step).with_max_steps(max_steps).with_solver(solver);
        }
        let fields = [
            ("Dye", (FluidField::Dye, 1.0)),
            ("Velocity", (FluidField::Velocity, 3.0)),
            ("Pressure", (FluidField::Pressure, 2.0)),
            ("Curl", (FluidField::Curl, 20.0)),
        ];
        let shown = fluid.style().field;
        if let Some((field, scale)) = presets(ui, "Show", fields, |it| it.0 == shown) {
            fluid.set_style(
                &FluidStyle::default().with_field(field).with_full_scale(scale).with_opacity(1.6),
            )?;
        }
        if ui.button("Clear").clicked() {
            tools.gpu.run(|frame| fluid.reset(frame))?;
        }
        pace_label(ui, fluid.step_report(), &self.speeds);
        if settings == *fluid.settings() {
            Ok(())
        } else {
            tools.gpu.run(|frame| fluid.set_settings(frame, &settings))
        }
    }

    fn grab(&mut self, ray: Ray) -> bool {
        self.holds_peg = miss_distance(ray, self.tunnel.peg) < 1.5 * PEG_RADIUS;
        true
    }

    fn step(&mut self, frame: &mut Frame<'_>, touch: Option<Touch>, dt: f32) -> Result<()> {
        self.seconds += dt;
        let on_sheet = |ray| on_plane(ray, Vec3::ZERO, Vec3::Z);
        let (mut brushes, mut peg_velocity) =
            (if self.wind > 0.0 { Tunnel::nozzles() } else { Vec::new() }, Vec3::ZERO);
        if let Some((from, to)) = touch
            .and_then(|touch| on_sheet(touch.from).zip(on_sheet(touch.to)))
            .filter(|_| dt > 0.0)
        {
            let velocity = (to - from) / dt;
            if self.holds_peg {
                (self.tunnel.peg, peg_velocity) = (self.tunnel.peg + to - from, velocity);
            } else {
                let color =
                    Vec3::from([0.0, 2.1, 4.2].map(|phase| {
                        (0.5 + 0.5 * (1.5 * self.seconds + phase).sin()).powi(2) * 1.4
                    }));
                let brush =
                    Brush::new(Shape::sphere(to, 0.06)).with_feather(0.06).with_color(color);
                brushes.push(
                    brush
                        .with_velocity(velocity)
                        .with_drag(6.0)
                        .with_emit(8.0 + 12.0 * velocity.length()),
                );
            }
        }
        let fluid = &mut self.tunnel.fluid;
        fluid.set_obstacles(
            frame,
            &[Obstacle::new(Shape::sphere(self.tunnel.peg, PEG_RADIUS))
                .with_velocity(peg_velocity)],
        )?;
        fluid.paint(frame, &brushes, dt)?;
        fluid.step(frame, dt)?;
        self.speeds.poll(|| fluid.read_speeds(frame))?;
        let point = |index: u16| {
            [0.1 * f32::from(index % 40) - 1.85, 0.1 * f32::from(index / 40) - 0.95, 0.0]
        };
        self.probes.poll(|| fluid.read_probes(frame, &(0..800).map(point).collect::<Vec<_>>()))
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        self.tunnel.shot()
    }

    fn status(&self) -> Option<String> {
        let dyed = self.probes.value.as_ref()?.iter().filter(|probe| probe.density > 0.1).count();
        let peg = upward(self.tunnel.peg.y);
        Some(format!("Dye fills {}% of the tunnel. The peg is {peg}.", dyed / 8))
    }
}
