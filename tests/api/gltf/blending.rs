//! Finding, blending and cross-fading clips.

use ferrofx::{ClipPlayer, Model, NodeTransform, Posture};
use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use super::builder::*;
use crate::support::*;

const LEFT: usize = 0;
const RIGHT: usize = 1;
const SLIDE: usize = 2;

fn about_z(degrees: f32) -> [f32; 4] {
    Quat::from_rotation_z(degrees.to_radians()).into()
}

/// A shoulder with a hand 2 along its x. Two clips hold the shoulder at 170 and -130 degrees; the
/// third moves it from 0 to 8 along z, while it triples the hand's size and raises its morph.
pub fn arm() -> Model {
    let hand = json!({ "name": "Hand", "mesh": 0, "translation": [2, 0, 0] });
    let mut file = Builder::new(json!([{ "name": "Shoulder", "children": [1] }, hand]));
    file.json["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 0 }]);
    for (name, degrees) in [("Left", 170.0), ("Right", -130.0)] {
        let keys = file.floats(&[about_z(degrees); 2]);
        file.clip(name, &[(target(0, "rotation"), keys)]);
    }
    let channels = [
        (target(0, "translation"), file.floats(&[[0.0; 3], [0.0, 0.0, 8.0]])),
        (target(1, "scale"), file.floats(&[[3.0; 3]; 2])),
        (target(1, "weights"), file.floats(&[[1.0]; 2])),
    ];
    file.clip("Slide", &channels);
    file.load().unwrap()
}

fn origins(posture: &Posture) -> Vec<Vec3> {
    posture.node_matrices().iter().map(|matrix| Vec3::from_slice(&matrix[3])).collect()
}

#[track_caller]
fn assert_hand(posture: &Posture, degrees: f32, z: f32) {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    assert_close(origins(posture)[1], [2.0 * cosine, 2.0 * sine, z]);
}

#[test]
fn a_blend_turns_by_the_shorter_arc_at_an_even_rate() {
    let model = arm();
    let [left, right] = [LEFT, RIGHT].map(|clip| model.posture(clip, 0.0).unwrap());
    for share in [0.0, 0.25, 0.5, 0.9, 1.0] {
        assert_hand(&left.mix(&right, share).unwrap(), 170.0 + 60.0 * share, 0.0);
        let weights = [(LEFT, 0.0, 7.0 * (1.0 - share)), (RIGHT, 0.0, 7.0 * share)];
        assert_hand(&model.blend(&weights).unwrap(), 170.0 + 60.0 * share, 0.0);
    }
}

#[test]
fn what_one_clip_animates_blends_with_the_rest_posture() {
    let model = arm();
    let blend = model.blend(&[(LEFT, 0.0, 1.0), (SLIDE, 0.5, 1.0), (LEFT, 0.0, 2.0)]).unwrap();
    assert_hand(&blend, 0.75 * 170.0, 1.0);
    assert_close(blend.transform(1).unwrap().scale, [1.5; 3]);
    assert_near(blend.pose().morph_weights[0], 0.25, 1e-6);
    for weightless in [&[][..], &[(LEFT, 0.0, 0.0)]] {
        assert_eq!(model.blend(weightless).unwrap().pose(), *model.mesh().rest_pose());
    }
}

#[test]
fn a_host_turns_and_moves_nodes_and_their_children_follow() {
    let model = arm();
    let (shoulder, mut posture) = (model.find_node("Shoulder").unwrap(), model.rest_posture());
    posture.turn(shoulder, about_z(30.0)).unwrap();
    assert_close(posed(&model, &posture.pose())[0], [3_f32.sqrt(), 1.0, 0.0]);
    // About its own x, on which the hand lies.
    posture.turn(shoulder, Quat::from_rotation_x(1.0)).unwrap();
    assert_hand(&posture, 30.0, 0.0);
    let raised = NodeTransform::default().with_translation([0.0, 0.0, 5.0]);
    posture.set_transform(shoulder, raised).unwrap();
    assert_hand(&posture, 0.0, 5.0);
}

#[test]
fn a_node_given_by_a_matrix_can_be_read_turned_and_mixed() {
    let matrix = Mat4::from_translation(Vec3::Z) * Mat4::from_rotation_z(40_f32.to_radians());
    let shoulder = json!({ "matrix": matrix.to_cols_array(), "children": [1] });
    let hand = json!({ "translation": [2, 0, 0] });
    let model = Builder::new(json!([shoulder, hand])).load().unwrap();
    assert_close(model.nodes()[0].rest.translation, Vec3::Z);
    let mut turned = model.rest_posture();
    turned.turn(0, about_z(20.0)).unwrap();
    assert_hand(&model.rest_posture().mix(&turned, 0.5).unwrap(), 50.0, 1.0);
}

#[test]
fn a_fade_ends_on_time_however_often_it_is_asked_for() {
    let model = arm();
    let mut player = ClipPlayer::new(&model, LEFT).unwrap();
    for frame in 1..=12 {
        player.fade_to(RIGHT, 0.5).unwrap();
        player.advance(0.0625).unwrap();
        assert_hand(&player.posture(), 170.0 + 7.5 * frame.min(8) as f32, 0.0);
    }
    assert_eq!((player.clip(), player.posture().pose()), (RIGHT, model.pose(RIGHT, 0.0).unwrap()));
}

#[test]
fn a_fade_that_interrupts_another_starts_where_that_stood() {
    let model = arm();
    let mut player = ClipPlayer::new(&model, SLIDE).unwrap();
    for clip in [LEFT, RIGHT, SLIDE] {
        let before = player.posture().pose();
        player.fade_to(clip, 0.5).unwrap();
        assert_eq!(player.posture().pose(), before);
        player.advance(0.25).unwrap();
    }
    // The slide's weight fell to a quarter and rose to five eighths, and it kept its time.
    assert_near(origins(&player.posture())[0].z, 0.625 * 6.0, 1e-5);
    player.advance(0.5).unwrap();
    assert_eq!(player.posture().pose(), model.pose(SLIDE, 0.25).unwrap());
}

#[test]
fn a_clip_played_once_holds_its_end_and_can_start_again() {
    let mut player = ClipPlayer::new(&arm(), LEFT).unwrap();
    player.play_once(SLIDE, 0.0).unwrap();
    for (dt, z, is_finished) in [(0.0, 0.0, false), (0.75, 6.0, false), (0.75, 8.0, true)] {
        player.advance(dt).unwrap();
        assert_hand(&player.posture(), 0.0, z);
        assert_eq!(player.is_finished(), is_finished);
    }
    (0..100).for_each(|_| player.play_once(SLIDE, 0.5).unwrap());
    player.advance(0.25).unwrap();
    assert_hand(&player.posture(), 0.0, (8.0 + 2.0) / 2.0);
}

#[test]
fn wrong_arguments_are_named() {
    let model = arm();
    let (mut posture, mut player) = (model.rest_posture(), ClipPlayer::new(&model, 0).unwrap());
    assert_refused(model.blend(&[(3, 0.0, 0.0)]), &["clip `3`", "Slide"]);
    assert_refused(model.blend(&[(0, 0.0, -1.0)]), &["weight"]);
    assert_refused(model.find_node("Foot"), &["node `Foot`", "Hand"]);
    assert_refused(posture.mix(&posture, 1.5), &["share"]);
    assert_refused(posture.mix(&arm().rest_posture(), 0.5), &["another model"]);
    assert!(posture.mix(&model.clone().rest_posture(), 0.5).is_ok());
    assert_refused(posture.transform(2), &["node is 2"]);
    assert_refused(posture.turn(0, [0.0; 4]), &["rotation"]);
    assert_refused(player.fade_to(1, f32::NAN), &["fade_seconds"]);
    assert_refused(player.advance(-1.0), &["dt"]);
    assert_refused(ClipPlayer::new(&model, 3), &["clip `3`"]);
}

#[test]
fn a_short_name_finds_its_clip_unless_two_share_it() {
    let mut file = Builder::new(json!([]));
    let names = ["Dog|Run", "Run", "Dog|Walk", "Dog|Sit", "Cat|Sit", "Dog|0", "Dog|Beg|Layer0"];
    names.iter().for_each(|name| file.clip(name, &[]));
    let model = file.load().unwrap();
    for (name, index) in [("Run", 1), ("Walk", 2), ("Cat|Sit", 4), ("0", 0), ("Beg", 6)] {
        assert_eq!(model.find_clip(name).unwrap(), index, "{name}");
    }
    assert_refused(model.find_clip("Sit"), &["Dog|Sit", "Cat|Sit", "full name"]);
    assert_refused(model.find_clip("alk"), &["no clip `alk`"]);
}

#[test]
#[ignore = "needs FERROFX_MODELS"]
fn halfway_between_walking_and_running_no_bone_changes_its_length() {
    for (file, run) in [
        ("Fox.glb", "Run"),
        ("Quaternius_ShibaInu.glb", "Gallop"),
        ("Husky_painted_u8_mirrored.glb", "Gallop"),
        ("Horse_quantized.glb", "Gallop"),
    ] {
        let model = Model::load(sample_path(file)).unwrap();
        let (nodes, clips) =
            (model.nodes(), ["Walk", run].map(|name| model.find_clip(name).unwrap()));
        let (mut worst, mut bones, mut sliding) = (0.0_f32, 0, std::collections::BTreeSet::new());
        for seconds in (0..20).map(|step| 0.037 * step as f32) {
            let blend = |share: f32| {
                model
                    .blend(&[(clips[0], seconds, 1.0 - share), (clips[1], seconds, share)])
                    .unwrap()
            };
            let [walk, halfway, run] = [0.0, 0.5, 1.0].map(blend);
            for (end, share, clip) in [(&walk, 0.0, clips[0]), (&run, 1.0, clips[1])] {
                assert_eq!(end.pose(), model.pose(clip, seconds).unwrap());
                assert_eq!(end.pose(), walk.mix(&run, share).unwrap().pose());
            }
            // Below the scene's roots, one of which stretches the husky unevenly.
            let places = [&walk, &halfway, &run].map(|posture| {
                let mut posture = posture.clone();
                for root in (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()) {
                    posture.set_transform(root, NodeTransform::default()).unwrap();
                }
                origins(&posture)
            });
            for node in model.joints().iter().map(|joint| joint.node) {
                let Some(parent) = nodes[node].parent else { continue };
                let [from, middle, to] = [&walk, &halfway, &run]
                    .map(|posture| Vec3::from(posture.transform(node).unwrap().translation));
                let [walking, between, running] =
                    places.each_ref().map(|own| own[node].distance(own[parent]));
                if from.distance(to) > 1e-3 * from.length() {
                    // The clips themselves slide this joint, as they do the hips.
                    assert!(
                        middle.distance(from.midpoint(to))
                            <= 1e-5 * from.distance(to).max(from.length())
                    );
                    sliding.insert(&nodes[node].name);
                } else if walking < 1e-6 {
                    // The horse's tail starts at its parent's very origin.
                    assert!(between < 2e-6);
                } else {
                    worst = worst.max((between / walking.midpoint(running) - 1.0).abs());
                    bones += 1;
                }
            }
        }
        println!("{file}: lengths change by {worst:.1e} at most; the clips slide {sliding:?}");
        assert!(worst < 1e-4 && bones > 20 * 20);
    }
}
