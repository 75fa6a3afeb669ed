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
            .with_attach(false)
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
    assert_eq!(Recipe::from_json(r#"{"format": 2}"#).unwrap(), Recipe::default());
}

#[test]
fn format_1_gives_the_very_bits_that_its_release_did_even_after_being_saved_again() {
    let cut = r#"{ "subdivide": 9000, "pin_base": true, "weights": [["Roof", 0.99]] }"#;
    for (settings, triangles, checksum) in
        [("{}", 50, 0xdc30_ca75_b88b_60a8_u64), (cut, 4592, 0x51c6_f267_5521_952f)]
    {
        let emitter = r#"{ "position": [2, 2, 2], "radius": 1.5, "strength": 0.6 }"#;
        let json = format!(r#"{{ "format": 1, "settings": {settings}, "emitters": [{emitter}] }}"#);
        let recipe = Recipe::from_json(&json).unwrap();
        assert_eq!(Recipe::from_json(&recipe.to_json().unwrap()).unwrap(), recipe);
        let bent = recipe.rig(&cottage()).unwrap().bake(&recipe.emitters).unwrap().mesh;
        let add = |sum: u64, value: &f32| {
            sum.wrapping_mul(1_000_003).wrapping_add(value.to_bits().into())
        };
        let ours = bent.positions().as_flattened().iter().fold(0, add);
        assert_eq!((bent.triangles().len(), ours), (triangles, checksum));
    }
}

/// Every field that format 2 adds, which all later releases must read.
const FORMAT_2: &str = r#"{
  "format": 2,
  "settings": {
    "part_weights": [[{ "node": "Porch*" }, 0.5]], "base_height": 0.25, "attach": true,
    "rigid": [{ "material": "Glass" }, { "part": [1, 2, 3] }, { "within": [[0, 0, 0], [1, 1, 1]] }],
    "followers": [{ "node": "UCX_*" }], "allow_unmatched": true
  },
  "emitters": [
    { "kind": "push", "position": [1, 2, 3], "direction": [0, -1, 0],
      "radius": 1, "strength": 0.3 },
    { "kind": "lean", "position": [0, 0, 0], "axis": [0, 1, 0], "direction": [1, 0, 0],
      "radius": 1e9, "strength": 0.1 },
    { "kind": "bend", "position": [0, 0, 0], "axis": [0, 1, 0], "direction": [1, 0, 0],
      "radius": 1e9, "strength": 0.2 },
    { "kind": "twist", "position": [0, 0, 0], "axis": [0, 1, 0], "radius": 2, "strength": 0.4 },
    { "kind": "taper", "position": [0, 0, 0], "axis": [0, 1, 0], "radius": 1e9, "strength": 0.5 }
  ],
  "budget": { "triangles": 90 }
}"#;

#[test]
fn format_2_loads_whole_and_serves_a_house_that_lacks_its_parts() {
    let settings = DeformSettings::default()
        .with_part_weight(Selection::Node("Porch*".into()), 0.5)
        .with_base_height(0.25)
        .with_rigid(Selection::Material("Glass".into()))
        .with_rigid(Selection::Part([1.0, 2.0, 3.0]))
        .with_rigid(Selection::Within([[0.0; 3], [1.0; 3]]))
        .with_follower(Selection::Node("UCX_*".into()))
        .with_allow_unmatched(true);
    let emitters = [
        Emitter::push([1.0, 2.0, 3.0], 1.0, Vec3::NEG_Y, 0.3),
        Emitter::lean(Vec3::ZERO, Vec3::Y, Vec3::X, 0.1),
        Emitter::bend(Vec3::ZERO, Vec3::Y, Vec3::X, 0.2),
        Emitter::twist(Vec3::ZERO, Vec3::Y, 0.4).with_radius(2.0),
        Emitter::taper(Vec3::ZERO, Vec3::Y, 0.5),
    ];
    let recipe = Recipe::from_json(FORMAT_2).unwrap();
    assert_eq!(recipe, Recipe::new(settings, emitters).with_budget(90));
    assert_eq!(Recipe::from_json(&recipe.to_json().unwrap()).unwrap(), recipe);
    let shared = Recipe::from_json(&FORMAT_2.replace("triangles", "extra_percent")).unwrap();
    assert_eq!(shared.budget.map(|budget| budget.triangles(1000)), Some(1900));
    assert_refused(
        Recipe::from_json(&FORMAT_2.replace(r#""kind": "push","#, "")),
        &["emitters[0].kind"],
    );
    let rig = recipe.rig(&cottage()).unwrap();
    assert!(rig.unmatched().len() == 5 && (88..=90).contains(&rig.mesh().triangles().len()));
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
        ("\"format\": 1", "\"format\": 3, \"twist\": 1", &["version 3", "newer"]),
        ("masked", "attach", &["`attach` needs a `format` of 2"]),
        ("range_multiplier", "kind", &["`kind` needs a `format` of 2"]),
        ("\"format\": 1,", "", &["format"]),
        ("\"box\"", "\"cage\"", &["cage", "conforming"]),
        ("20", "2000", &["resolution is 2000"]),
        ("-0.7", "1e99", &["strength"]),
        ("\n}", "", &["EOF"]),
    ] {
        assert_refused(Recipe::from_json(&FORMAT_1.replace(right, wrong)), words);
    }
}
