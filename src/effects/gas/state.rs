//! A gas's whole state on the CPU, and as bytes.

use glam::{IVec3, UVec3, Vec3, Vec4};
use half::f16;

use super::eddies::Drift;
use super::grid::{Extent, Progress, count};
use crate::shaders::effects::gas::react::{MAX_HEAT, MAX_SMOKE};
use crate::support::check;
use crate::support::saved::{self, Words};
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"FFXGAS3D";
const FORMAT_VERSION: u32 = 1;
/// The most smoke, heat, fuel and flame.
const MAX_CONTENTS: Vec4 = Vec4::new(MAX_SMOKE, MAX_HEAT, 1.0, 1.0);
/// A grid scrolls no further than so many cells each way, so that a shift fits an `i32`.
pub(super) const MAX_SCROLL: i32 = 1 << 29;

/// Everything that a [`Gas`](crate::Gas) carries from one step to the next, but for its bursts.
/// Loaded under the same settings, emitters and obstacles, it goes on as the original does.
///
/// Cells and voxels are counted from the grid's lowest corner.
#[derive(Clone, PartialEq)]
pub struct GasState {
    pub(super) extent: Extent,
    pub(super) progress: Progress,
    /// One in the faces is so many units a second.
    speed_unit: f32,
    /// Faces, pressure, contents and tints, as the GPU holds them.
    words: Vec<u32>,
}

impl GasState {
    /// From two functions of a place, in cells: the velocity in units a second; and the smoke, the
    /// heat and the fuel.
    ///
    /// # Errors
    /// If a size or a value is out of range.
    pub fn from_fn(
        resolution: impl Into<[u32; 3]>,
        voxel_scale: u32,
        velocity: impl Fn([f32; 3]) -> [f32; 3],
        contents: impl Fn([f32; 3]) -> [f32; 3],
    ) -> Result<Self> {
        let extent =
            Extent { cells: resolution.into().into(), scale: voxel_scale, is_colored: false };
        extent.check_for_any_device()?;
        let face = |place: Vec3, axis: usize| velocity(place.into())[axis];
        let held = |place: Vec3, _| Vec3::from(contents(place.into())).extend(0.0);
        Self::sampled(extent, 1.0, face, held).checked()
    }

    /// Cells along X, Y and Z.
    pub fn resolution(&self) -> [u32; 3] {
        self.extent.cells.into()
    }

    /// Voxels to a cell, each way.
    pub fn voxel_scale(&self) -> u32 {
        self.extent.scale
    }

    /// The velocity through a cell's three low faces, in units a second. The last faces are at the
    /// resolution itself; `None` is beyond.
    pub fn face_velocity(&self, cell: impl Into<[u32; 3]>) -> Option<[f32; 3]> {
        let first = 3 * index_in(self.extent.sites(), cell.into().into())?;
        Some([0, 1, 2].map(|axis| self.speed_unit * f32::from_bits(self.words[first + axis])))
    }

    /// The smoke, heat, fuel and flame in a voxel, or `None` beyond the grid.
    pub fn contents(&self, voxel: impl Into<[u32; 3]>) -> Option<[f32; 4]> {
        self.voxel(0, voxel.into().into()).map(Vec4::into)
    }

    /// Gives its bytes, for a saved game. Every later release loads these bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (Extent { cells, scale, is_colored }, progress) = (self.extent, self.progress);
        let mut words = Words::new(MAGIC, FORMAT_VERSION);
        words.push(&[cells.x, cells.y, cells.z, scale, is_colored.into(), progress.steps]);
        words.push(&[progress.scrolled]);
        words.push(&progress.drift.0.extend(self.speed_unit).to_array());
        words.push(&self.words);
        words.into_bytes()
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// [`Error::InvalidState`] for other, damaged or newer bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = |error: Error| Error::InvalidState(error.to_string());
        let ([x, y, z, scale, is_colored, steps], mut rest) =
            saved::header(bytes, "gas's state", MAGIC, FORMAT_VERSION)?;
        let extent = Extent { cells: UVec3::new(x, y, z), scale, is_colored: is_colored != 0 };
        extent.check_for_any_device().map_err(refuse)?;
        let scrolled: IVec3 = saved::take_one(&mut rest)?;
        let (drift, speed_unit) = (Drift(saved::take_one(&mut rest)?), saved::take_one(&mut rest)?);
        let words = saved::take(&mut rest, lengths(extent).iter().sum())?;
        saved::finish(bytes, rest)?;
        let progress = Progress { steps, drift, scrolled };
        Self { extent, progress, speed_unit, words }.checked().map_err(refuse)
    }

    /// From what the GPU holds. A value at its limit can round past it there, and what is saved
    /// must load.
    pub(super) fn read(
        extent: Extent,
        progress: Progress,
        speed_unit: f32,
        mut words: Vec<u32>,
    ) -> Self {
        let [faces, pressure, contents, _] = lengths(extent);
        let (flow, voxels) = words.split_at_mut(faces + pressure);
        for word in flow {
            *word = f32::from_bits(*word).clamp(-check::HUGE, check::HUGE).to_bits();
        }
        for (index, voxel) in voxels.as_chunks_mut().0.iter_mut().enumerate() {
            *voxel = packed(unpacked(*voxel).clamp(Vec4::ZERO, most_in(index, contents)));
        }
        Self { extent, progress, speed_unit, words }
    }

    pub(super) fn parts(&self) -> [&[u32]; 4] {
        let mut rest = self.words.as_slice();
        lengths(self.extent).map(|length| rest.split_off(..length).unwrap_or_default())
    }

    pub(super) fn holds_anything(&self) -> bool {
        self.parts()[2].iter().any(|&word| word != 0)
    }

    /// The state for another grid or unit of speed, stretched over it; `None` if it fits as it is.
    pub(super) fn refitted(&self, extent: Extent, speed_unit: f32) -> Option<Self> {
        if (extent, speed_unit) == (self.extent, self.speed_unit) {
            return None;
        }
        let stretch = self.extent.cells.as_vec3() / extent.cells.as_vec3();
        let face = |place: Vec3, axis: usize| {
            let sites = self.extent.cells + UVec3::AXES[axis];
            let at = |site: UVec3| Vec4::splat(self.face_velocity(site).unwrap_or_default()[axis]);
            let speed = blend(place * stretch + 0.5 * Vec3::AXES[axis], sites, at).x / speed_unit;
            speed.clamp(-check::HUGE, check::HUGE)
        };
        let held = |place: Vec3, part: usize| {
            let at = |voxel: UVec3| self.voxel(part, voxel).unwrap_or_default();
            blend(place * stretch * self.extent.scale as f32, self.extent.voxels(), at)
        };
        let progress = Progress { scrolled: IVec3::ZERO, ..self.progress };
        let mut state = Self { progress, ..Self::sampled(extent, speed_unit, face, held) };
        // It stays where it was, as nearly as the new cells allow.
        let scrolled = (self.progress.scrolled.as_dvec3() / stretch.as_dvec3()).round().as_ivec3();
        state.progress.scrolled =
            scrolled.clamp(IVec3::splat(-MAX_SCROLL), IVec3::splat(MAX_SCROLL));
        Some(state)
    }

    /// From functions of a place in cells: of each axis for the faces, and of part 0 for the
    /// contents and 1 for the tints.
    fn sampled(
        extent: Extent,
        speed_unit: f32,
        face: impl Fn(Vec3, usize) -> f32,
        held: impl Fn(Vec3, usize) -> Vec4,
    ) -> Self {
        let through = |site: Vec3, axis: usize| {
            let place = site + 0.5 * (1.0 - Vec3::AXES[axis]);
            let is_real = place.cmple(extent.cells.as_vec3()).all();
            if is_real { face(place, axis).to_bits() } else { 0 }
        };
        let faces = places(extent.sites()).flat_map(|site| [0, 1, 2].map(|it| through(site, it)));
        let mut words: Vec<u32> = faces.collect();
        words.resize(words.len() + extent.layout().padded_len(), 0);
        for part in 0..=usize::from(extent.is_colored) {
            let centers = places(extent.voxels()).map(|it| (it + 0.5) / extent.scale as f32);
            words.extend(centers.flat_map(|center| packed(held(center, part))));
        }
        Self { extent, progress: Progress::default(), speed_unit, words }
    }

    fn voxel(&self, part: usize, voxel: UVec3) -> Option<Vec4> {
        let index = index_in(self.extent.voxels(), voxel)?;
        self.parts()[2 + part].as_chunks().0.get(index).copied().map(unpacked)
    }

    fn checked(self) -> Result<Self> {
        let ([faces, pressure, ..], Progress { drift, scrolled, .. }) =
            (self.parts(), self.progress);
        check::number("the unit of speed", self.speed_unit, 1e-7..=1e13)?;
        check::numbers("the eddies' drift", drift.0.as_ref(), check::UNIT)?;
        for cells in scrolled.to_array() {
            check::number("the cells scrolled", cells, -MAX_SCROLL..=MAX_SCROLL)?;
        }
        for (name, words) in [("a velocity", faces), ("a pressure", pressure)] {
            words.iter().try_for_each(|&it| check::number(name, f32::from_bits(it), check::ANY))?;
        }
        let voxels = self.words[faces.len() + pressure.len()..].as_chunks().0;
        for (index, held) in voxels.iter().copied().map(unpacked).enumerate() {
            let most = most_in(index, self.parts()[2].len());
            if !(held.cmpge(Vec4::ZERO) & held.cmple(most)).all() {
                let expected = format_args!("from zero to {:?}", most.to_array());
                return Err(check::invalid("what a voxel holds", held.to_array(), expected));
            }
        }
        Ok(self)
    }
}

opaque_debug!(GasState);

/// In words.
fn lengths(extent: Extent) -> [usize; 4] {
    let voxels = 2 * count(extent.voxels());
    let tints = if extent.is_colored { voxels } else { 0 };
    [3 * count(extent.sites()), extent.layout().padded_len(), voxels, tints]
}

/// The most that a voxel may hold, where so many words of contents come before the tints.
fn most_in(voxel: usize, contents: usize) -> Vec4 {
    if 2 * voxel < contents { MAX_CONTENTS } else { Vec4::splat(MAX_SMOKE) }
}

fn index_in(size: UVec3, at: UVec3) -> Option<usize> {
    at.cmplt(size).all().then(|| (at.x + size.x * (at.y + size.y * at.z)) as usize)
}

fn places(size: UVec3) -> impl Iterator<Item = Vec3> {
    let place = move |at: u32| UVec3::new(at, at / size.x, at / (size.x * size.y)) % size;
    (0..size.element_product()).map(move |at| place(at).as_vec3())
}

/// Blends the eight samples around a place, where sample 0 is at 0.5.
fn blend(place: Vec3, size: UVec3, sample: impl Fn(UVec3) -> Vec4) -> Vec4 {
    let among = (place - 0.5).clamp(Vec3::ZERO, (size - 1).as_vec3());
    let weighted = |offset: Vec3| {
        let weight = (1.0 - offset - among.fract()).abs().element_product();
        weight * sample((among + offset).as_uvec3().min(size - 1))
    };
    places(UVec3::splat(2)).map(weighted).sum()
}

fn packed(held: Vec4) -> [u32; 2] {
    let [x, y, z, w] = held.to_array().map(|value| u32::from(f16::from_f32(value).to_bits()));
    [x | y << 16, z | w << 16]
}

fn unpacked([low, high]: [u32; 2]) -> Vec4 {
    [low, low >> 16, high, high >> 16].map(|bits| f16::from_bits(bits as u16).to_f32()).into()
}
