//! Random calls on meshes and rigs, which need no device.

use ferrofx::*;

use super::Values;

pub fn emitter(any: &mut Values) -> Emitter {
    let (start, end, strength) = (any.vector(), any.vector(), any.vector()[0]);
    let plain = match any.below(8) {
        0 => Emitter::push(start, any.number(), end, strength),
        1 => Emitter::lean(start, end, any.vector(), strength),
        2 => Emitter::twist(start, end, strength),
        3 => Emitter::taper(start, end, strength).with_radius(any.number()),
        4 => Emitter::bend(start, end, any.vector(), strength),
        _ => Emitter::new(start, any.number(), strength),
    };
    let noise = EmitterNoise::new(any.number(), any.number()).with_offset(any.vector());
    plain.with_range_multiplier(any.number()).with_noise(noise)
}

pub fn selection(any: &mut Values) -> Selection {
    match any.below(4) {
        0 => Selection::Part(any.vector()),
        1 => Selection::Within([any.vector(), any.vector()]),
        2 => Selection::Node(["a*", "b", "[", ""][any.below(4) as usize].into()),
        _ => Selection::Material("*".into()),
    }
}

/// Up to four points with a skin and a morph target.
fn piece(any: &mut Values) -> Result<Mesh> {
    let [positions, shifts] = [(); 2].map(|()| [(); 4].map(|()| any.vector()));
    let mesh = Mesh::new(positions.into(), any.list(|any| [(); 3].map(|()| any.below(4))))?;
    let weights = [(); 4].map(|()| any.color());
    let names = ["a", "b", "c"].map(String::from).into();
    mesh.with_skin(names, &[[0, 1, 2]; 4], &weights)?.with_morph_target(&shifts, None)
}

/// Makes some calls on a new mesh, and gives the numbers that they return.
fn calls(any: &mut Values) -> Result<Vec<f32>> {
    let pieces = [piece(any)?, piece(any)?];
    let mesh = Mesh::join([("a", &pieces[0], any.matrix()), ("b", &pieces[1], any.matrix())])?;
    let count = mesh.triangles().len();
    match any.below(4) {
        0 => {
            let skin = pieces[0].skin_weights::<2>()?;
            assert!(skin.weights.iter().all(|[first, second]| (first + second - 1.0).abs() < 1e-5));
            assert!(pieces[0].joints_per_vertex() <= 3 && pieces[0].skin_weights::<0>().is_err());
            let target = pieces[0].morph_target(any.count(2).wrapping_sub(1) as usize);
            Ok(target.map_or(Vec::new(), |own| [own.positions, own.normals].concat().concat()))
        }
        1 => {
            let (parts, selected) = (mesh.parts(), selection(any).triangles(&mesh)?);
            assert_eq!(parts.iter().map(|part| part.triangles.len()).sum::<usize>(), count);
            assert!(selected.iter().all(|&triangle| (triangle as usize) < count));
            assert_eq!(mesh.node_names(), ["a", "b"]);
            let points = parts.iter().flat_map(|part| [part.point, part.bounds[0], part.bounds[1]]);
            Ok(points.chain(mesh.bounds()).flatten().collect())
        }
        _ => bend(&mesh, any),
    }
}

fn bend(mesh: &Mesh, any: &mut Values) -> Result<Vec<f32>> {
    let settings = DeformSettings::default()
        .with_resolution(3)
        .with_attach(any.flag())
        .with_allow_unmatched(any.below(4) > 0);
    let settings = match any.below(3) {
        0 => settings.with_part_weight(selection(any), any.number()),
        1 => settings.with_rigid(selection(any)),
        _ => settings.with_follower(selection(any)),
    };
    let budget = match any.flag() {
        true => Budget::Triangles(any.count(40)),
        // More would only take longer.
        false => Budget::ExtraPercent((500.0 * any.number()).clamp(f32::MIN, 500.0)),
    };
    let edit = any.list(emitter);
    #[cfg(feature = "serde")]
    let rig = {
        let recipe = Recipe::new(settings, &*edit).with_budget(budget);
        assert_eq!(Recipe::from_json(&recipe.to_json()?).unwrap(), recipe);
        recipe.rig(mesh)?
    };
    #[cfg(not(feature = "serde"))]
    let rig = DeformRig::new(mesh, &settings)?.cut_for(&edit, budget)?;
    let own = mesh.triangles().len();
    assert!(rig.mesh().triangles().len() <= budget.triangles(own).max(own));
    assert!(rig.unmatched().len() <= 1);
    let points = rig.bend_points(&edit, &any.list(Values::vector))?;
    assert!(edit.iter().all(|emitter| emitter.kind.strengths().contains(&emitter.strength)));
    Ok([&points, rig.bake(&edit)?.mesh.positions()].concat().concat())
}

#[test]
fn meshes_and_rigs_survive_random_calls() {
    const SEEDS: u32 = 3000;
    let mut taken = 0;
    for seed in 0..SEEDS {
        if let Ok(numbers) = calls(&mut Values::new(seed)) {
            assert!(numbers.iter().all(|number| number.is_finite()), "seed {seed}");
            taken += 1;
        }
    }
    assert!((SEEDS / 20..SEEDS / 2).contains(&taken), "{taken} were taken");
}
