//! `blob-4k` in a game's picture: what each way of fitting in adds to it.

use ferrofx::wgpu::{CompareFunction, TextureFormat};
use ferrofx::{
    BubbleSettings, Bubbles, Camera, FlowArea, Fluid, FluidSettings, Fog, Lamp, Lighting, Material,
    Mesh, MetaballSettings, Metaballs, MotionVectors, ShadowMap, ShadowView, Target, ViewInput,
};
use ferrofx_demo::gpu::begin_pass;
use ferrofx_demo::shot::Effect;
use ferrofx_kit::reference::{Random, metaballs as field};
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec3, Vec4};

use crate::fog::halved;
use crate::host::{self, Host};
use crate::metaballs::{EYE, MovingBalls, camera};
use crate::timer::Timer;
use crate::{Outcome, Row, require};

#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    None,
    Shadows,
    NearLamps,
    FarLamps,
    Motion,
    Deferred,
    Oblique,
}

/// Four cascades of 1024 texels and a spot light's map, in one atlas. Nothing is drawn into it, so
/// all is lit, at the full cost.
fn shadowed(timer: &Timer) -> Outcome<Lighting> {
    let side = timer.size(1024, 16);
    let atlas = timer.gpu.attachment([5 * side, side], TextureFormat::Depth32Float, 1)?;
    let tile = |index: u32, toward: Vec3, projection: Mat4| {
        let view = look_at_mat4(3.0 * toward, Vec3::ZERO, Vec3::Y);
        ShadowView::new(Camera::new(view.to_cols_array_2d(), projection.to_cols_array_2d()), 0)
            .with_viewport([index * side, 0], [side; 2])
    };
    let toward = Vec3::new(0.3, 0.6, -0.7);
    let cascade = |index: u32| {
        let half = 0.25 * (1 << index) as f32;
        tile(index, toward, directx::orthographic(-half, half, -half, half, 6.0, 0.0))
    };
    let map = |views: Vec<_>| ShadowMap::new(&atlas, CompareFunction::Greater, views);
    let beam = tile(4, Vec3::NEG_Z, directx::perspective_infinite_reverse(1.2, 1.0, 0.1));
    let spot = Lamp::spot(-3.0 * Vec3::Z, [2.0; 3], Vec3::Z, [0.4, 0.6]);
    Ok(Lighting::default()
        .with_sun_direction(toward)
        .with_sun_shadow(map((0..4).map(cascade).collect()))
        .with_lamps([spot.with_shadow(map(vec![beam]))]))
}

/// 128 lamps with a range of 0.5, in a cube of this half width around `middle`.
fn lamps(middle: Vec3, half: f32) -> Lighting {
    let mut random = Random(1);
    let mut place = || middle + Vec3::from([(); 3].map(|()| random.between(-half, half)));
    let lamp = |_| Lamp::point(place(), [0.02; 3]).with_range(0.5);
    Lighting::default().with_lamps(Vec::from_iter((0..128).map(lamp)))
}

/// The same camera, with its near plane bent onto a slanted plane before the balls.
fn oblique(plain: Camera) -> Camera {
    let mut rows = Mat4::from_cols_array_2d(&plain.projection).transpose();
    rows.z_axis = 0.2 * Vec4::new(0.0, 0.6, -0.8, -0.3);
    Camera::new(plain.view, rows.transpose().to_cols_array_2d())
}

pub fn measure(timer: &Timer, feature: Feature) -> Outcome<Row> {
    let (gpu, size) = (&timer.gpu, timer.size([1920, 1080], [96, 54]));
    let mut input = ViewInput::new(camera(EYE, size), size);
    match feature {
        Feature::None | Feature::Motion => {}
        Feature::Shadows => input.lighting = shadowed(timer)?,
        Feature::NearLamps => input.lighting = lamps(Vec3::ZERO, 1.5),
        Feature::FarLamps => input.lighting = lamps(30.0 * Vec3::Z, 20.0),
        Feature::Deferred => input.deferred = true,
        Feature::Oblique => input.camera = oblique(input.camera),
    }
    let mut host = Host::new(gpu, input)?;
    let formats = [TextureFormat::Rg16Float, TextureFormat::Depth32Float];
    let target = Target::new(formats[0]).with_depth(formats[1], CompareFunction::Less);
    host.view
        .set_motion_vectors((feature == Feature::Motion).then(|| MotionVectors::new(target)))?;
    let attachment = |format| -> Outcome<_> {
        Ok(gpu.attachment(size, format, 1)?.create_view(&Default::default()))
    };
    let (vectors, depth) = (attachment(formats[0])?, attachment(formats[1])?);

    let mut balls = MovingBalls::new(gpu, field::blob(timer.size(4096, 300)));
    let mut metaballs = Metaballs::new(gpu.context(), &Default::default())?;
    let ours = host.time_added(
        timer,
        &mut metaballs,
        |metaballs, frame, view| {
            metaballs.set_ball_buffer(frame, balls.advance())?;
            metaballs.prepare(frame, view)?;
            if feature == Feature::Motion {
                let (color, clear) = (Some((&vectors, None)), Some((Vec3::ZERO, 1.0)));
                let mut pass = begin_pass(frame.encoder(), color, Some(&depth), clear);
                metaballs.draw_motion(&mut pass, view);
            }
            Ok(())
        },
        Metaballs::draw,
    )?;
    let picture = host.picture(gpu)?;
    let covered = host::count_covered(&picture);
    require(covered > picture.len() / 4, "few pixels are covered")?;
    Ok(Row {
        bytes: metaballs.gpu_bytes(),
        problem_bytes: size_of_val(balls.latest()) + host::COVERED_PIXEL_BYTES * covered,
        ..Row::new(ours, "binning, tracing, lighting and drawing", "drawing the shadow maps")
    })
}

/// What lies behind the water.
#[derive(Clone, Copy)]
pub enum Behind {
    /// 10,000 bubbles on a wall.
    Foam,
    /// A bank that fills the view.
    Fog,
}

/// The same balls as water, in front of another effect. That shows through it if it is prepared
/// after it.
pub fn water_over(timer: &Timer, behind: Behind, shows_through: bool) -> Outcome<Row> {
    let context = timer.gpu.context();
    match behind {
        Behind::Foam => {
            let corners = [[-2.0, -1.5], [2.0, -1.5], [2.0, 1.5], [-2.0, 1.5]];
            let corners = corners.map(|[x, y]| [x, y, 1.5]);
            let wall = Mesh::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]])?;
            let foam = Bubbles::new(context, &wall, &BubbleSettings::new(timer.size(10_000, 100)))?;
            water_and(timer, foam, Bubbles::gpu_bytes, shows_through)
        }
        Behind::Fog => {
            let air = Fluid::new(context, &FluidSettings::new([16; 2]).with_ambient_density(0.1))?;
            let mut fog = Fog::new(context, &halved(8.0))?;
            fog.set_flow(air.texture(), FlowArea::new([-4.0; 3], 8.0 * Vec3::X, 8.0 * Vec3::Z))?;
            water_and(timer, fog, Fog::gpu_bytes, shows_through)
        }
    }
}

fn water_and<E: Effect>(
    timer: &Timer,
    other: E,
    gpu_bytes: fn(&E) -> u64,
    shows_through: bool,
) -> Outcome<Row> {
    let (gpu, size) = (&timer.gpu, timer.size([1920, 1080], [96, 54]));
    let picture = gpu.attachment(size, host::COLOR_FORMAT, 1)?;
    let mut host =
        Host::new(gpu, ViewInput::new(camera(EYE, size), size).with_scene_color(&picture))?;
    let settings = MetaballSettings::default().with_material(Material::water());
    let mut both = (Metaballs::new(gpu.context(), &settings)?, other);
    let mut balls = MovingBalls::new(gpu, field::blob(timer.size(4096, 300)));
    let ours = host.time_added(
        timer,
        &mut both,
        |(water, other), frame, view| {
            water.set_ball_buffer(frame, balls.advance())?;
            match shows_through {
                true => water.prepare(frame, view).and(other.prepare(frame, view)),
                false => other.prepare(frame, view).and(water.prepare(frame, view)),
            }
        },
        |(water, other), pass, view| {
            water.draw(pass, view);
            other.draw(pass, view);
        },
    )?;
    let covered = host::count_covered(&host.picture(gpu)?);
    require(covered > (size[0] * size[1] / 4) as usize, "few pixels are covered")?;
    Ok(Row {
        bytes: both.0.gpu_bytes() + gpu_bytes(&both.1),
        problem_bytes: size_of_val(balls.latest()) + host::COVERED_PIXEL_BYTES * covered,
        ..Row::new(ours, "preparing and drawing both", "the view's own memory")
    })
}
