//! Animations, with glTF's three interpolations.

use std::fmt::Display;

use glam::Vec3;
use gltf::json::animation::Interpolation;
use gltf::json::{Animation, Index, Node};

use super::channel::{Channel, Property};
use super::document::{Document, known};
use super::malformed;
use super::rig::{NodeState, Rig, unit_rotation};
use crate::{Error, Result};

/// One animation of a [`Model`](super::Model).
#[derive(Clone, Debug)]
pub struct Clip {
    name: Option<String>,
    tracks: Vec<Track>,
}

impl Clip {
    pub(super) fn read(document: &Document, rig: &Rig, index: usize) -> Result<Self> {
        let animation = &document.root.animations[index];
        let tracks = Channel::all(document, index)
            .map(|channel| Track::read(document, rig, animation, channel));
        Ok(Self {
            name: animation.name.clone(),
            tracks: tracks.filter_map(Result::transpose).collect::<Result<_>>()?,
        })
    }

    /// Its name, if the file gives one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max)
    }

    /// The nodes that it shows or hides.
    pub(super) fn switched_nodes(&self) -> impl Iterator<Item = usize> {
        let tracks = self.tracks.iter().filter(|track| track.property == Property::Visibility);
        tracks.map(|track| track.node)
    }

    pub(super) fn apply(&self, seconds: f32, nodes: &mut [NodeState]) {
        for track in &self.tracks {
            let (node, value) = (&mut nodes[track.node], track.sample(seconds));
            match track.property {
                Property::Translation => node.translation = Vec3::from_slice(&value),
                Property::Scale => node.scale = Vec3::from_slice(&value),
                Property::Rotation => node.rotation = quaternion(&value),
                Property::MorphWeights => node.morph_weights = value,
                Property::OneMorphWeight(target) => node.morph_weights[target] = value[0],
                Property::Visibility => node.visibility = f32::from(value[0] != 0.0),
            }
        }
    }
}

pub(super) fn get(clips: &[Clip], index: usize) -> Result<&Clip> {
    clips.get(index).ok_or_else(|| no_such_clip(clips, index))
}

pub(super) fn find(clips: &[Clip], name: &str) -> Result<usize> {
    let exact = clips.iter().position(|clip| clip.name() == Some(name));
    if let Some(index) = exact.or_else(|| name.parse().ok().filter(|&index| index < clips.len())) {
        return Ok(index);
    }
    // Exporters put the armature's name before a bar, and some put a layer's name after one.
    let fitting = |fits: fn(&str, &str) -> bool| -> Vec<_> {
        let named = clips.iter().enumerate().filter_map(|(at, clip)| Some((at, clip.name()?)));
        named.filter(|&(_, full)| fits(&format!("|{full}|"), &format!("|{name}|"))).collect()
    };
    let mut found = fitting(|full, short| full.ends_with(short));
    if found.is_empty() {
        found = fitting(|full, short| full.contains(short));
    }
    match found[..] {
        [] => Err(no_such_clip(clips, name)),
        [(index, _)] => Ok(index),
        _ => Err(Error::AmbiguousName {
            kind: "clip",
            name: name.into(),
            candidates: found.iter().map(|&(_, full)| full.into()).collect(),
        }),
    }
}

fn no_such_clip(clips: &[Clip], name: impl Display) -> Error {
    let label = |(index, clip): (usize, &Clip)| clip.name().map_or(index.to_string(), Into::into);
    Error::NotInModel {
        kind: "clip",
        name: name.to_string(),
        available: clips.iter().enumerate().map(label).collect(),
    }
}

#[derive(Clone, Debug)]
struct Track {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    /// Not empty, and in order.
    times: Vec<f32>,
    /// `width` numbers a key; a spline has its in-tangent before them and its out-tangent after.
    values: Vec<f32>,
    width: usize,
}

impl Track {
    /// `None` for a channel that moves nothing.
    fn read(
        document: &Document,
        rig: &Rig,
        animation: &Animation,
        Channel { node, property, sampler }: Channel,
    ) -> Result<Option<Self>> {
        document.get(Index::<Node>::new(node))?;
        let (node, targets) = (node as usize, rig.rest[node as usize].morph_weights.len());
        let sampler = (animation.samplers.get(sampler))
            .ok_or_else(|| malformed(format_args!("animation sampler {sampler} does not exist")))?;
        let interpolation = match known(sampler.interpolation, "an interpolation")? {
            Interpolation::Linear if property == Property::Visibility => Interpolation::Step,
            interpolation => interpolation,
        };
        let times = document.vectors::<1>(sampler.input)?.into_flattened();
        let (values, _) = document.floats(sampler.output)?;
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphWeights => targets,
            Property::OneMorphWeight(target) => usize::from(target < targets),
            Property::Visibility => 1,
        };
        if width == 0 || times.is_empty() {
            return Ok(None);
        }
        if !times.is_sorted() {
            return Err(malformed(format_args!(
                "the key times in accessor {} go backwards",
                sampler.input
            )));
        }
        let per_key = if interpolation == Interpolation::CubicSpline { 3 * width } else { width };
        if Some(values.len()) != times.len().checked_mul(per_key) {
            return Err(malformed(format_args!(
                "accessor {} does not hold one value for each key time",
                sampler.output
            )));
        }
        Ok(Some(Self { node, property, interpolation, times, values, width }))
    }

    fn sample(&self, seconds: f32) -> Vec<f32> {
        let passed = self.times.partition_point(|&time| time <= seconds);
        let key = passed.saturating_sub(1);
        let item = |index: usize| &self.values[index * self.width..][..self.width];
        let spline = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize| item(if spline { 3 * key + 1 } else { key });
        if passed == 0 || passed == self.times.len() || self.interpolation == Interpolation::Step {
            return value(key).to_vec();
        }
        let span = self.times[passed] - self.times[key];
        let t = (seconds - self.times[key]) / span;
        let (from, to, s) = (value(key), value(passed), 1.0 - t);
        if spline {
            let (leaving, arriving) = (item(3 * key + 2), item(3 * passed));
            let hermite = |at: usize| {
                s * s * ((1.0 + 2.0 * t) * from[at] + t * span * leaving[at])
                    + t * t * ((1.0 + 2.0 * s) * to[at] - s * span * arriving[at])
            };
            (0..self.width).map(hermite).collect()
        } else if self.property == Property::Rotation {
            quaternion(from).slerp(quaternion(to), t).to_array().to_vec()
        } else {
            from.iter().zip(to).map(|(from, to)| s * from + t * to).collect()
        }
    }
}

fn quaternion(xyzw: &[f32]) -> glam::Quat {
    unit_rotation(std::array::from_fn(|at| xyzw[at]))
}
