//! Sponges, running water, and the coat that they wet.

use ferrofx_kit::meshes::sphere;
use wgpu::util::DeviceExt;

use super::*;

/// Holds what a scrub wipes, and then what it lathers, against a distance to its tool in the world.
fn assert_touches(
    pet: &mut Pet,
    place: Mat4,
    scrub: &Scrub,
    slack: f32,
    distance: impl Fn(Vec3) -> f32,
) {
    pet.bubbles.set_transform(place.to_cols_array_2d()).unwrap();
    pet.run(Bubbles::reset);
    let whole = pet.gpu.read(|frame| pet.bubbles.read_bubbles(frame)).unwrap();
    pet.run(|bubbles, frame| bubbles.wipe_with(frame, scrub));
    let wiped = pet.radii_after(1.0);
    pet.run(|bubbles, frame| bubbles.wipe_all(frame).and(bubbles.lather_with(frame, scrub)));
    let lathered = pet.radii_after(1.0);
    let scale = place.determinant().cbrt();
    for ((whole, wiped), lathered) in whole.iter().zip(&wiped).zip(lathered) {
        let gap = distance(place.transform_point3(whole.center.into())) - scale * whole.radius;
        assert!((*wiped == 0.0) == (gap < 0.0) || gap.abs() < slack, "{whole:?}: {gap}");
        assert_eq!(wiped + lathered, whole.radius);
    }
    let share = wiped.iter().filter(|&&radius| radius == 0.0).count() as f32 / whole.len() as f32;
    assert!((0.02..0.8).contains(&share), "{share}");
}

fn aside() -> Mat4 {
    Mat4::from_scale_rotation_translation(Vec3::splat(2.0), Quat::from_rotation_z(0.5), Vec3::X)
}

fn ball_buffer(gpu: &Headless, balls: &[Ball]) -> BallBuffer {
    BallBuffer::new(&gpu.device().create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(balls),
        usage: wgpu::BufferUsages::STORAGE,
    }))
}

#[test]
fn shapes_wipe_and_lather_exactly_what_they_touch_all_along_their_way() {
    for mut pet in on_both_paths(&square(), &BubbleSettings::new(5000)) {
        let hand =
            [Shape::sphere([2.0, 0.0, 0.2], 0.5), Shape::cuboid(Vec3::ZERO, [0.3, 0.6, 1.0])];
        assert_touches(&mut pet, aside(), &Scrub::shapes(hand).with_reach(0.1), 1e-4, |point| {
            let to_box = (point.abs() - vec3(0.3, 0.6, 1.0)).max(Vec3::ZERO).length();
            to_box.min(point.distance(vec3(2.0, 0.0, 0.2)) - 0.5) - 0.1
        });
        // In a space of its own, which is half as large. It has come from x = 0 to x = 2.
        let flung = Scrub::shapes([Shape::sphere([4.0, 0.0, 0.0], 0.4)])
            .with_travel([4.0, 0.0, 0.0])
            .with_transform(Mat4::from_scale(Vec3::splat(0.5)).to_cols_array_2d());
        // Strides of 1/16 leave scallops of that squared, over 8 radii.
        assert_touches(&mut pet, aside(), &flung, 2.5e-3, |point| {
            point.distance(point.x.clamp(0.0, 2.0) * Vec3::X) - 0.2
        });
    }
}

#[test]
fn a_solid_made_from_a_mesh_is_a_sponge() {
    let [mut pet, _] = on_both_paths(&square(), &BubbleSettings::new(5000));
    let ball = solid_of(&pet.gpu, &sphere(1.0, 16), 40);
    let sponge = Scrub::shapes([ball.instance([1.5, 0.0, 0.3], Quat::IDENTITY, [0.8; 3])]);
    assert_touches(&mut pet, aside(), &sponge, 0.01, |point| {
        point.distance(vec3(1.5, 0.0, 0.3)) - 0.8
    });
    let settings = BubbleSettings::new(9).with_force_cpu(true);
    let mut on_cpu = Bubbles::new(pet.gpu.context(), &square(), &settings).unwrap();
    assert_refused(pet.gpu.run(|frame| on_cpu.wipe_with(frame, &sponge)), &["force_cpu"]);
    drop(ball);
    assert_refused(pet.gpu.run(|frame| pet.bubbles.wipe_with(frame, &sponge)), &["shapes[0]"]);
}

#[test]
fn a_buffer_of_balls_wipes_what_trying_every_ball_does() {
    let [mut pet, mut weak] = on_both_paths(&square(), &BubbleSettings::new(3000));
    let mut random = ferrofx_kit::reference::Random(3);
    let mut drop = |_| {
        let center = Vec3::from([(); 3].map(|()| random.between(-2.0, 2.0))) + Vec3::X;
        Ball::new(center, random.between(0.0, 0.12))
    };
    let mut balls: Vec<Ball> = (0..2500).map(&mut drop).collect();
    let live = balls[8..1700].to_vec();
    // The first word is the count. Those after it are not numbers, or have no size.
    balls[0] = Ball::new([f32::from_bits(1700), 0.0, 9.0], 0.0);
    for (ball, radius) in
        balls[1..8].iter_mut().zip([f32::NAN, f32::INFINITY, -1.0, 0.0, 2e9, 9.0, 9.0])
    {
        *ball = Ball::new([if radius == 9.0 { f32::NAN } else { 0.0 }, 0.0, 0.0], radius);
    }
    let buffer = ball_buffer(&pet.gpu, &balls);
    let water = Scrub::balls(&buffer.clone().with_count(&buffer.buffer, 0));
    assert_touches(&mut pet, aside(), &water, 1e-4, |point| {
        live.iter().map(|ball| point.distance(ball.center.into()) - ball.radius).fold(9.0, f32::min)
    });

    let wipe = |pet: &mut Pet, scrub| pet.gpu.run(|frame| pet.bubbles.wipe_with(frame, &scrub));
    assert_refused(wipe(&mut weak, water.clone()), &["buffer of balls"]);
    assert_refused(wipe(&mut pet, water.with_reach(-1.0)), &["reach"]);
    assert_refused(wipe(&mut pet, Scrub::balls(&buffer.with_capacity(2501))), &["ball buffer"]);
    assert_refused(wipe(&mut pet, Scrub::shapes([Shape::sphere(Vec3::ZERO, 1.0); 257])), &["256"]);
}

impl Pet {
    fn coat_after(&mut self, dt: f32) -> Vec<Coat> {
        let read =
            |frame: &mut Frame<'_>| self.bubbles.step(frame, dt).and(self.bubbles.read_coat(frame));
        self.gpu.read(read).unwrap()
    }
}

/// A ball with soap on its upper half.
fn capped() -> (Mesh, BubbleSettings) {
    let mesh = sphere(1.0, 16);
    let upper = mesh.positions().iter().map(|point| f32::from(point[1] > 0.0)).collect();
    (mesh, BubbleSettings::new(2000).with_region(Region::Weights(upper)).with_keeps_coat(true))
}

#[test]
fn the_coat_is_soapy_under_bubbles_stays_wet_after_them_and_dries() {
    let (mesh, settings) = capped();
    let [on_gpu, on_cpu] = on_both_paths(&mesh, &settings).map(|mut pet| {
        pet.bubbles
            .set_style(&BubbleStyle::default().with_dry_seconds(10.0).with_leave_seconds(0.0))
            .unwrap();
        let before = pet.coat_after(1.0);
        let left = Scrub::shapes([Shape::plane(Vec3::ZERO, Vec3::X)]);
        pet.run(|bubbles, frame| bubbles.wipe_with(frame, &left));
        let (after, dry) = (pet.coat_after(4.0), pet.coat_after(6.0));
        for (at, &[x, y, _]) in mesh.positions().iter().enumerate() {
            let expected = match (x, y) {
                (_, ..-0.25) => [[0.0; 2]; 3],
                (0.3.., 0.2..) => [[1.0; 2]; 3],
                (..-0.2, 0.2..) => [[1.0; 2], [0.0, 0.6], [0.0; 2]],
                _ => continue,
            };
            for (coat, [soap, wetness]) in [before[at], after[at], dry[at]].iter().zip(expected) {
                assert_near(coat.soap, soap, 0.05);
                assert_near(coat.wetness, wetness, 0.05);
            }
        }
        pet.run(|bubbles, frame| bubbles.reset(frame).and(bubbles.wipe_all(frame)));
        assert!(pet.coat_after(0.0).iter().all(|coat| *coat == Coat::default()));
        assert!(pet.bubbles.coat_buffer().unwrap().usage().contains(wgpu::BufferUsages::VERTEX));
        after
    });
    for (a, b) in on_gpu.iter().zip(on_cpu) {
        assert!((a.soap - b.soap).abs() < 1e-5 && (a.wetness - b.wetness).abs() < 1e-5);
    }
}

#[test]
fn water_wets_skin_that_has_no_soap_and_a_dry_sponge_does_not() {
    let (mesh, settings) = capped();
    let [on_gpu, on_cpu] = on_both_paths(&mesh, &settings);
    let drop = Scrub::shapes([Shape::sphere(-Vec3::Y, 0.4)]);
    let balls = Scrub::balls(&ball_buffer(&on_gpu.gpu, &[Ball::new(-Vec3::Y, 0.4)]));
    for (mut pet, water) in [(on_gpu, balls), (on_cpu, drop.clone().with_wets(true))] {
        for (scrub, wetness) in [(&drop, 0.0), (&water, 1.0)] {
            // The time before the touch must not dry it.
            pet.run(|bubbles, frame| bubbles.step(frame, 9.0).and(bubbles.wipe_with(frame, scrub)));
            for (coat, &point) in pet.coat_after(0.0).iter().zip(mesh.positions()) {
                match Vec3::from(point).distance(-Vec3::Y) {
                    ..0.4 => assert_eq!([coat.soap, coat.wetness], [0.0, wetness]),
                    0.6..1.0 => assert_eq!(coat.wetness, 0.0),
                    _ => {}
                }
            }
        }
    }
    let [mut bare, _] = on_both_paths(&square(), &BubbleSettings::new(9));
    assert_refused(bare.gpu.run(|frame| bare.bubbles.read_coat(frame)), &["keeps_coat"]);
}
