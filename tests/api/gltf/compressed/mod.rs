//! Compressed files of a known surface, whole and damaged.

mod draco;
mod meshopt;

use std::time::{Duration, Instant};

use ferrofx::{Mesh, Model};
use glam::Vec3;
use serde_json::Value;

use super::builder::*;
use crate::support::*;

/// Vertices along each side of the hills. Draco's valence coder needs over 1,000 triangles.
const SIDE: u32 = 25;

/// A square of hills, whose vertices are at whole x and y.
fn hills() -> (Vec<[f32; 3]>, Vec<u32>) {
    let positions = (0..SIDE * SIDE).map(|at| hill_at((at % SIDE) as f32, (at / SIDE) as f32));
    let squares = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
    let corners = squares.flat_map(|at| [0, 1, SIDE + 1, 0, SIDE + 1, SIDE].map(|step| at + step));
    (positions.collect(), corners.collect())
}

fn hill_at(x: f32, y: f32) -> [f32; 3] {
    [x, y, (0.5 * x).sin() * (0.3 * y).cos()]
}

/// Codecs reorder vertices and triangles, and start a triangle at any corner.
#[track_caller]
fn assert_hills(mesh: &Mesh, tolerance: f32) {
    let number = |vertex: u32| {
        let [x, y, z] = mesh.positions()[vertex as usize];
        assert!(Vec3::new(x, y, z).distance(hill_at(x.round(), y.round()).into()) <= tolerance);
        x.round() as u32 + SIDE * y.round() as u32
    };
    let in_order = |mut triangles: Vec<[u32; 3]>| {
        for corners in &mut triangles {
            let lowest = (0..3).min_by_key(|&at| corners[at]).unwrap();
            corners.rotate_left(lowest);
        }
        triangles.sort_unstable();
        triangles
    };
    let ours = mesh.triangles().iter().map(|corners| corners.map(number)).collect();
    assert!(in_order(ours) == in_order(hills().1.as_chunks().0.to_vec()));
}

/// Exports the model, and checks that the result is plain glTF of the same size.
fn plain_export(model: &Model) -> (Model, Value) {
    let bytes = exported(model);
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let text = std::str::from_utf8(&bytes[20..20 + length]).unwrap();
    let again = Model::from_bytes(&bytes).unwrap();
    assert!(!text.contains("_compression") && again.mesh().triangles() == model.mesh().triangles());
    assert!(again.mesh().positions() != model.mesh().positions());
    (again, serde_json::from_str(text).unwrap())
}

#[track_caller]
fn assert_refused_at_once(file: &Builder, words: &[&str]) {
    let start = Instant::now();
    assert_refused(file.load(), words);
    assert!(start.elapsed() < Duration::from_secs(1));
}

/// Shortens the stream whose `byteLength` is at this place, and then spoils its bytes one by one.
fn assert_damage_is_survived(file: &Builder, place: &str, codec: &str) {
    let stream = file.json.pointer(place).unwrap();
    let [start, length] = ["byteOffset", "byteLength"].map(|key| stream[key].as_u64().unwrap());
    let mut refused = 0;
    for at in (0..length).filter(|at| at < &64 || at % 7 == 0) {
        let mut cut = file.clone();
        cut.json.pointer_mut(place).unwrap()["byteLength"] = at.into();
        assert_refused_at_once(&cut, &[codec, "cut short"]);
        let mut spoilt = file.clone();
        spoilt.binary[(start + at) as usize] ^= 0xff;
        refused += usize::from(spoilt.load().is_err());
    }
    assert!(refused > 0);
}
