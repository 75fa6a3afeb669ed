//! Other people's files, against answers from other loaders. `FERROFX_MODELS` names their folder.

use ferrofx::{BubbleSettings, Bubbles, Model, Pose, PosedVertex};
use glam::{DVec3, Vec3};
use serde_json::Value;

use crate::bubbles::{on_both_paths, placed};
use crate::support::*;

fn skinned_on_gpu(gpu: &ferrofx::Headless, model: &Model, pose: &Pose) -> Vec<DVec3> {
    let settings = BubbleSettings::new(1).with_region(ferrofx::Region::All);
    let mut bubbles = Bubbles::new(gpu.context(), model.mesh(), &settings).unwrap();
    let posed =
        gpu.read(|frame| bubbles.set_pose(frame, pose).and_then(|()| bubbles.read_vertices(frame)));
    posed
        .unwrap()
        .iter()
        .map(|vertex: &PosedVertex| Vec3::from(vertex.position).as_dvec3())
        .collect()
}

fn bounds(points: &[DVec3]) -> [DVec3; 2] {
    [DVec3::min, DVec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap())
}

pub fn assert_is_walking_fox(file: &str, posed: &[DVec3]) {
    let table = std::fs::read_to_string(sample_path("fox_walk_0.3.csv")).unwrap();
    let row = |line: &str| {
        DVec3::from_slice(&line.split(',').map(|cell| cell.parse().unwrap()).collect::<Vec<_>>())
    };
    let expected: Vec<DVec3> = table.lines().skip(1).map(row).collect();
    let [low, high] = bounds(&expected);
    let worst = posed.iter().zip(&expected).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max)
        / low.distance(high);
    println!("{file}: the worst vertex is off by {worst:.1e} of the diagonal");
    assert!(posed.len() == 1728 && worst < 2e-4);
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn the_walking_fox_matches_its_table_vertex_by_vertex() {
    let gpu = gpu();
    for file in ["Fox.glb", "Fox_two_sets.glb"] {
        let model = Model::load(sample_path(file)).unwrap();
        let pose = model.pose(model.find_clip("Walk").unwrap(), 0.3).unwrap();
        assert_is_walking_fox(file, &skinned_on_gpu(&gpu, &model, &pose));
    }
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn every_sample_pose_has_its_area_centroid_and_bounds() {
    let rows: Vec<Value> =
        serde_json::from_slice(&std::fs::read(sample_path("expected.json")).unwrap()).unwrap();
    let gpu = gpu();
    assert!(rows.len() > 100);
    for row in rows {
        let file = row["file"].as_str().unwrap();
        let model =
            Model::load(sample_path(file)).unwrap_or_else(|error| panic!("{file}: {error}"));
        let time = row["time"].as_f64().unwrap() as f32;
        let pose = row["clip"].as_u64().map_or(model.mesh().rest_pose().clone(), |clip| {
            model.pose(clip as usize, time).unwrap()
        });
        let posed = skinned_on_gpu(&gpu, &model, &pose);
        let triangles: Vec<_> = model
            .mesh()
            .triangles()
            .iter()
            .map(|triangle| triangle.map(|vertex| posed[vertex as usize]))
            .collect();
        let area_of = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length() / 2.0;
        let area: f64 = triangles.iter().map(area_of).sum();
        let centroid = triangles
            .iter()
            .map(|corners| corners.iter().sum::<DVec3>() / 3.0 * area_of(corners))
            .sum::<DVec3>()
            / area;
        let [low, high] = bounds(triangles.as_flattened());
        assert_eq!(triangles.len() as u64, row["triangles"], "{row}");
        assert!((area / row["area"].as_f64().unwrap() - 1.0).abs() < 2e-4, "area {area} in {row}");
        for (name, ours) in [("centroid", centroid), ("min", low), ("max", high)] {
            let expected = DVec3::from([0, 1, 2].map(|axis| row[name][axis].as_f64().unwrap()));
            assert!(ours.distance(expected) < 2e-4 * low.distance(high), "{name} {ours} in {row}");
        }
    }
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn bubbles_find_the_foxs_paint_behind_white_filler_and_stay_on_its_back() {
    let gpu = gpu();
    let [painted, with_filler] = ["Fox_painted_u16.glb", "Fox_two_sets.glb"].map(|file| {
        let model = Model::load(sample_path(file)).unwrap();
        placed(
            &gpu,
            model.mesh(),
            &BubbleSettings::new(3000).with_lift(0.0),
            model.mesh().rest_pose(),
        )
    });
    assert!(
        painted
            .iter()
            .zip(&with_filler)
            .all(|(a, b)| Vec3::from(a.center).distance(b.center.into()) < 1e-3)
    );
    // Triangles with all corners in this box hold 3667 of the paint's 5410.
    let on_back = painted
        .iter()
        .filter(|bubble| bubble.center[1] > 35.0 && (-40.0..30.0).contains(&bubble.center[2]));
    assert!(on_back.count() >= 3000 * 3667 / 5410);
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn an_unknown_clip_lists_those_there_are() {
    let model = Model::load(sample_path("Fox.glb")).unwrap();
    assert_eq!(model.find_clip("2").unwrap(), model.find_clip("Run").unwrap());
    assert_refused(model.find_clip("Fly"), &["clip `Fly`", "Survey", "Walk", "Run"]);
    assert_refused(model.pose(3, 0.0), &["clip `3`"]);
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn swiping_clears_one_running_paw_and_leaves_the_others() {
    use ferrofx::{Ray, Region, Swipe};
    let model = Model::load(sample_path("Fox.glb")).unwrap();
    let pose = model.pose(model.find_clip("Run").unwrap(), 0.3).unwrap();
    let paws = BubbleSettings::new(2000).with_region(Region::Bones("b_*t[HF][ao][no][dt]*".into()));
    let [on_gpu, on_cpu] = on_both_paths(model.mesh(), &paws).map(|mut pet| {
        let at_rest = pet.anchors();
        pet.gpu.run(|frame| pet.bubbles.set_pose(frame, &pose)).unwrap();
        let running = pet.anchors();
        let (own, others): (Vec<usize>, Vec<_>) =
            (0..2000).partition(|&at| at_rest[at].x > 0.0 && at_rest[at].z > 0.0);
        let mut by_height = own.clone();
        by_height.sort_by(|&a, &b| at_rest[a].y.total_cmp(&at_rest[b].y));
        let [toes, wrist] = [&by_height[..own.len() / 3], &by_height[own.len() * 2 / 3..]]
            .map(|part| part.iter().map(|&at| running[at]).sum::<Vec3>() / part.len() as f32);
        let mut swipe_from = |side: Vec3| {
            let eye = toes.midpoint(wrist) + side;
            pet.wipe(Swipe::new(Ray::new(eye, wrist - eye), Ray::new(eye, toes - eye), 8.0));
            let radii = pet.radii_after(1.0);
            [&own, &others].map(|paws| {
                paws.iter().filter(|&&at| radii[at] == 0.0).count() as f32 / paws.len() as f32
            })
        };
        let across = (toes - wrist).cross(Vec3::X).normalize();
        let shares = [200.0 * Vec3::X, 12.0 * across, -12.0 * across].map(&mut swipe_from);
        println!("wiped of that paw and of the others, side by side: {shares:?}");
        assert!(
            own.len() > 200
                && (0.4..0.8).contains(&shares[0][0])
                && shares[2][0] > 0.9
                && shares[2][1] == 0.0
        );
        shares
    });
    assert!(on_gpu == on_cpu);
}
