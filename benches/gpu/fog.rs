//! Fog in a game's light, drawn.

use ferrofx::wgpu::{CompareFunction, TextureFormat};
use ferrofx::{
    Brush, Camera, Fluid, FluidSettings, Fog, FogSettings, Lamp, Lighting, ShadowMap, ShadowView,
    Sky, Solid, ViewInput,
};
use ferrofx_kit::reference::Random;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Quat, Vec2, Vec3, vec3};

use crate::fluid::{STEP, stir};
use crate::host::{COLOR_BYTES, DEPTH_BYTES, Host};
use crate::timer::Timer;
use crate::{Outcome, Row, require};

pub const HD: [u32; 2] = [1920, 1080];
/// A texel of [`Fluid::texture`].
const FLOW_TEXEL_BYTES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    None,
    /// Two more in the same place, each a third as thick.
    Banks,
    /// For the host's glass.
    Haze,
    /// 32 more, of which about four reach any point.
    Lamps,
}

/// What the manual advises for a game on a PC.
pub fn halved(height: f32) -> FogSettings {
    FogSettings::new(height).with_downscale(2).with_temporal_frames(16)
}

fn camera(view: Mat4, projection: Mat4) -> Camera {
    Camera::new(view.to_cols_array_2d(), projection.to_cols_array_2d())
}

/// Looks at `focus` from `eye`, under a sun with three cascades, a flashlight with a shadow map,
/// and these lamps. The maps are empty, so all is lit, at the full cost.
pub fn input(
    timer: &Timer,
    size: [u32; 2],
    [eye, focus, up]: [Vec3; 3],
    lamps: &[Lamp],
) -> Outcome<ViewInput> {
    let (side, reach) = (timer.size(1024, 16), eye.distance(focus));
    let atlas = timer.gpu.attachment([4 * side, side], TextureFormat::Depth32Float, 1)?;
    let tile = |index: u32, from: Vec3, projection: Mat4| {
        ShadowView::new(camera(look_at_mat4(from, focus, up), projection), 0)
            .with_viewport([index * side, 0], [side; 2])
    };
    let sun = Vec3::new(0.3, 0.6, 0.5);
    let cascade = |index: u32| {
        let half = 0.4 * reach * 3_f32.powi(index as i32);
        let projection = directx::orthographic(-half, half, -half, half, 10.0 * reach, 0.0);
        tile(index, focus + 5.0 * reach * sun, projection)
    };
    let map = |views: Vec<_>| ShadowMap::new(&atlas, CompareFunction::Greater, views);
    let hand = eye + 0.04 * ((focus - eye).cross(up) - reach * up);
    let beam = tile(3, hand, directx::perspective_infinite_reverse(0.7, 1.0, 0.01 * reach));
    let flashlight = Lamp::spot(hand, [0.5 * reach * reach; 3], focus - hand, [0.2, 0.35]);
    let flashlight = flashlight.with_range(3.0 * reach).with_shadow(map(vec![beam]));
    let lighting = Lighting::default()
        .with_sky(Sky::default().with_up(up))
        .with_sun_direction(sun)
        .with_sun_shadow(map((0..3).map(cascade).collect()))
        .with_lamps([lamps, &[flashlight]].concat());
    let projection = directx::perspective_infinite_reverse(0.7, 16.0 / 9.0, 0.02 * reach);
    let input = ViewInput::new(
        camera(look_at_mat4(eye, focus, up), projection),
        timer.size(size, [96, 54]),
    );
    Ok(input.with_lighting(lighting))
}

/// Times the fogs, which must cover this share of the view.
fn drawn(
    timer: &Timer,
    fluid: &Fluid,
    mut fogs: Vec<Fog>,
    input: ViewInput,
    extra: Extra,
    share: f32,
) -> Outcome<Row> {
    fogs.iter_mut().try_for_each(|fog| fog.set_flow(fluid.texture(), fluid.area()))?;
    let mut host = Host::reversed(&timer.gpu, input)?;
    let ours = host.time_added(
        timer,
        &mut fogs,
        |fogs, frame, view| {
            fogs.iter_mut().try_for_each(|fog| fog.step(frame, STEP))?;
            fogs.iter_mut().try_for_each(|fog| fog.prepare(frame, view))?;
            (extra == Extra::Haze).then(|| view.haze(frame)).transpose().map(drop)
        },
        |fogs, pass, view| fogs.iter().for_each(|fog| fog.draw(pass, view)),
    )?;
    let pixels = host.picture(&timer.gpu)?;
    let foggy = pixels.iter().filter(|pixel| pixel[3] > 0.1 && pixel[1] > 0.01).count();
    require(foggy as f32 > share * pixels.len() as f32, "the fog does not fill the view")?;
    let flow_texels = (fluid.texture().width() * fluid.texture().height()) as usize;
    Ok(Row {
        // The others share the first one's march.
        bytes: fogs[0].gpu_bytes(),
        // Blending reads the host's colour too.
        problem_bytes: FLOW_TEXEL_BYTES * flow_texels
            + (DEPTH_BYTES + 2 * COLOR_BYTES) * pixels.len(),
        ..Row::new(
            ours,
            "carrying the billows, lighting, marching and drawing",
            "the fluid's step, and the host's own passes",
        )
    })
}

/// A camera over a stirred bank that fills its view, with two lamps that reach all of it.
pub fn from_above(timer: &Timer, size: [u32; 2], look: FogSettings, extra: Extra) -> Outcome<Row> {
    let gpu = &timer.gpu;
    let air = FluidSettings::new([timer.size(256, 32); 2]).with_ambient_density(0.7);
    let mut fluid = Fluid::new(gpu.context(), &air)?;
    gpu.run(|frame| {
        (0..60_u8).try_for_each(|index| stir(&mut fluid, frame, f32::from(index) * STEP))
    })?;
    let banks: u8 = if extra == Extra::Banks { 3 } else { 1 };
    let look = look.clone().with_up(Vec3::Z).with_extinction(look.extinction / f32::from(banks));
    let fogs = (0..banks).map(|_| Fog::new(gpu.context(), &look)).collect::<Result<_, _>>()?;

    let mut lamps = [0.3, 0.7].map(|x| Lamp::point([x, 0.4, 0.06], [0.01; 3])).to_vec();
    let mut random = Random(1);
    let mut place = || vec3(random.between(0.0, 1.0), random.between(0.0, 1.0), 0.06);
    let more = (0..32).filter(|_| extra == Extra::Lamps);
    lamps.extend(more.map(|_| Lamp::point(place(), [0.002; 3]).with_range(0.2)));
    let input = input(timer, size, [vec3(0.5, 0.05, 0.3), vec3(0.5, 0.35, 0.0), Vec3::Z], &lamps)?;
    drawn(timer, &fluid, fogs, input, extra, 0.9)
}

/// A walker's view of coloured fog on hills, to the horizon.
pub fn at_eye_level(timer: &Timer, look: FogSettings) -> Outcome<Row> {
    const SIDE: u32 = 201;
    let gpu = &timer.gpu;
    let hills = |at: u32| {
        let place = Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) - 100.0;
        2.0 * (place / 7.0).map(f32::sin).element_product()
    };
    let heights: Vec<f32> = (0..SIDE * SIDE).map(hills).collect();
    let terrain = Solid::terrain(gpu.context(), &heights, [SIDE; 2], [200.0; 2])?;
    let ground = terrain.instance([-100.0, 0.0, -100.0], Quat::IDENTITY, Vec3::ONE);
    let air = FluidSettings::new([timer.size(256, 32); 2]).with_floor(Vec3::ZERO, 48.0);
    let mut fluid = Fluid::new(gpu.context(), &air.with_fog_bank(1.5).with_ground(ground))?;
    gpu.run(|frame| {
        fluid.paint(frame, &[Brush::burst([0.0, 0.5, -6.0], 2.0)], 1.0)?;
        fluid.step(frame, 4.0 * STEP)
    })?;
    let look = look.with_ground(ground).with_edge_fade(6.0).with_distant_density(1.0);
    let mut fog = Fog::new(gpu.context(), &look)?;
    fog.set_dye(Some(fluid.dye_texture()))?;
    let lamps = [-3.0, 4.0].map(|x| Lamp::point([x, 2.0, -7.0], [3.0; 3]).with_range(8.0));
    let input = input(timer, HD, [vec3(0.0, 1.7, 0.0), vec3(0.0, 0.7, -10.0), Vec3::Y], &lamps)?;
    drawn(timer, &fluid, vec![fog], input, Extra::None, 0.55)
}
