//! The window: tabs, their settings, messages and timings around the picture.

use std::error::Error;
use std::sync::mpsc::{Receiver, channel};

use eframe::egui::{self, PointerButton, Ui};
use ferrofx::{Context, Result, Timing, wgpu};
use ferrofx_demo::gpu::Gpu;

use crate::files::{File, Files, Message};
use crate::stage::{Orbit, Stage};
use crate::tabs::{Latest, TABS, Tab, Tools, Touch};

pub struct App {
    tools: Tools,
    stage: Stage,
    /// Each is made when it is first shown.
    tabs: Vec<Option<(Box<dyn Tab>, Orbit)>>,
    current: usize,
    messages: Receiver<Message>,
    note: Option<std::result::Result<String, String>>,
    #[cfg(not(target_family = "wasm"))]
    prompt: Option<crate::path_prompt::PathPrompt>,
    /// Where the pointer last was, and whether a tool has it.
    press: Option<(egui::Pos2, bool)>,
    resolution: f32,
    is_paused: bool,
    /// Added to the next frame.
    hitch_seconds: f32,
    is_timed: bool,
    timings: Latest<Vec<Timing>>,
    title: String,
}

impl App {
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        model: Option<File>,
    ) -> std::result::Result<Self, Box<dyn Error + Send + Sync>> {
        let state = creation.wgpu_render_state.as_ref().ok_or("eframe has no wgpu device")?;
        let context = Context::new(&state.adapter, &state.device, &state.queue)?;
        let gpu = Gpu { device: state.device.clone(), queue: state.queue.clone(), context };
        let (sender, messages) = channel();
        let deform_tab = TABS.iter().position(|(name, _)| *name == "Deform");
        let current = deform_tab.filter(|_| model.is_some()).unwrap_or(0);
        model.into_iter().for_each(|model| _ = sender.send(Message::Opened(model)));
        let info = state.adapter.get_info();
        let is_slow = info.device_type == wgpu::DeviceType::Cpu;
        creation.egui_ctx.set_theme(egui::Theme::Dark);
        Ok(Self {
            stage: Stage::new(&gpu, state, is_slow)?,
            tools: Tools { gpu, files: Files(sender), is_slow },
            tabs: TABS.iter().map(|_| None).collect(),
            current,
            messages,
            note: None,
            #[cfg(not(target_family = "wasm"))]
            prompt: None,
            press: None,
            resolution: if is_slow { 0.6 } else { 1.0 },
            is_paused: false,
            hitch_seconds: 0.0,
            is_timed: false,
            timings: Latest::default(),
            title: String::new(),
        })
    }

    fn show(&mut self, ui: &mut Ui, tab: &mut dyn Tab, orbit: &mut Orbit) -> Result<()> {
        ui.input(|input| input.raw.dropped_files.clone())
            .into_iter()
            .for_each(|file| self.tools.files.take_dropped(file));
        for message in self.messages.try_iter() {
            self.note = Some(match message {
                Message::Note(note) => note,
                #[cfg(not(target_family = "wasm"))]
                Message::AskForPath(prompt) => {
                    (self.prompt, self.note) = (Some(prompt), None);
                    continue;
                }
                Message::Opened(file) => match tab.open(&self.tools, &file) {
                    Some(Ok(())) => Ok(format!("Opened {}", file.name())),
                    Some(Err(error)) => Err(format!("{}: {error}", file.name())),
                    None => {
                        Err("Models open on the Bubbles, Deform, Liquid and Solids tabs.".into())
                    }
                },
            });
        }
        #[cfg(not(target_family = "wasm"))]
        self.prompt.take_if(|prompt| {
            let row =
                |ui: &mut Ui| ui.horizontal_wrapped(|ui| prompt.show(ui, &self.tools.files)).inner;
            !egui::Panel::bottom("path").show(ui, row).inner
        });
        let is_upright = ui.available_width() < ui.available_height();
        let panel = if is_upright {
            egui::Panel::bottom("below").default_size(220.0)
        } else {
            egui::Panel::left("beside").exact_size(270.0)
        };
        let changed = panel
            .show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.settings(ui, tab, orbit))
                    .inner
            })
            .inner;
        egui::CentralPanel::no_frame()
            .show(ui, |ui| self.picture(ui, tab, orbit))
            .inner
            .and(changed)
    }

    fn settings(&mut self, ui: &mut Ui, tab: &mut dyn Tab, orbit: &mut Orbit) -> Result<()> {
        ui.add_space(6.0);
        // Leaves room for a name with its unit.
        ui.spacing_mut().slider_width = 80.0;
        let changed = tab.controls(ui, &self.tools);
        ui.separator();
        ui.add(egui::Slider::new(&mut self.resolution, 0.25..=1.0).text("Resolution"));
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_paused, "Pause");
            let hitch = "Skips half a second, as a game does when it stutters.";
            if ui.button("Long frame").on_hover_text(hitch).clicked() {
                self.hitch_seconds = 0.5;
            }
            let hint = "Drag to turn it, Shift-drag or middle-drag to pan, and scroll to zoom.";
            if ui.button("Reset view").on_hover_text(hint).clicked() {
                *orbit = Orbit::default();
            }
        });
        if ui.checkbox(&mut self.is_timed, "GPU timings").changed() {
            self.tools
                .gpu
                .context
                .set_timing(self.is_timed)
                .inspect_err(|_| self.is_timed = false)?;
        }
        for Timing { name, dispatches, milliseconds, .. } in self.timings.value.iter().flatten() {
            ui.monospace(format!("{milliseconds:6.2} ms {dispatches:3}x {name}"));
        }
        changed
    }

    fn picture(&mut self, ui: &mut Ui, tab: &mut dyn Tab, orbit: &mut Orbit) -> Result<()> {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size(), egui::Sense::click_and_drag());
        let scale = self.resolution * ui.pixels_per_point();
        let to_pixel = |place: egui::Pos2| ((place - rect.min) * scale).into();
        let touch = self.touch(ui, &response, tab, to_pixel);
        let click = response.interact_pointer_pos().filter(|_| response.clicked());
        let ray = click.and_then(|place| self.stage.host.view.ray(to_pixel(place)).ok());
        ray.into_iter().for_each(|ray| tab.click(ray));
        orbit.follow(ui, &response, touch.is_some());
        self.stage.paint(ui, rect);

        let gpu = &self.tools.gpu;
        let dt = if self.is_paused { 0.0 } else { ui.input(|input| input.stable_dt).min(0.1) };
        let dt = dt + std::mem::take(&mut self.hitch_seconds);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        tab.step(&mut gpu.context.frame(&mut encoder), touch, dt)?;
        let size = [rect.width(), rect.height()].map(|side| ((side * scale) as u32).clamp(1, 4096));
        self.stage.set_quality(tab.quality(self.stage.usual_quality))?;
        let screen = self.stage.render(&mut encoder, tab.shot()?, orbit, size, rect)?;
        tab.paint(&ui.painter_at(rect), &screen);
        let timings = gpu.context.frame(&mut encoder).read_timings();
        self.timings.poll(|| timings)?;
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// What the main button or one finger does to the tab's tool.
    fn touch(
        &mut self,
        ui: &Ui,
        response: &egui::Response,
        tab: &mut dyn Tab,
        to_pixel: impl Fn(egui::Pos2) -> [f32; 2],
    ) -> Option<Touch> {
        let ray = |place| self.stage.host.view.ray(to_pixel(place)).ok();
        // A quick tap starts and ends within one frame.
        let pressed_at = ui.input(|input| {
            input.events.iter().find_map(|event| match *event {
                egui::Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed: true,
                    modifiers,
                } if !modifiers.shift => Some(pos),
                _ => None,
            })
        });
        if let Some(place) =
            pressed_at.filter(|&place| response.contains_pointer() && response.rect.contains(place))
        {
            self.press = Some((place, tab.grab(ray(place)?)));
        }
        let (last, is_grabbed) = self.press.take()?;
        let (place, is_down, is_pinching) = ui.input(|input| {
            (
                input.pointer.latest_pos().unwrap_or(last),
                input.pointer.primary_down(),
                input.multi_touch().is_some(),
            )
        });
        self.press = (is_down && !is_pinching).then_some((place, is_grabbed));
        Some(Touch { from: ray(last)?, to: ray(place)? }).filter(|_| is_grabbed)
    }

    fn set_title(&mut self, ui: &Ui, title: String) {
        if title != self.title {
            #[cfg(target_family = "wasm")]
            web_sys::window()
                .and_then(|window| window.document())
                .inspect(|page| page.set_title(&title));
            if cfg!(not(target_family = "wasm")) {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            }
            self.title = title;
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        egui::Panel::top("tabs").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (index, (name, _)) in TABS.iter().enumerate() {
                    if ui
                        .add_sized(
                            [90.0, 28.0],
                            egui::Button::selectable(index == self.current, *name),
                        )
                        .clicked()
                    {
                        (self.current, self.note) = (index, None);
                    }
                }
            })
        });
        let (name, create) = TABS[self.current];
        let kept = self.tabs[self.current]
            .take()
            .map_or_else(|| create(&self.tools).map(|tab| (tab, Orbit::default())), Ok);
        let status = kept
            .as_ref()
            .map_or(String::new(), |(tab, _)| tab.status().unwrap_or("Starting…".into()));
        egui::Panel::bottom("status").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.strong(&status);
                match &self.note {
                    Some(Ok(note)) => _ = ui.label(note),
                    Some(Err(error)) => _ = ui.colored_label(ui.visuals().error_fg_color, error),
                    None => {}
                }
            })
        });
        self.set_title(
            ui,
            format!(
                "ferrofx {name}: {status}{}",
                if matches!(self.note, Some(Err(_))) { " (error)" } else { "" }
            ),
        );
        let shown = kept.and_then(|(mut tab, mut orbit)| {
            let shown = self.show(ui, tab.as_mut(), &mut orbit);
            self.tabs[self.current] = Some((tab, orbit));
            shown
        });
        if let Err(error) = shown {
            self.note = Some(Err(error.to_string()));
        }
        ui.ctx().request_repaint();
    }
}
