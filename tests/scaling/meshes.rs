//! Making, loading, posing and exporting meshes.

use ferrofx::*;
use serde_json::json;

use crate::inputs::*;
use crate::{Row, Work, work};

/// A glTF whose nodes, each a child of the last and each animated, all show one triangle.
fn chain_of_nodes(count: usize) -> Vec<u8> {
    let node = |at: usize| json!({ "mesh": 0, "translation": [0.1, 0, 0], "children": Vec::from_iter((at + 1..count).take(1)) });
    let channel = |at: usize| json!({ "sampler": 0, "target": { "node": at, "path": "scale" } });
    let accessor =
        |kind: &str| json!({ "bufferView": 0, "componentType": 5126, "count": 3, "type": kind });
    let file = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [accessor("VEC3"), accessor("SCALAR")],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": Vec::from_iter((0..count).map(node)),
        "animations": [{ "samplers": [{ "input": 1, "output": 0 }], "channels": Vec::from_iter((0..count).map(channel)) }],
    });
    file.to_string().into_bytes()
}

fn exporting(model: Model) -> Work {
    let rig = DeformRig::new(model.mesh(), &Default::default()).unwrap();
    work(move || rig.to_glb(&model, &[Emitter::new([0.5; 3], 0.5, 0.1)]))
}

pub const ROWS: &[Row] = &[
    ("Mesh::new, triangles", 10_000, |_, size| {
        let mesh = shells(size, &[1.0], true);
        work(move || Mesh::new(mesh.positions().to_vec(), mesh.triangles().to_vec()))
    }),
    ("with_morph_target and posed, targets", 10, |_, size| {
        let mesh = shells(3000, &[1.0], false);
        work(move || {
            let add =
                |more: Mesh, _| more.with_morph_target(mesh.positions(), Some(mesh.normals()));
            let morphed = (0..size).try_fold(mesh.clone(), add)?;
            morphed.posed(morphed.rest_pose())
        })
    }),
    ("Model::from_mesh, materials", 200, |_, size| {
        let mesh = confetti(size);
        work(move || Model::from_mesh(&mesh))
    }),
    ("Model::from_mesh, shuffled triangles", 400, |_, size| {
        let mesh = shells(size, &[1.0, 2.0], true);
        work(move || Model::from_mesh(&mesh))
    }),
    ("Model::from_bytes, nodes", 500, |_, size| {
        let file = chain_of_nodes(size);
        work(move || Model::from_bytes(&file))
    }),
    ("Model::pose, nodes", 2000, |_, size| {
        let model = Model::from_bytes(&chain_of_nodes(size)).unwrap();
        work(move || model.pose(0, 0.0))
    }),
    ("Model::blend, nodes", 2000, |_, size| {
        let model = Model::from_bytes(&chain_of_nodes(size)).unwrap();
        work(move || Ok((model.blend(&[(0, 0.0, 1.0), (0, 0.5, 1.0)])?.pose(), model.nodes())))
    }),
    ("ClipPlayer and its posture, nodes", 2000, |_, size| {
        let model = Model::from_bytes(&chain_of_nodes(size)).unwrap();
        work(move || {
            let mut player = ClipPlayer::new(&model, 0)?;
            player.play_once(0, 0.5).and(player.advance(0.1))?;
            let mut posture = player.posture().mix(&model.rest_posture(), 0.5)?;
            (0..size).try_for_each(|node| posture.turn(node, [0.0, 0.1, 0.0, 1.0]))?;
            Ok((posture.node_matrices(), model.joints(), model.unbent_nodes()))
        })
    }),
    ("Mesh::join, meshes of a material each", 500, |_, size| {
        let named = |at: usize| confetti(1).with_materials(vec![at.to_string()], vec![0]).unwrap();
        let (pieces, still) = (Vec::from_iter((0..size).map(named)), glam::Mat4::IDENTITY);
        work(move || Mesh::join(pieces.iter().map(|own| ("piece", own, still.to_cols_array_2d()))))
    }),
    ("Mesh::parts and Selection::triangles, parts", 2000, |_, size| {
        let mesh = confetti(size);
        let selections = [
            Selection::Part(point(7).into()),
            Selection::Within([[0.0; 3], [0.5; 3]]),
            Selection::Material("part *1".into()),
        ];
        work(move || {
            selections.iter().try_for_each(|own| own.triangles(&mesh).map(drop))?;
            Ok(mesh.parts())
        })
    }),
    ("skin_weights and morph_target, joints", 3000, |_, size| {
        let mesh = confetti(size);
        let mesh = mesh.clone().with_morph_target(mesh.positions(), None).unwrap();
        work(move || {
            Ok((mesh.skin_weights::<4>()?, mesh.joints_per_vertex(), mesh.morph_target(0)))
        })
    }),
    ("to_glb, nodes", 300, |_, size| exporting(Model::from_bytes(&chain_of_nodes(size)).unwrap())),
    ("to_glb, materials", 300, |_, size| exporting(Model::from_mesh(&confetti(size)).unwrap())),
];
