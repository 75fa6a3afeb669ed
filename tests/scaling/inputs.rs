//! What several tables make their inputs from.

use ferrofx::*;
use glam::Vec3;

/// Spread evenly over the unit cube, in no order.
pub fn point(index: usize) -> Vec3 {
    (index as f64 * glam::dvec3(0.819_172_513, 0.671_043_607, 0.549_700_478)).fract().as_vec3()
}

pub fn many<T>(count: usize, make: impl Fn(Vec3) -> T) -> Vec<T> {
    (0..count).map(point).map(make).collect()
}

/// Spheres around the origin, each of a material of its own, with about this many triangles in all.
pub fn shells(triangles: usize, radii: &[f32], is_shuffled: bool) -> Mesh {
    let side = (triangles / 2 / radii.len()).isqrt() as u32;
    let (mut positions, mut faces) = (Vec::new(), Vec::new());
    for (material, radius) in (0..).zip(radii) {
        let place = |x: u32, y: u32| {
            let [around, down] =
                [2 * x, y].map(|steps| std::f32::consts::PI * steps as f32 / side as f32);
            (radius * Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin()))
                .to_array()
        };
        for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
            faces.push((material, [place(x, y), place(x + 1, y), place(x, y + 1)]));
            faces.push((material, [place(x + 1, y), place(x + 1, y + 1), place(x, y + 1)]));
        }
    }
    if is_shuffled {
        (1..faces.len()).for_each(|at| faces.swap(at, (point(at).x * at as f32) as usize));
    }
    faces.iter().for_each(|(_, corners)| positions.extend(corners));
    let triangles = (0..faces.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    let names = (0..radii.len()).map(|material| format!("shell {material}")).collect();
    let mesh = Mesh::new(positions, triangles).unwrap();
    mesh.with_materials(names, faces.iter().map(|face| face.0).collect()).unwrap()
}

/// Loose triangles, each with a material and a joint of its own.
pub fn confetti(count: usize) -> Mesh {
    let corners =
        |at: Vec3| [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| (at + 0.01 * corner).to_array());
    let triangles = (0..count as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    let names: Vec<String> = (0..count).map(|at| format!("part {at}")).collect();
    let joints: Vec<_> = (0..3 * count).map(|vertex| [(vertex / 3) as u16]).collect();
    let mesh = Mesh::new(many(count, corners).into_flattened(), triangles).unwrap();
    let mesh = mesh.with_materials(names.clone(), (0..count as u32).collect()).unwrap();
    mesh.with_skin(names, &joints, &vec![[1.0]; 3 * count]).unwrap()
}

pub fn coarse() -> SolidSettings {
    SolidSettings::default().with_resolution(8)
}

/// Of four cells each way, with particles of size 1.
pub fn tank(gpu: &Headless) -> Liquid {
    Liquid::new(gpu.context(), &LiquidSettings::water(1.0, [0.0; 3], [8.0; 3])).unwrap()
}

pub fn small_gas(gpu: &Headless) -> Gas {
    Gas::new(gpu.context(), &GasSettings::new([4; 3])).unwrap()
}
