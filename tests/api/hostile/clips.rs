//! Random calls on a player and a posture, which need no device.

use ferrofx::*;

use super::values::Values;

fn call(model: &Model, (player, posture): &mut (ClipPlayer, Posture), seed: u32) -> Result<()> {
    let mut values = Values::new(seed);
    let index = |values: &mut Values| values.count(3).wrapping_sub(1) as usize;
    let (item, number) = (index(&mut values), values.number());
    let rotation = [(); 4].map(|()| values.number());
    match values.below(9) {
        0 => player.fade_to(item, number),
        1 => player.play_once(item, number),
        2 => player.advance(number / 4.0),
        3 => posture.turn(item, rotation),
        4 => {
            let moved = posture.transform(item)?.with_translation(values.vector());
            posture.set_transform(item, moved.with_rotation(rotation).with_scale(values.vector()))
        }
        5 => posture.mix(&player.posture(), number).map(|mixed| *posture = mixed),
        6 => model.posture(item, number).map(|new| *posture = new),
        7 if values.below(4) == 0 => ClipPlayer::new(model, item).map(|new| *player = new),
        7 => posture.turn(model.find_node(["Hand", "", "["][item % 3])?, rotation),
        _ => {
            let clips = values.list(|values| (index(values), values.number(), values.number()));
            model.blend(&clips).map(|blend| *posture = blend)
        }
    }
}

#[test]
fn players_and_postures_survive_random_calls() {
    let (model, mut refused) = (crate::gltf::blending::arm(), 0);
    let [mut subject, mut twin] =
        [(); 2].map(|()| (ClipPlayer::new(&model, 0).unwrap(), model.rest_posture()));
    for seed in 0..5000 {
        match call(&model, &mut subject, seed) {
            Ok(()) => call(&model, &mut twin, seed).unwrap(),
            Err(_) => refused += 1,
        }
        let [ours, twins] =
            [&subject, &twin].map(|(player, posture)| [player.posture().pose(), posture.pose()]);
        let mut numbers = ours.iter().flat_map(|pose| pose.joints.as_flattened().as_flattened());
        assert!(numbers.all(|number| number.is_finite()) && ours == twins, "after call {seed}");
        let (player, posture) = &subject;
        assert_eq!((player.clip(), player.is_finished()), (twin.0.clip(), twin.0.is_finished()));
        assert_eq!(posture.node_matrices().len(), model.nodes().len());
        assert_eq!(ours[1].joints.len(), model.joints().len());
    }
    assert!((250..3500).contains(&refused), "{refused} were refused");
}
