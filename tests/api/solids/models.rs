//! Other people's models, against what can be seen from a point.

use ferrofx_kit::reference::solids::Soup;

use super::*;

const MODELS: [&str; 8] = [
    "Quaternius_House_1.glb",
    "Quaternius_Inn.glb",
    "Quaternius_2Story_Sidehouse_Mat.glb",
    "Kenney_building-small-a/building-small-a.glb",
    "Fox.glb",
    "Quaternius_ShibaInu.glb",
    "Horse_quantized.glb",
    "Husky_painted_u8_mirrored.glb",
];

/// A point is plainly outside if several of its rays escape, and plainly inside if none does.
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn buildings_and_animals_have_the_inside_that_rays_find() {
    let gpu = gpu();
    let mut failed = Vec::new();
    for file in MODELS {
        let model = Model::load(sample_path(file)).unwrap();
        let (bake, voxel) = baked(&gpu, model.mesh(), &SolidSettings::default());
        let soup = Soup::of(model.mesh(), model.mesh().rest_pose());
        // Points inside and outside, and how many of each the bake has wrong.
        let ([mut seen, mut wrong], mut worst) = ([[0; 2]; 2], 0.0_f32);
        // Below that, the nearest surface may be the lid on a missing floor.
        let clear_of_floor = bake.bounds()[0][1] + 4.0 * voxel;
        for point in scattered(&bake, 1500).into_iter().filter(|it| it.y > clear_of_floor) {
            let (exact, ours) = (soup.distance(point), bake.distance(point).unwrap());
            let escaped = soup.sights(point).filter(Option::is_none).take(3).count();
            if exact > voxel && (escaped == 3 || soup.encloses(point)) {
                let side = usize::from(escaped > 0);
                seen[side] += 1;
                wrong[side] += usize::from((ours > 0.0) != (escaped > 0));
                worst = worst.max(side as f32 * (ours - exact).abs() / voxel);
            }
        }
        println!("{file}: {wrong:?} wrong of {seen:?} inside and outside; worst {worst:.2} voxels");
        let is_right = wrong == [0, 0] && seen[0] > 5 && seen[1] > 100 && worst < 1.0;
        failed.extend(Some(file).filter(|_| !is_right));
    }
    assert!(failed.is_empty(), "{failed:?}");
}
