//! Whatever loads is saved as it was, and can be applied.

#![no_main]

use ferrofx::{Mesh, Recipe};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut recipe) = Recipe::from_json(text) else { return };
    assert_eq!(Recipe::from_json(&recipe.to_json().unwrap()).unwrap(), recipe);
    // A fine lattice is only slower.
    recipe.settings.resolution = recipe.settings.resolution.min(4);
    recipe.budget = recipe.budget.map(|budget| (budget.triangles(1).min(50) as u32).into());
    let mesh =
        Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0]], vec![[0, 1, 2]]).unwrap();
    let mesh = mesh.with_materials(vec!["Stone".into()], vec![0]).unwrap();
    if let Ok(rig) = recipe.rig(&mesh) {
        assert!(
            rig.bake(&recipe.emitters)
                .unwrap()
                .mesh
                .positions()
                .as_flattened()
                .iter()
                .all(|value| value.is_finite())
        );
    }
});
