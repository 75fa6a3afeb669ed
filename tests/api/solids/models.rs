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

/// A point is plainly outside if a fair share of its rays escape other than downward, where a house
/// may have no floor; and plainly inside if none do.
#[test]
#[ignore = "needs FERROFX_MODELS"]
fn buildings_and_animals_have_the_inside_that_rays_find() {
    let gpu = gpu();
    let mut random = Random(2);
    let mut ray =
        || vec3(random.between(-1.0, 1.0), random.between(0.0, 1.0), random.between(-1.0, 1.0));
    let rays = [(); 24].map(|()| ray());
    for file in MODELS {
        let model = Model::load(sample_path(file)).unwrap();
        let (bake, voxel) = baked(&gpu, model.mesh(), &coarse().with_resolution(48));
        let soup = Soup::of(model.mesh(), model.mesh().rest_pose());
        // Points inside and outside, and how many of each the bake has wrong.
        let ([mut seen, mut wrong], mut worst) = ([[0; 2]; 2], 0.0_f32);
        for point in scattered(&bake, 800) {
            let (exact, ours) = (soup.distance(point), bake.distance(point).unwrap());
            let escapes = |ray: &&Vec3| soup.sees_a_back(point, **ray).is_none();
            let escaped = rays.iter().filter(escapes).count();
            let is_over_something = soup.sees_a_back(point, Vec3::NEG_Y + 0.01).is_some()
                || point.y > bake.bounds()[0][1] + 6.0 * voxel;
            if exact > voxel && (escaped >= 4 || (escaped == 0 && is_over_something)) {
                let side = usize::from(escaped > 0);
                seen[side] += 1;
                wrong[side] += usize::from((ours > 0.0) != (escaped > 0));
                if escaped > 0 && point.y > bake.bounds()[0][1] + 6.0 * voxel {
                    worst = worst.max((ours - exact).abs() / voxel);
                }
            }
        }
        println!("{file}: {wrong:?} wrong of {seen:?} inside and outside; worst {worst:.2} voxels");
        assert!(wrong == [0, 0] && seen[0] > 5 && seen[1] > 100, "{file}");
    }
}
