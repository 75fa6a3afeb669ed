//! Metaballs as games have them, drawn in a host's frame: small, hidden, or many.

use std::f32::consts::TAU;

use ferrofx::{Ball, Body, Lighting, Material, MetaballSettings, Metaballs, Sky, ViewInput};
use ferrofx_kit::reference::metaballs as field;
use glam::{Mat4, Vec2, Vec3};

use crate::host::{self, COVERED_PIXEL_BYTES, DEPTH_BYTES, Host};
use crate::metaballs::{EYE, MovingBalls, camera};
use crate::timer::{Timer, Timing};
use crate::{Outcome, Row, require};

/// From here a blob covers about 1% of the view.
const FAR_EYE: Vec3 = Vec3::new(0.0, 0.0, -18.0);
/// The depth of a wall just beyond the near plane.
const NEAR_WALL: f32 = 0.1;
/// A blob is solid at least this far from its middle, however few balls it has.
const CORE_RADIUS: f32 = 0.8;

/// How copies of a blob are given to the library.
#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    /// As the bodies of one effect.
    Bodies,
    /// As an effect for each.
    Effects,
}

pub fn small(timer: &Timer) -> Outcome<Row> {
    let mut scene = Scene::lone(timer, FAR_EYE)?;
    let ours = scene.time(timer)?;
    let picture = scene.host.picture(&timer.gpu)?;
    scene.check_outlines(&picture)?;
    Ok(scene.row(ours, COVERED_PIXEL_BYTES * host::count_covered(&picture)))
}

pub fn hidden(timer: &Timer) -> Outcome<Row> {
    let mut scene = Scene::lone(timer, EYE)?;
    // An empty picture proves something only if the blob shows without the wall.
    scene.time(timer)?;
    let unhidden = scene.host.picture(&timer.gpu)?;
    scene.check_outlines(&unhidden)?;
    scene.host.wall = NEAR_WALL;
    let ours = scene.time(timer)?;
    let picture = scene.host.picture(&timer.gpu)?;
    require(picture.iter().all(|&pixel| pixel == [0.0; 4]), "it shows through the wall")?;
    Ok(scene.row(ours, DEPTH_BYTES * host::count_covered(&unhidden)))
}

pub fn twenty(timer: &Timer, grouping: Grouping) -> Outcome<Row> {
    const COUNT: u8 = 20;
    let hue = |index: u8| Vec2::from_angle(TAU * f32::from(index) / f32::from(COUNT));
    let body = |index: u8| {
        let place =
            Vec3::new(5.0 * f32::from(index % 5) - 10.0, 4.0 * f32::from(index / 5) - 6.0, 0.0);
        let color = primaries().map(|primary| 0.5 + 0.45 * primary.dot(hue(index)));
        (place, Material::default().with_color(color))
    };
    let bodies: Vec<_> = (0..COUNT).map(body).collect();
    let mut scene = Scene::new(timer, FAR_EYE, field::blob(200), &bodies, grouping)?;
    let ours = scene.time(timer)?;
    let picture = scene.host.picture(&timer.gpu)?;
    let colors = scene.check_outlines(&picture)?;
    for (index, color) in (0..).zip(colors) {
        let seen: Vec2 = (0..3).map(|channel| color[channel] * primaries()[channel]).sum();
        let is_own = seen.angle_to(hue(index)).abs() < 0.5 * TAU / f32::from(COUNT);
        require(is_own, format_args!("body {index} has another's colour, {color}"))?;
    }
    Ok(scene.row(ours, COVERED_PIXEL_BYTES * host::count_covered(&picture)))
}

/// Where red, green and blue lie on the colour wheel.
fn primaries() -> [Vec2; 3] {
    [0.0, 1.0, 2.0].map(|third| Vec2::from_angle(TAU * third / 3.0))
}

/// Copies of one blob, each with its own transform and material.
struct Scene {
    host: Host,
    input: ViewInput,
    eye: Vec3,
    balls: MovingBalls,
    places: Vec<Vec3>,
    materials: Vec<Material>,
    grouping: Grouping,
    effects: Vec<Metaballs>,
}

impl Scene {
    fn lone(timer: &Timer, eye: Vec3) -> Outcome<Self> {
        let balls = field::blob(timer.size(4096, 300));
        Self::new(timer, eye, balls, &[(Vec3::ZERO, Material::default())], Grouping::Effects)
    }

    fn new(
        timer: &Timer,
        eye: Vec3,
        balls: Vec<Ball>,
        bodies: &[(Vec3, Material)],
        grouping: Grouping,
    ) -> Outcome<Self> {
        let (gpu, size) = (&timer.gpu, timer.size([1920, 1080], [192, 108]));
        let settings = MetaballSettings::default().with_depth_culling(true);
        let whole = [(Vec3::ZERO, Material::default())];
        let effects = if grouping == Grouping::Bodies { &whole } else { bodies };
        let effect = |&(place, material): &(Vec3, Material)| {
            let mut effect =
                Metaballs::new(gpu.context(), &settings.clone().with_material(material))?;
            effect.set_transform(Mat4::from_translation(place).to_cols_array_2d())?;
            Ok(effect)
        };
        // Light without a tint leaves each body the hue of its material.
        let sky = Sky::new([0.3; 3], [0.75; 3], [0.1; 3]);
        let lighting = Lighting::default().with_sun_color([0.85; 3]).with_sky(sky);
        let input = ViewInput::new(camera(eye, size), size).with_lighting(lighting);
        Ok(Self {
            host: Host::new(gpu, input.clone())?,
            input,
            eye,
            balls: MovingBalls::new(gpu, balls),
            places: bodies.iter().map(|body| body.0).collect(),
            materials: bodies.iter().map(|body| body.1).collect(),
            grouping,
            effects: effects.iter().map(effect).collect::<Outcome<_>>()?,
        })
    }

    fn time(&mut self, timer: &Timer) -> Outcome<Timing> {
        self.host.time_added(
            timer,
            &mut self.effects,
            |effects, frame, view| {
                let balls = self.balls.advance();
                let body = |(&place, &material)| {
                    let transform = Mat4::from_translation(place).to_cols_array_2d();
                    Body::from_buffer(balls).with_transform(transform).with_material(material)
                };
                effects.iter_mut().try_for_each(|effect| {
                    if self.grouping == Grouping::Bodies {
                        let bodies = self.places.iter().zip(&self.materials).map(body);
                        effect.set_bodies(frame, &bodies.collect::<Vec<_>>())?;
                    } else {
                        effect.set_ball_buffer(frame, balls)?;
                    }
                    effect.prepare(frame, view)
                })
            },
            |effects, pass, view| effects.iter().for_each(|effect| effect.draw(pass, view)),
        )
    }

    /// Requires that each body's core is drawn, and nothing beyond the reach of any ball. Gives
    /// each core's mean colour.
    fn check_outlines(&self, picture: &[[f32; 4]]) -> Outcome<Vec<Vec3>> {
        // With more, the card would idle for long enough to need waking.
        const ENOUGH_SAMPLES: usize = 100_000;
        let reach = |ball: &Ball| Vec3::from(ball.center).length() + ball.radius + ball.blend;
        let reach = self.balls.latest().iter().map(reach).fold(0.0, f32::max);
        let mut cores = vec![Vec::new(); self.places.len()];
        // An odd stride does not keep to a few columns.
        for (index, pixel) in
            picture.iter().enumerate().step_by((picture.len() / ENOUGH_SAMPLES) | 1)
        {
            let end = field::unproject(&self.input.camera, self.input.size, index, 1.0);
            let direction = (end.as_vec3() - self.eye).normalize();
            let gap = |&place: &Vec3| (place - self.eye).cross(direction).length();
            if let Some(body) = self.places.iter().position(|place| gap(place) < CORE_RADIUS) {
                require(host::is_covered(pixel), format_args!("body {body} lacks pixel {index}"))?;
                cores[body].push(Vec3::from_slice(pixel));
            } else if self.places.iter().all(|place| gap(place) > reach) {
                require(*pixel == [0.0; 4], format_args!("pixel {index} is beside every body"))?;
            }
        }
        let mean = |core: &Vec<Vec3>| core.iter().sum::<Vec3>() / core.len() as f32;
        let colors: Vec<Vec3> = cores.iter().map(mean).collect();
        require(
            colors.iter().all(|color| color.element_sum() > 0.1),
            "a body is dark or out of view",
        )?;
        Ok(colors)
    }

    fn row(&self, ours: Timing, pixel_bytes: usize) -> Row {
        Row {
            bytes: self.effects.iter().map(Metaballs::gpu_bytes).sum(),
            problem_bytes: self.places.len() * size_of_val(self.balls.latest()) + pixel_bytes,
            ..Row::new(ours, "binning, tracing, lighting and drawing", "the host's own passes")
        }
    }
}
