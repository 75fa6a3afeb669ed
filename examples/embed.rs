//! The smallest embedding. The host makes the device, the encoder and the pass.

use anstream::println;
use ferrofx::{Ball, Camera, Context, Metaballs, Target, View, ViewInput, wgpu};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Stands in for the host's own device and swapchain.
    let gpu = ferrofx::Headless::new()?;
    let (adapter, device, queue) = (gpu.adapter(), gpu.device(), gpu.queue());
    let (size, format) = ([72, 36], wgpu::TextureFormat::Rgba8UnormSrgb);
    let screen = gpu.attachment(size, format, 1)?;

    // Once.
    let context = Context::new(adapter, device, queue)?;
    let mut view = View::new(&context, Target::new(format))?;
    let mut blobs = Metaballs::new(&context, &Default::default())?;

    // Each frame: record into the host's encoder...
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut frame = context.frame(&mut encoder);
    let camera = Camera::look_at([0.0, 0.0, 4.0], [0.0; 3], 0.5, 2.0);
    view.update(&mut frame, &ViewInput::new(camera, size))?;
    let balls = [Ball::new([-0.7, 0.0, 0.0], 0.8), Ball::new([0.85, 0.0, 0.0], 0.6)];
    blobs.set_balls(&mut frame, &balls)?;
    blobs.prepare(&mut frame, &view)?;
    drop(frame);

    // ...and draw in the host's pass.
    let mut pass = begin_pass(&mut encoder, &screen);
    blobs.draw(&mut pass, &view);
    drop(pass);
    queue.submit([encoder.finish()]);

    let pixels = gpu.read(|frame| frame.read_texture(&screen))?;
    let shade = |pixel: &[u8]| char::from(b" .:-=+*#%@"[usize::from(pixel[1]) * 10 / 256]);
    for row in pixels.chunks(4 * size[0] as usize).step_by(2) {
        println!("{}", row.chunks(4).map(shade).collect::<String>());
    }
    assert!(pixels.iter().any(|&byte| byte > 0), "nothing was drawn");
    Ok(())
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    screen: &wgpu::Texture,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &screen.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations::default(),
        })],
        ..Default::default()
    })
}
