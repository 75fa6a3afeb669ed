//! What `--info` prints.

use std::cmp::Reverse;

use anstream::println;
use ferrofx::Model;
use glam::Vec3;

pub fn print(model: &Model) {
    let mesh = model.mesh();
    let ([low, high], mut parts) = (mesh.bounds().map(Vec3::from), mesh.parts());
    parts.sort_by_key(|part| (part.material, Reverse(part.triangles.len())));
    let by_material = || parts.chunk_by(|a, b| a.material == b.material);
    let name = |material: u32| &mesh.material_names()[material as usize];
    // These may be hundreds, so the summary comes after them.
    println!("parts, each as --rigid takes it:");
    for part in &parts {
        let ([x, y, z], [low, high]) = (part.point, part.bounds.map(Vec3::from));
        let (material, count) = (name(part.material), part.triangles.len());
        println!("  part:{x},{y},{z}  {material:?}, {count} triangles, {low:.3} to {high:.3}");
    }
    println!("materials:");
    for own in by_material() {
        let triangles: usize = own.iter().map(|part| part.triangles.len()).sum();
        println!("  {:?}: {triangles} triangles in {} parts", name(own[0].material), own.len());
    }
    println!("{} triangles in {} loose parts", mesh.triangles().len(), parts.len());
    println!("bounds: {low:.3} to {high:.3}");
    let names: Vec<&String> = mesh.node_names().iter().filter(|name| !name.is_empty()).collect();
    println!("nodes: {names:?}");
    if !model.unbent_nodes().is_empty() {
        println!("skinned or morphed, and so never bent in an export: {:?}", model.unbent_nodes());
    }
}
