//! Saved wipe states.

use super::*;

const FORMAT_1: &[u8] = b"FFXWIPES\x01\0\0\0\x15\0\0\0\x02\0\0\0\x07\0\0\0\0\0\0\0\xfb\x4d\x08";
const FORMAT_2: &[u8] = b"FFXWIPES\x02\0\0\0\x15\0\0\0\x02\0\0\0\x07\0\0\0\0\0\0\0\
    \x08\xdd\x1e\x04\x88\x3c\xab\x56\xfb\x4d\x08\xca\xbb\xe4\x76";

fn settings() -> BubbleSettings {
    BubbleSettings::new(21).with_seed(7)
}

#[test]
fn both_formats_load_onto_the_same_bubbles_on_either_path() {
    for mut pet in on_both_paths(&square(), &settings()) {
        pet.wipe(tap(1.0, 0.0, 1.1));
        let (radii, clean) = (pet.radii_after(1.0), pet.progress().clean);
        let saved = pet.gpu.read(|frame| pet.bubbles.read_state(frame)).unwrap().to_bytes();
        assert_eq!(saved, FORMAT_2);
        for bytes in [FORMAT_1, FORMAT_2] {
            let state = BubbleState::from_bytes(bytes).unwrap();
            pet.run(|bubbles, frame| bubbles.reset(frame).and(bubbles.load_state(frame, &state)));
            assert!(pet.radii_after(0.0) == radii && pet.progress().clean == clean);
            assert_eq!(state.to_bytes(), bytes);
        }
    }
}

#[test]
fn a_state_is_refused_on_other_places_and_taken_on_another_look() {
    let gpu = gpu();
    let load = |bytes: &[u8], mesh: &Mesh, settings: BubbleSettings| {
        let mut bubbles = Bubbles::new(gpu.context(), mesh, &settings).unwrap();
        gpu.run(|frame| bubbles.load_state(frame, &BubbleState::from_bytes(bytes)?))
    };
    let wider = square().positions().iter().map(|&[x, y, z]| [2.0 * x, y, z]).collect();
    let wider = Mesh::new(wider, square().triangles().to_vec()).unwrap();
    let one_corner = settings().with_region(Region::Weights(vec![1.0, 0.0, 0.0, 0.0]));
    assert_refused(load(FORMAT_2, &wider, settings()), &["another mesh"]);
    assert_refused(load(FORMAT_2, &square(), one_corner.clone()), &["region"]);
    assert_refused(load(FORMAT_2, &square(), settings().with_spacing(0.1)), &["spacing"]);
    for bytes in [FORMAT_1, FORMAT_2] {
        assert_refused(load(bytes, &square(), settings().with_seed(8)), &["seed: 7", "seed: 8"]);
        let restyled = settings().with_radius([0.3; 2]).with_lift(2.0).with_least_exposure(0.0);
        let painted = square().with_paint(vec![[0.5; 4]; 4]).unwrap();
        load(bytes, &painted, restyled.with_region(Region::All)).unwrap();
    }
    load(FORMAT_1, &wider, one_corner).unwrap();
}

#[test]
fn bytes_that_are_cut_extended_damaged_or_newer_are_refused() {
    for bytes in [FORMAT_1, FORMAT_2] {
        assert!((0..bytes.len()).all(|length| BubbleState::from_bytes(&bytes[..length]).is_err()));
        assert!(BubbleState::from_bytes(&[bytes, &[0]].concat()).is_err());
    }
    for bit in 0..8 * FORMAT_2.len() {
        let mut damaged = FORMAT_2.to_vec();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(BubbleState::from_bytes(&damaged).is_err(), "{bit}");
    }
    assert_refused(BubbleState::from_bytes(b"FFXWIPES\x03\0\0\0"), &["version 3", "newer"]);
}
