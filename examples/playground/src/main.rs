//! Every effect, live, on the desktop and in a browser.

mod app;
mod files;
#[cfg(not(target_family = "wasm"))]
mod path_prompt;
mod stage;
mod tabs;
mod words;

use std::sync::Arc;

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup};
use ferrofx::wgpu;

fn gpu_configuration() -> WgpuConfiguration {
    let mut configuration = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut configuration.wgpu_setup {
        setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            ..Default::default()
        });
    }
    configuration
}

/// A model can be named on the command line.
#[cfg(not(target_family = "wasm"))]
fn main() -> eframe::Result {
    let options = eframe::NativeOptions {
        viewport: eframe::egui::ViewportBuilder::default().with_inner_size([1100.0, 700.0]),
        wgpu_options: gpu_configuration(),
        ..Default::default()
    };
    let model = std::env::args_os().nth(1).map(|path| files::File::Path(path.into()));
    eframe::run_native(
        "ferrofx",
        options,
        Box::new(|creation| Ok(Box::new(app::App::new(creation, model)?))),
    )
}

#[cfg(target_family = "wasm")]
fn main() {
    use eframe::wasm_bindgen::JsCast;
    wasm_bindgen_futures::spawn_local(async {
        let Some(page) = web_sys::window().and_then(|window| window.document()) else { return };
        let Some(canvas) =
            page.get_element_by_id("canvas").and_then(|canvas| canvas.dyn_into().ok())
        else {
            return;
        };
        let options =
            eframe::WebOptions { wgpu_options: gpu_configuration(), ..Default::default() };
        let started = eframe::WebRunner::new()
            .start(
                canvas,
                options,
                Box::new(|creation| Ok(Box::new(app::App::new(creation, None)?))),
            )
            .await;
        if let Some(message) = page.get_element_by_id("message") {
            match started {
                Ok(()) => message.remove(),
                Err(error) => message
                    .set_text_content(Some(&format!("The playground could not start: {error:?}"))),
            }
        }
    });
}
