//! Puts bubbles on a glTF model, and renders it.

mod demo;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use demo::Outcome;
use demo::geometry::Prop;
use demo::host::{Host, Shot};
use demo::picture::Picture;
use ferrofx::{BubbleSettings, Bubbles, Headless, Model, PosedVertex};
use glam::{Vec2, Vec3, vec3};

/// Puts bubbles on the painted parts of a glTF model, and renders it to a PNG.
#[derive(Parser)]
#[command(allow_negative_numbers = true)]
struct Arguments {
    /// A .glb or .gltf file
    model: PathBuf,
    /// The animation [default: the rest pose]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// Seconds into the animation
    #[arg(long, value_name = "S", default_value_t = 0.0)]
    time: f32,
    /// How many bubbles
    #[arg(long, value_name = "N", default_value_t = 3000)]
    count: u32,
    /// The picture to write
    #[arg(long, value_name = "PNG", default_value = "bubbles.png")]
    out: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = demo::parse_size)]
    size: [u32; 2],
}

fn main() -> ExitCode {
    demo::report(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Outcome {
    let model = Model::load(&arguments.model)?;
    let pose = match &arguments.clip {
        Some(clip) => model.pose(model.find_clip(clip)?, arguments.time)?,
        None => model.mesh().rest_pose().clone(),
    };
    let gpu = Headless::new()?;
    let mut bubbles =
        Bubbles::new(gpu.context(), model.mesh(), &BubbleSettings::new(arguments.count))?;
    let posed = gpu.read(|frame| {
        bubbles.set_pose(frame, &pose)?;
        bubbles.read_vertices(frame)
    })?;
    Host::new(&gpu, arguments.size)
        .render(portrait(&model, &posed, &mut bubbles, arguments.size))?
        .save(&arguments.out)?;
    println!(
        "{} bubbles on {} triangles: {}",
        arguments.count,
        model.mesh().triangles().len(),
        arguments.out.display()
    );
    Ok(())
}

/// Looks at the model's longer side, from just far enough to see all of it.
fn portrait<'a>(
    model: &Model,
    posed: &[PosedVertex],
    bubbles: &'a mut Bubbles,
    size: [u32; 2],
) -> Shot<'a> {
    const FLOOR: Vec3 = vec3(0.1, 0.3, 0.36);
    const FOV_DEGREES: f32 = 25.0;
    let points = || {
        model
            .mesh()
            .triangles()
            .iter()
            .flatten()
            .map(|&vertex| Vec3::from(posed[vertex as usize].position))
    };
    let (low, high) = (points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max));
    let (focus, radius) = (low.midpoint(high), 0.5 * low.distance(high));
    let back = if high.z - low.z > high.x - low.x {
        vec3(0.85, 0.35, 0.45)
    } else {
        vec3(0.45, 0.35, 0.85)
    }
    .normalize();
    let right = Vec3::Y.cross(back).normalize();
    let slope = 0.85
        * (FOV_DEGREES / 2.0).to_radians().tan()
        * Vec2::new(size[0] as f32 / size[1] as f32, 1.0);
    let needed = |point: Vec3| {
        point.dot(back)
            + (Vec2::new(point.dot(right), point.dot(back.cross(right))).abs() / slope)
                .max_element()
    };
    let mut props = props(model, posed);
    props.push(Prop::floor(focus.with_y(low.y - 0.002 * radius), radius, FLOOR));
    Shot {
        eye: focus + back * points().map(|point| needed(point - focus)).fold(0.0, f32::max),
        focus,
        radius: 1.4 * radius,
        vertical_fov_degrees: FOV_DEGREES,
        lighting: demo::scenes::daylight(FLOOR).with_sun_direction(back + Vec3::Y - 0.6 * right),
        backdrop: 0.55 * FLOOR,
        props,
        effects: vec![bubbles],
    }
}

/// One for each material.
fn props(model: &Model, posed: &[PosedVertex]) -> Vec<Prop> {
    let mesh = model.mesh();
    let uv = |vertex: usize| mesh.uvs().map_or(Vec2::ZERO, |uvs| uvs[vertex].into());
    let prop = |(index, material): (u32, &ferrofx::ModelMaterial)| {
        let own = mesh
            .triangles()
            .iter()
            .zip(mesh.triangle_materials())
            .filter(|&(_, &used)| used == index);
        let color = Vec3::from_slice(&material.base_color);
        let texture = material.base_color_image.as_deref().and_then(Picture::decode);
        let fits = |picture: &Picture| picture.size.iter().all(|&side| side <= 8192);
        Prop {
            texture: texture.filter(fits),
            ..Prop::posed(posed, own.map(|(&triangle, _)| triangle).collect(), |vertex| {
                (color, uv(vertex))
            })
        }
    };
    (0..).zip(model.materials()).map(prop).collect()
}
