use super::*;

/// Every field of format 1, which all later releases must read.
const FORMAT_1: &str = r#"{
  "format": 1,
  "settings": {
    "lattice": "box", "resolution": 20, "damping": 2.5, "shell": 0.5, "up": [0, 0, 1],
    "weights": [["Dach ä*", 0.25]], "masked": false, "pin_base": true, "subdivide": 9000
  },
  "emitters": [
    { "position": [1, 2, 3], "radius": 0.1, "range_multiplier": 3, "strength": -0.7,
      "noise": { "frequency": 2, "amplitude": 0.5, "offset": [4, 5, 6] } },
    { "position": [0, 0, 0], "radius": 1, "strength": 1 }
  ]
}"#;

fn expected() -> Recipe {
    let settings = DeformSettings::default()
        .with_lattice(Lattice::Box)
        .with_resolution(20)
        .with_damping(2.5)
        .with_shell(0.5)
        .with_up(Vec3::Z);
    let noisy = Emitter::new([1.0, 2.0, 3.0], 0.1, -0.7)
        .with_range_multiplier(3.0)
        .with_noise(EmitterNoise::new(2.0, 0.5).with_offset([4.0, 5.0, 6.0]));
    Recipe::new(
        settings
            .with_weight("Dach ä*", 0.25)
            .with_masked(false)
            .with_pin_base(true)
            .with_subdivide(9000),
        [noisy, Emitter::new([0.0; 3], 1.0, 1.0)],
    )
}

#[test]
fn a_recipe_loads_whole_however_it_was_saved() {
    let windows = format!("\u{feff}{}\r\n", FORMAT_1.replace('\n', "\r\n"));
    for bytes in [
        FORMAT_1.into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        // With the end-of-file mark that some tools add, as one byte.
        windows.encode_utf16().flat_map(u16::to_le_bytes).chain([0x1a]).collect(),
        format!("\u{feff}{windows}\0\0").into_bytes(),
        windows.into_bytes(),
    ] {
        assert_eq!(Recipe::load(scratch_file("häuschen.JSON", bytes)).unwrap(), expected());
    }
    assert_eq!(Recipe::from_json(r#"{"format": 1}"#).unwrap(), Recipe::default());
}

#[test]
fn a_recipe_is_saved_exactly_or_not_at_all() {
    let (path, mut recipe, mut random) = (scratch_file("saved.json", "old"), expected(), Random(3));
    recipe.emitters.extend((0..200).map(|_| {
        Emitter::new([(); 3].map(|()| random.between(-9.0, 9.0).powi(9)), 1e-7, 1.0 / 3.0)
    }));
    recipe.save(&path).unwrap();
    assert_refused(
        Recipe::new(Default::default(), [Emitter::new(Vec3::NAN, 1.0, 1.0)]).save(&path),
        &["emitters[0].position"],
    );
    assert_eq!(Recipe::load(&path).unwrap(), recipe);
    assert_refused(recipe.save(path.join("in a file.json")), &["cannot write"]);
}

#[cfg(unix)]
#[test]
fn saving_keeps_a_private_file_private_a_link_a_link_and_a_pipe_a_pipe() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    let private = scratch_file("private.json", "old");
    let [link, pipe] = ["link", "pipe"].map(|extension| private.with_extension(extension));
    std::fs::set_permissions(&private, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&private, &link).unwrap();
    expected().save(&link).unwrap();
    assert_eq!(private.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(link.is_symlink() && Recipe::load(&private).unwrap() == expected());

    std::fs::remove_file(&private).unwrap();
    expected().save(&link).unwrap();
    assert!(link.is_symlink() && private.metadata().unwrap().permissions().mode() & 0o111 == 0);

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        || Recipe::load(pipe).unwrap()
    });
    expected().save(&pipe).unwrap();
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
    assert_eq!(reader.join().unwrap(), expected());
    [link, pipe].into_iter().for_each(|path| std::fs::remove_file(path).unwrap());
}

#[test]
fn mistakes_in_a_recipe_are_named() {
    for (right, wrong, words) in [
        ("\"radius\": 0.1", "\"raduis\": 0.1", &["raduis", "radius", "line 8"][..]),
        ("pin_base", "pinBase", &["pinBase", "line 5"]),
        ("\"format\": 1", "\"format\": 2, \"twist\": 1", &["version 2", "newer"]),
        ("\"format\": 1,", "", &["format"]),
        ("\"box\"", "\"cage\"", &["cage", "conforming"]),
        ("20", "2000", &["resolution is 2000"]),
        ("-0.7", "1e99", &["strength"]),
        ("\n}", "", &["EOF"]),
    ] {
        assert_refused(Recipe::from_json(&FORMAT_1.replace(right, wrong)), words);
    }
}
