//! Writes a few valid inputs for each target to `fuzz/corpus`, or to the folder that is named. It
//! needs no GPU, so what only a device can save is spelt out in words.

use std::path::PathBuf;

use ferrofx::*;
use ferrofx_fuzz::sealed;

type Seeds = Vec<Vec<u8>>;

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

fn spelt(magic: &[u8; 8], parts: &[&[u32]]) -> Vec<u8> {
    magic.iter().copied().chain(parts.concat().into_iter().flat_map(u32::to_le_bytes)).collect()
}

/// Leaves the checksum out, since the targets add it.
fn checked<T>(bodies: Seeds, load: fn(&[u8]) -> Result<T>) -> Result<Seeds> {
    bodies.iter().try_for_each(|body| load(&sealed(body)).map(drop))?;
    Ok(bodies)
}

/// What both liquids save, with so many particles, streams and colliders.
fn swarm(count: u32) -> Vec<u32> {
    let header = vec![count, count, count, 0.5_f32.to_bits(), 7, 0, 5, 0, 0, 0];
    let particle = [bits(&[2.0, 4.0, 6.0]), vec![1], bits(&[1.0, 0.0, 0.0]), vec![0; 9]].concat();
    let items = [particle, bits(&[0.5; 7]), bits(&[1.0; 4])];
    [header, items.map(|item| item.repeat(count as usize)).concat()].concat()
}

fn ferrofluids() -> Result<Seeds> {
    let state = |count| spelt(b"FFXFERRO", &[&[1], &swarm(count)]);
    checked((0..3).map(state).collect(), FerrofluidState::from_bytes)
}

fn liquids() -> Result<Seeds> {
    let state = |count| {
        let pressures = [21, 0.25_f32.to_bits()].repeat(count as usize);
        spelt(b"FFXLIQID", &[&[1, 4, 4, 4, count], &bits(&[0.01]), &swarm(count), &pressures])
    };
    checked((0..3).map(state).collect(), LiquidState::from_bytes)
}

fn gases() -> Result<Seeds> {
    let mut seeds = Seeds::new();
    for (resolution, scale) in [([2, 2, 2], 1), ([3, 2, 4], 1), ([2, 2, 2], 2)] {
        let mut body = GasState::from_fn(resolution, scale, |at| at, |_| [0.5; 3])?.to_bytes();
        body.truncate(body.len() - 4);
        // With colours: a flag in the sixth word, and eight more bytes for each voxel.
        let voxels = resolution.iter().product::<u32>() * scale.pow(3);
        let mut colored = [&body[..], &vec![0; 8 * voxels as usize]].concat();
        colored[8 + 4 * 5] = 1;
        seeds.extend([body, colored]);
    }
    checked(seeds, GasState::from_bytes)
}

fn fluids() -> Result<Seeds> {
    let state = |(size, scale)| FluidState::from_fn(size, scale, |at| at, |_| [0.5; 4]);
    [([1, 1], 1), ([4, 2], 2)].into_iter().map(|own| Ok(state(own)?.to_bytes())).collect()
}

fn bubbles() -> Result<Seeds> {
    let first = spelt(b"FFXWIPES", &[&[1, 30, 2, 7, 0, 0x1234_5678]]);
    BubbleState::from_bytes(&first)?;
    let second = spelt(b"FFXWIPES", &[&[2, 30, 2, 7, 0, 11, 13, 0x1234_5678]]);
    Ok([vec![first], checked(vec![second], BubbleState::from_bytes)?].concat())
}

fn solids() -> Result<Seeds> {
    let grid = bits(&[1.0, 2.0, 3.0, 0.5, 0.5, 0.5]);
    let mesh = spelt(b"FFXSOLID", &[&[1, 0, 2, 3, 2], &grid, &bits(&[-1.0, 1.0].repeat(6))]);
    let terrain = spelt(b"FFXSOLID", &[&[1, 1, 3, 2, 2], &grid, &bits(&[0.5; 6])]);
    checked(vec![mesh, terrain], SolidBake::from_bytes)
}

fn edit() -> [Emitter; 5] {
    let (start, end, way) = ([0.0; 3], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]);
    [
        Emitter::new(end, 1.0, 0.3).with_noise(EmitterNoise::new(2.0, 0.5)),
        Emitter::push(end, 1.0, way, 0.3),
        Emitter::lean(start, end, way, 0.1),
        Emitter::bend(start, end, way, 0.2),
        Emitter::twist(start, end, 0.4),
    ]
}

fn recipes() -> Result<Seeds> {
    let first = r#"{ "format": 1, "settings": { "lattice": "box", "weights": [["St*", 0.25]] },
        "emitters": [{ "position": [0, 0, 0], "radius": 1, "strength": 1 }] }"#;
    Recipe::from_json(first)?;
    let settings = DeformSettings::default()
        .with_part_weight(Selection::Node("Porch*".into()), 0.5)
        .with_rigid(Selection::Part([1.0, 0.0, 0.0]))
        .with_follower(Selection::Within([[2.0; 3], [3.0; 3]]))
        .with_allow_unmatched(true);
    Ok(vec![first.into(), Recipe::new(settings, edit()).with_budget(20).to_json()?.into()])
}

fn models() -> Result<Seeds> {
    let mesh = Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0]], vec![[0, 1, 2]])?;
    let model = Model::from_mesh(&mesh)?;
    let exported = DeformRig::new(model.mesh(), &Default::default())?.to_glb(&model, &edit())?;
    let animated = br#"{ "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 36,
            "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" },
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "SCALAR" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0, "children": [1] }, { "mesh": 0, "name": "Head" }],
        "animations": [{ "name": "Walk", "samplers": [{ "input": 1, "output": 0 }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "scale" } }] }] }"#;
    Model::from_bytes(animated)?;
    Ok(vec![exported, animated.into()])
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let usual = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus");
    let corpus = PathBuf::from(std::env::args_os().nth(1).unwrap_or(usual.into()));
    for (target, seeds) in [
        ("bubble_state", bubbles()?),
        ("ferrofluid_state", ferrofluids()?),
        ("fluid_state", fluids()?),
        ("gas_state", gases()?),
        ("gltf", models()?),
        ("liquid_state", liquids()?),
        ("recipe", recipes()?),
        ("solid_bake", solids()?),
    ] {
        std::fs::create_dir_all(corpus.join(target))?;
        for (number, seed) in seeds.iter().enumerate() {
            std::fs::write(corpus.join(target).join(format!("seed-{number}")), seed)?;
        }
    }
    Ok(())
}
