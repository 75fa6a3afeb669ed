//! Puts bubbles on a glTF model, and renders it.

use std::path::PathBuf;
use std::process::ExitCode;

use anstream::println;
use clap::Parser;
use ferrofx::{
    BubbleSettings, BubbleStyle, Bubbles, Headless, Model, PaintChannel, PosedVertex, Region,
};
use ferrofx_demo::cli::{self, Outcome};
use ferrofx_demo::offline;
use ferrofx_demo::portrait::{portrait, props};
use ferrofx_demo::shot::Shot;
use glam::{DVec3, Vec3};
use serde_json::{Value, json};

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
    /// Where they go [default: the painted parts, or else everywhere]
    #[arg(long, value_name = "all|paint[:SET]|bone:PATTERN|material:PATTERN")]
    #[arg(value_parser = parse_region)]
    region: Option<Region>,
    /// Draws each bubble by itself, and not as a lather; so are more than 32,768
    #[arg(long)]
    separate: bool,
    /// The picture to write [default: bubbles.png, unless there is a report]
    #[arg(long, value_name = "PNG")]
    out: Option<PathBuf>,
    /// Writes the posed mesh's measures, and each bubble's point on the skin
    #[arg(long, value_name = "JSON")]
    report: Option<PathBuf>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = cli::parse_size)]
    size: [u32; 2],
}

fn main() -> ExitCode {
    cli::report(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Outcome {
    cli::require_distinct([
        Some(&arguments.model),
        arguments.out.as_ref(),
        arguments.report.as_ref(),
    ])?;
    let model = Model::load(&arguments.model)?;
    let pose = match &arguments.clip {
        Some(clip) => model.pose(model.find_clip(clip)?, arguments.time)?,
        None => model.mesh().rest_pose().clone(),
    };
    let gpu = Headless::new()?;
    let region = match arguments.region.clone() {
        // Plain `paint` finds the set behind any white filler, but there must be one.
        Some(Region::Auto) if model.mesh().paint(0).is_none() => {
            Region::Paint(0, PaintChannel::Brightness)
        }
        region => region.unwrap_or(Region::Auto),
    };
    let settings = BubbleSettings::new(arguments.count).with_region(region);
    let mut bubbles = Bubbles::new(gpu.context(), model.mesh(), &settings)?;
    let separate = BubbleStyle::default().with_sorted(true);
    let merges = !arguments.separate && bubbles.count() <= BubbleStyle::MAX_MERGED;
    bubbles.set_style(&if merges { BubbleStyle::lather() } else { separate })?;
    gpu.run(|frame| bubbles.set_pose(frame, &pose))?;
    let posed = gpu.read(|frame| bubbles.read_vertices(frame))?;
    println!("{} bubbles on {} triangles", bubbles.count(), model.mesh().triangles().len());

    if let Some(path) = &arguments.report {
        let mut report = measures(model.mesh().triangles(), &posed);
        report["anchors"] = json!(gpu.read(|frame| bubbles.read_anchors(frame))?);
        cli::write(path, format!("{report}\n").as_bytes())?;
    }
    if let Some(path) =
        arguments.out.clone().or(arguments.report.is_none().then(|| "bubbles.png".into()))
    {
        let shot = portrait(props(model.materials(), model.mesh(), &posed), arguments.size);
        offline::render(&gpu, Shot { effects: vec![&mut bubbles], ..shot }, arguments.size)?
            .save(&path)?;
        println!("{}", path.display());
    }
    Ok(())
}

fn parse_region(text: &str) -> Result<Region, String> {
    match text.split_once(':') {
        None if text == "all" => Some(Region::All),
        None if text == "paint" => Some(Region::Auto),
        Some(("paint", set)) => {
            set.parse().ok().map(|set| Region::Paint(set, PaintChannel::Brightness))
        }
        Some(("bone", pattern)) => Some(Region::Bones(pattern.into())),
        Some(("material", pattern)) => Some(Region::Materials(pattern.into())),
        _ => None,
    }
    .ok_or_else(|| "expected all, paint, paint:SET, bone:PATTERN or material:PATTERN".into())
}

fn measures(triangles: &[[u32; 3]], posed: &[PosedVertex]) -> Value {
    let (mut area, mut moment, mut low, mut high) = (0.0, DVec3::ZERO, DVec3::MAX, DVec3::MIN);
    for triangle in triangles {
        let [a, b, c] =
            triangle.map(|vertex| Vec3::from(posed[vertex as usize].position).as_dvec3());
        let own = (b - a).cross(c - a).length() / 2.0;
        (area, moment) = (area + own, moment + own * (a + b + c) / 3.0);
        (low, high) = (low.min(a).min(b).min(c), high.max(a).max(b).max(c));
    }
    let centroid = if area > 0.0 { moment / area } else { low.midpoint(high) };
    json!({
        "triangles": triangles.len(),
        "area": area,
        "centroid": centroid.to_array(),
        "min": low.to_array(),
        "max": high.to_array(),
    })
}
