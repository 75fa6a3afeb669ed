use ferrofx::{Bubble, BubbleSettings, Bubbles, Channel, Headless, Mesh, Pose, Region};
use glam::{Mat4, Quat, Vec3, vec3};

use crate::support::*;

/// The bubbles in a pose, which the GPU and CPU paths must agree on.
pub fn placed(gpu: &Headless, mesh: &Mesh, settings: &BubbleSettings, pose: &Pose) -> Vec<Bubble> {
    let [on_gpu, on_cpu] = [false, true].map(|force_cpu| {
        let mut bubbles =
            Bubbles::new(gpu.context(), mesh, &settings.clone().with_force_cpu(force_cpu)).unwrap();
        gpu.read(|frame| bubbles.set_pose(frame, pose).and_then(|()| bubbles.read_bubbles(frame)))
            .unwrap()
    });
    assert_eq!([on_gpu.len(), on_cpu.len()], [settings.count as usize; 2]);
    let size = on_cpu.iter().map(|bubble| Vec3::from(bubble.center).length()).fold(1.0, f32::max);
    for (a, b) in on_gpu.iter().zip(&on_cpu) {
        assert!(
            Vec3::from(a.center).distance(b.center.into()) < 1e-5 * size && a.radius == b.radius,
            "{a:?} {b:?}"
        );
    }
    on_gpu
}

fn at_rest(gpu: &Headless, mesh: &Mesh, settings: &BubbleSettings) -> Vec<Bubble> {
    placed(gpu, mesh, settings, mesh.rest_pose())
}

fn pose(joints: &[Mat4]) -> Pose {
    Pose::new(joints.iter().map(Mat4::to_cols_array_2d).collect::<Vec<_>>())
}

#[test]
fn triangles_get_bubbles_by_their_area() {
    let corners = vec![
        [-2.0, 0.0, 0.0],
        [-1.0, 0.0, 0.0],
        [-2.0, 1.0, 0.0],
        [0.0, 0.0, 0.0],
        [10.0, 0.0, 0.0],
        [0.0, 10.0, 0.0],
    ];
    let mesh = Mesh::new(corners, vec![[0, 0, 1], [0, 1, 2], [3, 4, 5], [3, 3, 3]]).unwrap();
    let bubbles = at_rest(&gpu(), &mesh, &BubbleSettings::new(10_100));
    assert_near(bubbles.iter().filter(|bubble| bubble.center[0] < 0.0).count() as f64, 100, 1.0);
}

#[test]
fn a_painted_gradient_gives_a_matching_density() {
    let (black, red) = ([0.0, 1.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]);
    let mesh = square().with_paint(vec![black, red, red, black]).unwrap();
    let bubbles = at_rest(
        &gpu(),
        &mesh,
        &BubbleSettings::new(40_000).with_region(Region::Paint(0, Channel::Red)),
    );
    for x in [-0.5, 0.0, 0.5] {
        let share = bubbles.iter().filter(|bubble| bubble.center[0] < x).count() as f64 / 40_000.0;
        assert_near(share, (0.5 + 0.5 * x).powi(2), 0.007);
    }
}

#[test]
fn bubbles_follow_blended_joints_and_morphs() {
    let mesh = square()
        .with_skin(
            vec!["left".into(), "right".into()],
            &[[0, 1]; 4],
            &[[0.99, 0.0], [0.0, 2.0], [0.0, 2.0], [0.99, 0.0]],
        )
        .and_then(|mesh| mesh.with_morph_target(&[[0.0, 0.0, 2.0]; 4], None))
        .unwrap();
    let (gpu, settings) = (gpu(), BubbleSettings::new(100).with_lift(0.0));
    let stretched = pose(&[
        Mat4::from_translation(1000.0 * Vec3::Y),
        Mat4::from_translation(vec3(2.0, 1000.0, 0.0)),
    ])
    .with_morph_weights([0.25]);
    for (moved, rest) in
        placed(&gpu, &mesh, &settings, &stretched).iter().zip(at_rest(&gpu, &mesh, &settings))
    {
        let [x, y, _] = rest.center;
        assert!(Vec3::from(moved.center).distance(vec3(2.0 * x + 1.0, y + 1000.0, 0.5)) < 1e-3);
    }
}

#[test]
fn bubbles_lift_along_the_normal_of_a_stretched_or_mirrored_surface() {
    let (gpu, settings) = (gpu(), BubbleSettings::new(20).with_radius([0.1, 0.3]).with_lift(1.0));
    for scale in [vec3(3.0, 1.0, 0.5), vec3(-3.0, 1.0, 0.5), Vec3::splat(-1e-3)] {
        let joint = Mat4::from_scale(scale) * Mat4::from_quat(Quat::from_rotation_y(0.8));
        let outward = joint.inverse().transpose().transform_vector3(Vec3::Z).normalize();
        for bubble in placed(&gpu, &square(), &settings, &pose(&[joint])) {
            assert_near(outward.dot(bubble.center.into()), bubble.radius, 1e-5);
            assert!((0.1..=0.3).contains(&bubble.radius));
        }
    }
}

#[test]
fn a_seed_repeats_its_scatter() {
    let gpu = gpu();
    let [first, again, other] =
        [1, 1, 2].map(|seed| at_rest(&gpu, &square(), &BubbleSettings::new(30).with_seed(seed)));
    assert!(first == again && first != other);
}

#[test]
fn no_bubbles_draw_nothing() {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [8; 2]);
    for force_cpu in [false, true] {
        let mut bubbles = Bubbles::new(
            gpu.context(),
            &square(),
            &BubbleSettings::new(0).with_force_cpu(force_cpu),
        )
        .unwrap();
        canvas.prepare(&canvas.input(front_camera()), |frame, view| bubbles.prepare(frame, view));
        assert_eq!(coverage(&canvas.draw(|pass, view| bubbles.draw(pass, view))), 0.0);
    }
}

#[test]
fn bad_meshes_settings_and_poses_are_named() {
    assert_refused(Mesh::new(vec![[0.0; 3]; 3], vec![[0, 1, 3]]), &["triangles[0]", "3"]);
    assert_refused(Mesh::new(vec![[f32::NAN; 3]], vec![]), &["positions[0]"]);
    assert_refused(square().with_normals(vec![[0.0; 3]; 3]), &["normals is 3", "4"]);
    assert_refused(
        square().with_skin(vec!["only".into()], &[[1]; 4], &[[1.0]; 4]),
        &["joints is 1", "below 1"],
    );
    assert_refused(
        square().with_skin(vec!["only".into()], &[[0]; 4], &[[-1.0]; 4]),
        &["weight of vertex 0"],
    );

    let gpu = gpu();
    let new = |mesh: &Mesh, settings| Bubbles::new(gpu.context(), mesh, &settings);
    let black = square().with_paint(vec![[0.0; 4]; 4]).unwrap();
    assert_refused(new(&black, BubbleSettings::new(9)), &["nowhere", "1 sets"]);
    assert_refused(
        new(&Mesh::new(vec![], vec![]).unwrap(), BubbleSettings::new(9)),
        &["nowhere", "0 triangles"],
    );
    assert_refused(
        new(&black, BubbleSettings::new(9).with_region(Region::Paint(1, Channel::Red))),
        &["vertex colours `1`", "[\"0\"]"],
    );
    assert_refused(
        new(&square(), BubbleSettings::new(9).with_radius([2.0, 1.0])),
        &["largest radius"],
    );
    assert_refused(new(&square(), BubbleSettings::new(u32::MAX)), &["bubbles", "8388608"]);

    let mut bubbles = new(&square(), BubbleSettings::new(9)).unwrap();
    assert_refused(
        gpu.run(|frame| bubbles.set_pose(frame, &pose(&[Mat4::IDENTITY; 2]))),
        &["pose.joints is 2", "1"],
    );
    assert_refused(
        gpu.run(|frame| bubbles.set_pose(frame, &pose(&[Mat4::NAN]))),
        &["pose.joints[0]"],
    );
}
