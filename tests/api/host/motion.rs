//! Motion vectors against the closed form: a pixel's ray meets a sphere, and that point is
//! projected as it is and as it was.

use ferrofx::wgpu::CompareFunction::{Greater, Less};
use ferrofx_kit::reference::half_texels;
use ferrofx_kit::reference::metaballs::unproject;
use glam::{Quat, Vec2, vec2, vec3};

use super::*;

const SIZE: [u32; 2] = [160, 120];
/// What a pixel holds if nothing wrote its vector.
const UNWRITTEN: f32 = -1000.0;

fn eye_at(eye: Vec3, target: Vec3) -> Camera {
    let lens = directx::perspective_infinite_reverse(0.8, 4.0 / 3.0, 0.05);
    camera(look_at_mat4(eye, target, Vec3::Y), lens)
}

fn still() -> Camera {
    eye_at(vec3(0.0, 0.5, 4.0), Vec3::ZERO)
}

fn pixel_of(camera: &Camera, point: Vec3) -> Vec2 {
    let ndc = clip_from_world(camera).project_point3(point).truncate();
    (0.5 + vec2(0.5, -0.5) * ndc) * glam::UVec2::from(SIZE).as_vec2()
}

/// A host that draws the effect's colour, and then its vectors against the same depth.
struct Film {
    gpu: Headless,
    canvas: Canvas,
    vectors: wgpu::Texture,
    input: ViewInput,
}

impl Film {
    fn new(gpu: &Headless) -> Self {
        let mut canvas = Canvas::with(gpu, SIZE, HALF, Greater, 1);
        let wanted = MotionVectors::new(Target::new(HALF).with_depth(DEPTH, Greater));
        canvas.view.set_motion_vectors(wanted.with_unit(MotionUnit::Pixels)).unwrap();
        let vectors = gpu.attachment(SIZE, HALF, 1).unwrap();
        Self { gpu: gpu.clone(), input: canvas.input(still()), canvas, vectors }
    }

    /// The next frame's vectors. Every frame has another jitter.
    fn next(&mut self, effect: &mut dyn Effect, camera: Camera) -> Vec<Vec2> {
        let jitter = (Vec2::from(self.input.jitter) + vec2(1.2, 0.9)).fract() - 0.5;
        self.input =
            self.canvas.input(camera).with_previous_camera(self.input.camera).with_jitter(jitter);
        shown(&mut self.canvas, effect, &self.input);
        self.redraw(effect)
    }

    fn redraw(&self, effect: &dyn Effect) -> Vec<Vec2> {
        let [vectors, depth] = [&self.vectors, &self.canvas.depth].map(|it| layer_of(it, 0));
        let draw = |frame: &mut Frame<'_>| {
            let (encoder, color) = (frame.encoder(), Some((&vectors, None)));
            drop(begin_pass(encoder, color, None, Some((Vec3::splat(UNWRITTEN), 0.0))));
            effect.draw_motion(
                &mut begin_pass(encoder, color, Some(&depth), None),
                &self.canvas.view,
            );
            frame.read_texture(&self.vectors)
        };
        let texels = half_texels(&self.gpu.read(draw).unwrap());
        texels.iter().map(|texel| vec2(texel[0], texel[1])).collect()
    }

    /// Holds the vectors on a sphere against where `before` says that each of its points was.
    #[track_caller]
    fn check(&self, vectors: &[Vec2], center: Vec3, radius: f32, before: impl Fn(Vec3) -> Vec3) {
        let (now, previous) = (self.input.camera, self.input.previous_camera.unwrap());
        let shift =
            Vec2::from(self.input.jitter) * vec2(2.0, -2.0) / glam::UVec2::from(SIZE).as_vec2();
        let jittered = camera(
            Mat4::IDENTITY,
            Mat4::from_translation(shift.extend(0.0)) * clip_from_world(&now),
        );
        let (mut count, mut worst) = (0, 0.0_f32);
        for (at, vector) in vectors.iter().enumerate() {
            let [near, far] =
                [1.0, 0.01].map(|depth| unproject(&jittered, SIZE, at, depth).as_vec3());
            let way = (far - near).normalize();
            let aside = (center - near).reject_from(way);
            // Short of the rim, where a ray's depth is ill-conditioned.
            if aside.length() < 0.9 * radius {
                let point =
                    center - aside - way * (radius * radius - aside.length_squared()).sqrt();
                let expected = pixel_of(&now, point) - pixel_of(&previous, before(point));
                (count, worst) = (count + 1, worst.max(vector.distance(expected)));
            }
        }
        println!("{count} pixels, worst {worst}");
        assert!(count > 100 && worst < 0.1, "{count} pixels are off by up to {worst}");
    }
}

fn set(gpu: &Headless, blobs: &mut Metaballs, centers: &[Vec3]) {
    let balls: Vec<_> = centers.iter().map(|&at| Ball::new(at, 0.5).with_blend(0.4)).collect();
    gpu.run(|frame| blobs.set_balls(frame, &balls)).unwrap();
}

#[test]
fn a_balls_vectors_follow_the_camera_the_transform_and_its_own_way() {
    let gpu = gpu();
    let settings = [
        MetaballSettings::default(),
        MetaballSettings::default().with_antialiasing(false),
        MetaballSettings::phone(),
    ];
    for settings in settings {
        let (mut film, mut blobs) =
            (Film::new(&gpu), Metaballs::new(gpu.context(), &settings).unwrap());
        let (start, ways) = ([-Vec3::X, Vec3::X], [vec3(0.3, 0.1, 0.2), vec3(0.1, -0.25, 0.0)]);
        set(&gpu, &mut blobs, &start);
        let first = film.next(&mut blobs, still());
        assert!(
            first.iter().all(|vector| [0.0, UNWRITTEN].contains(&vector.x))
                && first[0].x == UNWRITTEN
        );

        let now = [0, 1].map(|ball| start[ball] + ways[ball]);
        set(&gpu, &mut blobs, &now);
        let vectors = film.next(&mut blobs, still());
        (0..2).for_each(|ball| film.check(&vectors, now[ball], 0.5, |point| point - ways[ball]));
        let drawn = film.canvas.pixels();
        assert!(
            drawn.iter().zip(&vectors).all(|(pixel, it)| (pixel[3] > 0.0) == (it.x != UNWRITTEN))
        );
        // The smoothed rim moves too.
        assert!(vectors.iter().all(|vector| vector.length() > 5.0));

        let moved = eye_at(vec3(0.4, 0.7, 3.7), vec3(0.2, 0.1, 0.0));
        let vectors = film.next(&mut blobs, moved);
        (0..2).for_each(|ball| film.check(&vectors, now[ball], 0.5, |point| point));

        let turn = Quat::from_rotation_y(0.2);
        let place = Mat4::from_scale_rotation_translation(Vec3::splat(1.1), turn, 0.2 * Vec3::Y);
        blobs.set_transform(place.to_cols_array_2d()).unwrap();
        set(&gpu, &mut blobs, &start);
        let vectors = film.next(&mut blobs, still());
        let before = |point| place.inverse().transform_point3(point) + ways[0];
        film.check(&vectors, place.transform_point3(start[0]), 0.55, before);
    }
}

#[test]
fn last_frame_is_the_one_that_the_view_showed_however_often_calls_are_made() {
    let gpu = gpu();
    let (mut film, mut blobs) = (Film::new(&gpu), metaballs(&gpu, &[]));
    set(&gpu, &mut blobs, &[Vec3::ZERO]);
    film.next(&mut blobs, still());
    let way = vec3(0.3, 0.2, 0.0);
    set(&gpu, &mut blobs, &[-Vec3::Y]);
    set(&gpu, &mut blobs, &[way]);
    // A shadow map comes first, and a frame that is dropped.
    let mut dropped = encoder(&gpu);
    _ = blobs.read_report(&mut gpu.context().frame(&mut dropped)).unwrap();
    drop(dropped);
    cast(&gpu, &roof_shadow(&gpu, 8), &[], Some(&mut blobs));
    let vectors = film.next(&mut blobs, still());
    film.check(&vectors, way, 0.5, |point| point - way);
    gpu.run(|frame| blobs.prepare(frame, &film.canvas.view)).unwrap();
    assert!(film.redraw(&blobs) == vectors);
    let vectors = film.next(&mut blobs, still());
    film.check(&vectors, way, 0.5, |point| point);
}

#[test]
fn bodies_and_buffers_move_by_their_transforms_and_their_previous_centers() {
    let gpu = gpu();
    let (mut film, mut blobs) = (Film::new(&gpu), metaballs(&gpu, &[]));
    let ball = Ball::new([0.0; 3], 0.25).with_blend(0.1);
    let storage = |items: &[f32]| Gpu::from(&gpu).buffer(items, wgpu::BufferUsages::STORAGE);
    let plain = BallBuffer::new(&storage(bytemuck::cast_slice(&[ball])));
    let told = plain.clone().with_previous_centers(&storage(&[0.0, 0.2, 0.0, 0.0]));
    let (one, two) = ([ball], [ball, Ball::new([0.0, 50.0, 0.0], 0.25)]);
    let centers = [[0.0, -0.3, 0.0], [0.0; 3]];
    let home = |index: usize| vec3(0.8 * index as f32 - 1.6, 0.0, 0.0);
    let way = vec3(0.1, 0.15, -0.1);
    let mut show = |bodies: [Body<'_>; 5], offset: Vec3| {
        let place = |index| Mat4::from_translation(home(index) + offset).to_cols_array_2d();
        let placed =
            bodies.into_iter().enumerate().map(|(index, it)| it.with_transform(place(index)));
        gpu.run(|frame| blobs.set_bodies(frame, &Vec::from_iter(placed))).unwrap();
        film.next(&mut blobs, still())
    };
    let [plain, told] = [&plain, &told].map(Body::from_buffer);
    let bodies =
        |slice| [plain.clone(), Body::new(&one), told.clone(), Body::new(slice), Body::new(slice)];
    show(bodies(&one), Vec3::ZERO);
    let mut later = bodies(&two);
    later[4] = Body::new(&two).with_previous_centers(&centers);
    let vectors = show(later, way);
    for (index, was) in [0.0, 0.0, 0.2, 0.0, -0.3].into_iter().enumerate() {
        film.check(&vectors, home(index) + way, 0.25, |point| point - way + was * Vec3::Y);
    }

    let mut refused = |body: Body<'_>| gpu.run(|frame| blobs.set_bodies(frame, &[body]));
    assert_refused(
        refused(Body::new(&one).with_previous_centers(&centers)),
        &["previous_centers", "2"],
    );
    assert_refused(refused(plain.with_previous_centers(&centers)), &["previous_centers", "buffer"]);
    let short = BallBuffer::new(&storage(&[0.0; 16])).with_previous_centers(&storage(&[0.0; 4]));
    assert_refused(refused(Body::from_buffer(&short)), &["previous_centers", "32"]);
}

#[test]
fn a_ferrofluid_tells_its_previous_centers_through_drains_spawns_and_a_pause() -> Result<()> {
    let gpu = gpu();
    let settings = FerrofluidSettings::new(0.1).with_gravity([0.0; 3]).with_air_resistance(0.0);
    let mut liquid = Ferrofluid::new(gpu.context(), &settings)?;
    // Too far apart to feel each other. The drain takes one after another.
    let (velocity, dt) = (vec3(0.9, 0.0, 0.0), 1.0 / 50.0);
    let particle =
        |at: u8| Particle::new([-0.02 * f32::from(at), f32::from(at), 0.0]).with_velocity(velocity);
    gpu.run(|frame| liquid.add_particles(frame, &Vec::from_iter((0..20).map(particle))))?;
    liquid.set_drains(&[Shape::plane(0.1 * Vec3::X, -Vec3::X)])?;
    let shifts = |liquid: &Ferrofluid| {
        let balls = liquid.balls();
        let now: Vec<Ball> = ferrofx_kit::plain::read(&gpu, &balls.buffer);
        let before: Vec<glam::Vec4> =
            ferrofx_kit::plain::read(&gpu, &balls.previous_centers.unwrap());
        let shown = now.iter().zip(before).filter(|(ball, _)| ball.radius > 0.0);
        Vec::from_iter(shown.map(|(ball, before)| Vec3::from(ball.center) - before.truncate()))
    };
    for frame_index in 0..15 {
        gpu.run(|frame| {
            liquid.step(frame, dt)?;
            liquid.add_particles(frame, &[particle(100 + frame_index)])
        })?;
        let shifts = shifts(&liquid);
        assert!(shifts.iter().all(|shift| shift.distance(dt * velocity) < 1e-4), "{shifts:?}");
    }
    gpu.run(|frame| liquid.step(frame, 0.0))?;
    let paused = shifts(&liquid);
    assert!((16..30).contains(&paused.len()) && paused.iter().all(|&shift| shift == Vec3::ZERO));
    Ok(())
}

#[test]
fn a_skinned_bubbles_vectors_follow_its_bone_the_transform_and_the_camera() -> Result<()> {
    for gpu in both_devices() {
        let mesh = square().with_skin(vec!["root".into(), "arm".into()], &[[1]; 4], &[[1.0]; 4])?;
        let settings = BubbleSettings::new(1).with_radius([0.4; 2]).with_lift(0.5);
        let (mut film, mut bubbles) =
            (Film::new(&gpu), Bubbles::new(gpu.context(), &mesh, &settings)?);
        bubbles.set_style(&BubbleStyle::default().with_sorted(true))?;
        let rest = Vec3::from(gpu.read(|frame| bubbles.read_bubbles(frame))?[0].center);
        let vectors = film.next(&mut bubbles, still());
        film.check(&vectors, rest, 0.4, |point| point);

        let bone = Mat4::from_rotation_translation(Quat::from_rotation_y(0.4), -0.3 * rest);
        let place = Mat4::from_rotation_translation(Quat::from_rotation_z(0.2), 0.1 * Vec3::Z);
        let pose = Pose::new([Mat4::IDENTITY, bone].map(|it| it.to_cols_array_2d()));
        gpu.run(|frame| bubbles.set_pose(frame, &pose))?;
        bubbles.set_transform(place.to_cols_array_2d())?;
        let center = (place * bone).transform_point3(rest);
        let moved = eye_at(vec3(-0.3, 0.6, 4.2), Vec3::ZERO);
        let vectors = film.next(&mut bubbles, moved);
        film.check(&vectors, center, 0.4, |point| point - center + rest);
        let vectors = film.next(&mut bubbles, moved);
        film.check(&vectors, center, 0.4, |point| point);
    }
    Ok(())
}

#[test]
fn vectors_come_in_the_hosts_convention_and_only_where_the_effect_is_seen() {
    let gpu = gpu();
    let (mut film, mut blobs) = (Film::new(&gpu), metaballs(&gpu, &[Ball::new([0.0; 3], 0.8)]));
    let in_pixels = *film.canvas.view.motion_vectors().unwrap();
    let mut middle = |wanted: MotionVectors, wall_depth: f32| {
        film.canvas.view.set_motion_vectors(wanted).unwrap();
        film.canvas.clear_depth = wall_depth;
        (film.input.camera, film.input.jitter) = (eye_at(vec3(0.5, -0.2, 4.0), Vec3::X), [0.0; 2]);
        film.next(&mut blobs, still())[60 * 160 + 80]
    };
    let pixels = middle(in_pixels, 0.0);
    assert!(pixels.abs().min_element() > 3.0);
    let uv = pixels / vec2(160.0, 120.0);
    for (wanted, expected) in [
        (in_pixels.with_unit(MotionUnit::Uv), uv),
        (in_pixels.with_unit(MotionUnit::Ndc), uv * vec2(2.0, -2.0)),
        (in_pixels.with_scale([-1.0, 0.5]), pixels * vec2(-1.0, 0.5)),
    ] {
        assert!(middle(wanted, 0.0).distance(expected) < 3e-3 * expected.length(), "{wanted:?}");
    }
    assert_eq!(middle(in_pixels, 0.5).x, UNWRITTEN);

    let mut refused = |target| film.canvas.view.set_motion_vectors(MotionVectors::new(target));
    assert_refused(refused(Target::new(HALF)), &["motion vectors", "depth"]);
    assert_refused(
        refused(Target::new(TextureFormat::Rg8Unorm).with_depth(DEPTH, Less)),
        &["Rg8Unorm", "Rg16Float"],
    );
    assert_refused(refused(Target::new(HALF).with_depth(DEPTH, Less)), &["comparison", "Greater"]);
    let input = film.canvas.input(still());
    assert_refused(update(&gpu, &input.clone().with_jitter([0.0, 3.0])), &["jitter", "pixels"]);
    let flat = camera(Mat4::IDENTITY, Mat4::ZERO);
    assert_refused(
        update(&gpu, &input.with_previous_camera(flat)),
        &["previous_camera.projection"],
    );
}

#[test]
fn the_jitter_moves_every_effect_as_the_host_moves_its_own_picture() {
    let gpu = gpu();
    let mut canvas = Canvas::with(&gpu, [40, 30], HALF, Greater, 1);
    let jitter = vec2(0.4, -0.3);
    let shift = Mat4::from_translation((jitter * vec2(2.0 / 40.0, -2.0 / 30.0)).extend(0.0));
    let mut baked_in = eye_at(vec3(1.0, 3.0, 9.0), Vec3::ZERO);
    let steady = baked_in;
    baked_in.projection = (shift * Mat4::from_cols_array_2d(&steady.projection)).to_cols_array_2d();
    let mut effects = receivers(&gpu);
    effects[2].1 = Box::new(metaballs(&gpu, &[Ball::new([0.0; 3], 2.0)]));
    effects[3].1 = Box::new(fog(&gpu, &even().with_jitter(0.0), &[Some(1.0)]));
    for (name, mut effect) in effects {
        let inputs = [
            canvas.input(baked_in),
            canvas.input(steady),
            canvas.input(steady).with_jitter(jitter),
        ];
        let [expected, unmoved, moved] =
            inputs.map(|input| shown(&mut canvas, &mut *effect, &input));
        assert!(difference(&moved, &expected) < 0.02 * difference(&unmoved, &expected), "{name}");
    }
    let jittered = canvas.view.ray([3.0, 4.0]).unwrap();
    canvas.prepare(&canvas.input(steady), |_, _| Ok(()));
    assert_eq!(jittered, canvas.view.ray([3.0, 4.0]).unwrap());
}

#[test]
fn a_deformed_mesh_offers_last_frames_vertices() -> Result<()> {
    for gpu in both_devices() {
        let rig = DeformRig::new(&square(), &Default::default())?;
        let mut deform = Deform::new(gpu.context(), &rig)?;
        let mut last = gpu.read(|frame| deform.read_vertices(frame))?;
        let mut changes = 0;
        for strength in [0.2, 0.4, 0.4, 0.4, -0.1, -0.1] {
            let previous = gpu.run(|frame| {
                let previous = deform.remember_vertices(frame)?;
                deform.set_emitters(frame, &[Emitter::new([0.5, 0.5, 0.5], 1.0, strength)])?;
                Ok(previous)
            })?;
            assert_eq!(ferrofx_kit::plain::read::<DeformedVertex>(&gpu, &previous), last);
            let now = gpu.read(|frame| deform.read_vertices(frame))?;
            changes += u32::from(std::mem::replace(&mut last, now) != last);
        }
        assert_eq!(changes, 3);
    }
    Ok(())
}

/// The effect without its motion vectors.
struct Unfollowed<'a>(&'a mut Metaballs);

impl Effect for Unfollowed<'_> {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        self.0.prepare(frame, view)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.0.draw(pass, view);
    }

    fn opacity(&self) -> f32 {
        0.0
    }
}

/// A ghost of black liquid darkens the floor that it has crossed. Fine checks make that hard on a
/// resolve, and the yardstick is the picture that it settles on once the liquid stands still.
#[test]
fn under_the_demos_temporal_antialiasing_a_crossing_ferrofluid_leaves_no_ghost() -> Result<()> {
    use ferrofx_demo::geometry::Prop;
    use ferrofx_demo::host::{Host, Quality, Sun};
    use ferrofx_demo::shot::Shot;
    let gpu = gpu();
    let weightless = FerrofluidSettings::new(0.12).with_gravity([0.0; 3]).with_air_resistance(0.0);
    let mut liquid = Ferrofluid::new(gpu.context(), &weightless)?;
    let drops = [vec3(-1.3, 0.5, 0.0), vec3(-1.8, 1.1, 0.3), vec3(-0.8, 1.2, -0.3)];
    for drop in drops {
        gpu.run(|frame| liquid.spawn(frame, &Shape::sphere(drop, 0.3), 4.0 * Vec3::X))?;
    }
    let quality = Quality {
        lights: 2,
        sun: Sun::Cascades(1),
        sky_casts_shadows: false,
        shadow_size: 16,
        samples: 1,
        temporal: true,
    };
    let new = || Host::new(&Gpu::from(&gpu), quality);
    let (mut followed, mut unfollowed, mut settled) = (new()?, new()?, new()?);
    let mut blobs = metaballs(&gpu, &[]);
    blobs.set_settings(&MetaballSettings::default().with_material(Material::ferrofluid()))?;
    let render = |host: &mut Host, effect: &mut dyn Effect| {
        let shot = Shot {
            eye: vec3(0.0, 2.5, 4.0),
            focus: 0.8 * Vec3::Y,
            radius: 9.0,
            vertical_fov_degrees: 30.0,
            lighting: Lighting::default().with_sun_color([0.0; 3]).with_ambient([0.5; 3]),
            backdrop: Vec3::ONE,
            props: vec![Prop::floor(Vec3::ZERO, 1.0, Vec3::ONE).checkered(0.3, 180)],
            effects: vec![effect],
        };
        let mut encoder = encoder(&gpu);
        let color = host.render(&mut encoder, shot, [192, 96]).unwrap();
        gpu.submit(encoder).unwrap();
        half_texels(&gpu.read(|frame| frame.read_texture(&color)).unwrap())
    };
    let mut moving = [Vec::new(), Vec::new()];
    for _ in 0..24 {
        gpu.run(|frame| {
            liquid.step(frame, 1.0 / 60.0)?;
            blobs.set_ball_buffer(frame, &liquid.balls())
        })?;
        moving = [
            render(&mut followed, &mut blobs),
            render(&mut unfollowed, &mut Unfollowed(&mut blobs)),
        ];
    }
    let still = (0..24).map(|_| render(&mut settled, &mut blobs)).last().unwrap();
    // The floor just behind the drops, which they have all but left.
    let wake = |picture: &[[f32; 4]]| {
        picture
            .chunks(192)
            .skip(25)
            .take(47)
            .flat_map(|row| &row[30..72])
            .map(|it| it[1])
            .sum::<f32>()
    };
    let [with, without] = moving.map(|picture| wake(&picture) / wake(&still) - 1.0);
    println!("the wake's brightness is off by {with}, and by {without} without vectors");
    assert!(still.iter().filter(|pixel| pixel[1] < 0.2).count() > 1000);
    assert!(with.abs() < 0.01 && without < -0.05, "{with}, {without}");
    Ok(())
}
