//! Regions that are made of others.

use super::*;

/// Three strips of 2 by 2 along X, from -1 to 5. The first two fade from bone to bone.
fn strips() -> Mesh {
    let mesh = ferrofx_kit::meshes::joined([0.0, 2.0, 4.0].map(|x| (square(), x * Vec3::X)));
    let share = |point: &[f32; 3]| ((point[0] + 1.0) / 4.0).min(1.0);
    let weights: Vec<_> =
        mesh.positions().iter().map(|point| [1.0 - share(point), share(point)]).collect();
    mesh.with_materials(["fur", "eye", "nose"].map(String::from).into(), vec![0, 0, 1, 1, 2, 2])
        .and_then(|mesh| {
            mesh.with_skin(vec!["left".into(), "right".into()], &[[0, 1]; 12], &weights)
        })
        .unwrap()
}

fn material(name: &str) -> Region {
    Region::Materials(name.into())
}

/// Where the bubbles are along X, at 1,000 to a unit of area.
fn places(region: Region) -> Vec<f32> {
    let settings = BubbleSettings::new(BubbleAmount::Density(1000.0)).with_region(region);
    at_rest(&gpu(), &strips(), &settings).iter().map(|bubble| bubble.center[0]).collect()
}

#[test]
fn regions_join_and_subtract_as_sets_do() {
    let per_strip = |region| {
        let places = places(region);
        [0.0, 2.0, 4.0].map(|x| places.iter().filter(|own| (*own - x).abs() < 1.0).count())
    };
    let bone = |name: &str| Region::Bones(name.into());
    for (region, expected) in [
        (Region::All.without(material("eye")), [4000, 0, 4000]),
        (material("fur").with(material("nose")), [4000, 0, 4000]),
        (material("*e").with(material("eye")), [0, 4000, 4000]),
        (Region::All.without(Region::All.without(material("eye"))), [0, 4000, 0]),
        (bone("left").with(bone("right")), [4000; 3]),
        (Region::All.without(bone("right")), [3000, 1000, 0]),
    ] {
        let found = per_strip(region.clone());
        assert!(
            found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2),
            "{region:?}: {found:?}"
        );
    }
}

#[test]
fn a_grown_region_keeps_a_margin_clear_even_within_large_triangles() {
    let places = places(Region::All.without(material("eye").grown(0.8)));
    // The margin fades out from 0.8 to 1. Pieces of triangles are 0.2 wide at most, and cutting a
    // corner of that ramp with one takes up to 0.2² x 5 / 8 of area for each unit of its length.
    assert_near(places.len() as f64, 2.0 * 2.0 * 1.1 * 1000.0, 4.0 * 25.0);
    let nearest = places.iter().map(|x| (x - 2.0).abs() - 1.0).fold(f32::MAX, f32::min);
    assert!((0.6..0.85).contains(&nearest), "{nearest}");
}

#[test]
fn a_wrong_part_of_a_region_is_named() {
    let scatter = |region| {
        Bubbles::new(gpu().context(), &strips(), &BubbleSettings::new(9).with_region(region))
    };
    assert_refused(scatter(Region::All.without(material("eyes"))), &["eyes", "nose"]);
    assert_refused(scatter(material("eye").grown(-1.0)), &["distance"]);
    assert_refused(scatter(Region::All.without(Region::Bones("*".into()))), &["no area"]);
    assert_refused(scatter(Region::Union(Vec::new())), &["no area"]);
}
