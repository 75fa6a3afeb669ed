//! Bubbles that stay on an animated mesh, until they are wiped off.
//!
//! Each bubble is anchored once, by a triangle and a place in it. A frame then skins the mesh's
//! vertices, casts a swipe's rays at them, and in one pass ages, wipes and moves every bubble.

mod film;
mod life;
mod on_cpu;
mod on_gpu;
mod placement;
mod region;
mod scatter;
mod settings;
mod skinning;
mod sort;
mod state;
mod swipe;

use glam::{DMat4, Vec3};

use film::BILLBOARD;
pub use film::BubbleStyle;
use life::{GONE, Pace, WHOLE};
use placement::Placement;
pub use region::{Channel, Region};
pub use settings::{Amount, BubbleSettings};
use sort::Sorter;
use state::Identity;
pub use state::{Progress, WipeState};
use swipe::{MAX_RAYS, MISS, SkinRay, Stroke};
pub use swipe::{MeshHit, Swipe};

use crate::gpu::{Bindable, Constant, Once};
use crate::view::{Drawing, PerView};
use crate::{
    Context, Error, Frame, Matrix, Mesh, Pose, PosedVertex, Ray, Readback, Result, VertexBuffer,
    View, check, wgpu,
};

const WORKGROUP: u32 = 256;
const CONSTANTS: &[Constant] = &[
    Constant::U32("WORKGROUP", WORKGROUP),
    Constant::U32("BLOCK", sort::BLOCK),
    Constant::U32("MAX_POPS", state::MAX_POPS as u32),
    Constant::F32("MISS", MISS),
    Constant::F32("FAR_SIDE", swipe::FAR_SIDE),
    Constant::F32("HUGE", check::HUGE),
];

twin! {
    /// One bubble as it is drawn.
    pub struct Bubble {
        /// Its middle.
        pub center: [f32; 3],
        /// Zero once it is gone.
        pub radius: f32,
    }
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Counts {
    pops: u32,
    wiped: u32,
    _pad: [u32; 2],
}

impl Counts {
    fn new(pops: u32, wiped: u32) -> Self {
        Self { pops, wiped, _pad: [0; 2] }
    }
}

/// One pass over the bubbles.
struct Update {
    dt: f32,
    lift: f32,
    pace: Pace,
    stroke: Option<Stroke>,
}

/// Soap bubbles on one character's skin. They work on any device: without compute shaders they are
/// placed and wiped on the CPU.
///
/// Each frame: [`set_pose`](Self::set_pose), [`step`](Self::step), any [`wipe`](Self::wipe),
/// [`prepare`](Self::prepare) for each view, and [`draw`](Self::draw) after the character.
pub struct Bubbles {
    context: Context,
    identity: Identity,
    lift: f32,
    rest_pose: Pose,
    placement: Placement,
    transform: DMat4,
    style: BubbleStyle,
    seconds: f64,
    /// Time that the bubbles have not aged by yet.
    owed_seconds: f32,
    updated: Once,
    views: PerView<(Drawing, Option<Sorter>)>,
}

footprint!(pub Bubbles: placement, views);

impl Bubbles {
    /// Scatters bubbles over a mesh, which starts in its rest pose.
    ///
    /// # Errors
    /// If a setting is out of range, the region is empty or names what the mesh lacks, or the mesh
    /// or the count is too large for the device.
    pub fn new(context: &Context, mesh: &Mesh, settings: &BubbleSettings) -> Result<Self> {
        settings.check()?;
        let anchors = scatter::scatter(context, mesh, settings)?;
        let identity = Identity {
            bubbles: anchors.len() as u32,
            triangles: mesh.triangles().len() as u32,
            seed: settings.seed,
        };
        let placement = Placement::new(context, mesh, anchors, settings.force_cpu)?;
        Ok(Self::at_rest(context, identity, settings.lift, mesh.rest_pose(), placement))
    }

    /// Bubbles for another character of the same kind. They share the mesh and the scatter, and
    /// start in this style, whole and in the rest pose.
    #[must_use]
    pub fn share(&self) -> Self {
        let placement = self.placement.share(&self.context, self.count());
        let fresh =
            Self::at_rest(&self.context, self.identity, self.lift, &self.rest_pose, placement);
        Self { style: self.style.clone(), ..fresh }
    }

    fn at_rest(
        context: &Context,
        identity: Identity,
        lift: f32,
        rest_pose: &Pose,
        mut placement: Placement,
    ) -> Self {
        placement.set_pose(rest_pose);
        Self {
            context: context.clone(),
            identity,
            lift,
            rest_pose: rest_pose.clone(),
            placement,
            transform: DMat4::IDENTITY,
            style: BubbleStyle::default(),
            seconds: 0.0,
            owed_seconds: 0.0,
            updated: Once::default(),
            views: PerView::new(),
        }
    }

    /// How many were scattered.
    pub fn count(&self) -> u32 {
        self.identity.bubbles
    }

    /// The style in use.
    pub fn style(&self) -> &BubbleStyle {
        &self.style
    }

    /// Changes the style from the next `prepare` on.
    ///
    /// # Errors
    /// If a value is out of range, or the sprite cannot be sampled.
    pub fn set_style(&mut self, style: &BubbleStyle) -> Result<()> {
        style.check(&self.context)?;
        (self.style, self.updated) = (style.clone(), Once::default());
        Ok(())
    }

    /// Places the model in the world. Bubbles stay round under any scale.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// Moves the bubbles with the mesh.
    ///
    /// # Errors
    /// If the pose is not finite, or has other counts than [`Mesh::rest_pose`].
    pub fn set_pose(&mut self, frame: &mut Frame<'_>, pose: &Pose) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        pose.check(&self.rest_pose)?;
        self.placement.set_pose(pose);
        self.updated = Once::default();
        self.sync(frame)
    }

    /// The same from the mesh's vertices as you have posed them, which are copied at this point of
    /// the frame. A vector that is not finite counts as zero.
    ///
    /// # Errors
    /// If the buffer lacks `STORAGE` or is too small, or the bubbles are placed on the CPU.
    pub fn set_vertex_buffer(
        &mut self,
        frame: &mut Frame<'_>,
        vertices: &VertexBuffer,
    ) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.context.require_compute("Reading a vertex buffer")?;
        let Placement::Gpu(gpu) = &mut self.placement else {
            return Err(check::invalid("force_cpu", true, "false, to read a vertex buffer"));
        };
        gpu.skinning.set_vertices(&self.context, vertices)?;
        self.updated = Once::default();
        self.sync(frame)
    }

    /// Lets `dt` seconds pass, in which bubbles leave, grow and wobble.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        check::number("dt", dt, 0.0..=f32::MAX)?;
        self.seconds += f64::from(dt.min(1.0));
        self.owed_seconds = (self.owed_seconds + dt).min(check::HUGE);
        self.updated = Once::default();
        Ok(())
    }

    /// Wipes off the bubbles along a swipe, on the side of the skin that faces it.
    ///
    /// # Errors
    /// If a ray is not finite or has no direction, or the radius is negative.
    pub fn wipe(&mut self, frame: &mut Frame<'_>, swipe: &Swipe) -> Result<()> {
        self.update(frame, self.lift, Some(swipe.stroke(self.transform, false)?))
    }

    /// Brings them back with the same brush.
    ///
    /// # Errors
    /// As [`Self::wipe`].
    pub fn lather(&mut self, frame: &mut Frame<'_>, swipe: &Swipe) -> Result<()> {
        self.update(frame, self.lift, Some(swipe.stroke(self.transform, true)?))
    }

    /// Brings all bubbles back at once.
    pub fn restore(&mut self) {
        self.load(vec![WHOLE; self.count() as usize]);
    }

    /// Takes all bubbles away at once.
    pub fn clear(&mut self) {
        self.load(vec![GONE; self.count() as usize]);
    }

    /// Puts back what [`read_state`](Self::read_state) gave.
    ///
    /// # Errors
    /// [`Error::InvalidState`] if it is of another count, mesh or seed.
    pub fn load_state(&mut self, state: &WipeState) -> Result<()> {
        if state.identity != self.identity {
            return Err(Error::InvalidState(format!(
                "it is for {:?}, and these are {:?}",
                state.identity, self.identity
            )));
        }
        self.load(
            state.wiped.iter().map(|&is_wiped| if is_wiped { GONE } else { WHOLE }).collect(),
        );
        Ok(())
    }

    /// Builds the pipeline for a view now, rather than in its first `prepare`.
    ///
    /// # Errors
    /// If the view is of another context.
    pub fn precompile(&self, view: &View) -> Result<()> {
        Drawing::precompile(&self.context, view, &BILLBOARD)
    }

    /// Readies the bubbles for one view.
    ///
    /// # Errors
    /// If the view has not been updated, or it or the frame is of another context.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        self.catch_up(frame)?;
        let (context, sorts) = (&self.context, self.style.sorted);
        let create = || (Drawing::new(view, &BILLBOARD), sorts.then(|| Sorter::new(context)));
        let (drawing, sorter) =
            self.views.prepare(view, |(_, sorter)| sorter.is_some() == sorts, create);
        if let Some(sorter) = sorter {
            sorter.run(frame, &self.placement, self.identity.bubbles, &state.lens(self.transform));
        }
        let (haze, mut film, blank) =
            (state.layers.haze(), self.style.uniform(self.seconds), &context.stand_ins().flat);
        let mut pictures: [&dyn Bindable; 3] =
            [blank, blank, self.style.sprite.as_ref().unwrap_or(blank)];
        if let Some(haze) = &haze {
            pictures = [&haze.light, &haze.profile, pictures[2]];
            (film.haze_reach, film.haze_downscale) = (haze.reach, haze.downscale as f32);
        }
        drawing.bind(context, &[&state.lighting.environment(context)[..], &pictures].concat());
        drawing.update(frame, state, self.transform, &film);
        Ok(())
    }

    /// Blends all bubbles into the pass in one instanced draw, if they were prepared for this
    /// view. They test depth and write none.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some((drawing, sorter)) = self.views.get(view) {
            let bubbles = sorter.as_ref().map_or(self.placement.bubbles(), Sorter::bubbles);
            pass.set_vertex_buffer(0, bubbles.slice(..));
            drawing.draw(pass, self.count());
        }
    }

    /// Where each ray first meets the posed mesh, from either side.
    ///
    /// # Errors
    /// If a ray is not finite or has no direction, there are more than 256, or too many readbacks
    /// are pending.
    pub fn pick(
        &mut self,
        frame: &mut Frame<'_>,
        rays: &[Ray],
    ) -> Result<Readback<Vec<Option<MeshHit>>>> {
        check::at_most("rays", rays.len() as u64, MAX_RAYS as u64, "ask in several calls")?;
        let in_model = Ray::all_in_model(rays, self.transform)?;
        self.sync(frame)?;
        let cast = self.placement.cast(
            frame,
            in_model.iter().map(|ray| SkinRay::new(ray.origin, ray.direction)).collect(),
        )?;
        let rays = rays.to_vec();
        Ok(cast.map(move |cast| {
            let hit = |(index, found): (usize, SkinRay)| {
                let distance = (f64::from(found.distance) / in_model[index].stretch) as f32;
                (found.distance < MISS)
                    .then(|| MeshHit { position: rays[index].point_at(distance), distance })
            };
            cast.into_iter().enumerate().map(hit).collect()
        }))
    }

    /// How clean the character is, and where bubbles have vanished since the last call.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_progress(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Progress>> {
        self.catch_up(frame)?;
        let (count, transform) = (self.count(), self.transform);
        let in_world = move |bubble: Bubble| Bubble {
            center: transform
                .transform_point3(Vec3::from(bubble.center).as_dvec3())
                .as_vec3()
                .into(),
            radius: bubble.radius * transform.determinant().abs().cbrt() as f32,
        };
        Ok(self.placement.take_pops(frame)?.map(move |(counts, pops)| Progress {
            clean: if count == 0 { 1.0 } else { counts.wiped as f32 / count as f32 },
            pop_count: counts.pops,
            pops: pops.into_iter().map(in_world).collect(),
        }))
    }

    /// Which bubbles are wiped, for a saved game.
    ///
    /// # Errors
    /// As [`Self::read_progress`].
    pub fn read_state(&mut self, frame: &mut Frame<'_>) -> Result<Readback<WipeState>> {
        self.catch_up(frame)?;
        let identity = self.identity;
        let state = move |lives: Vec<f32>| WipeState {
            identity,
            wiped: lives.into_iter().map(life::is_wiped).collect(),
        };
        Ok(self.placement.read_lives(frame)?.map(state))
    }

    /// The bubbles in model space, always in the same order.
    ///
    /// # Errors
    /// As [`Self::read_progress`].
    pub fn read_bubbles(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<Bubble>>> {
        self.catch_up(frame)?;
        frame.read_items(self.placement.bubbles(), self.count() as usize)
    }

    /// Each bubble's point on the skin, likewise.
    ///
    /// # Errors
    /// As [`Self::read_progress`].
    pub fn read_anchors(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<[f32; 3]>>> {
        self.catch_up(frame)?;
        self.update(frame, 0.0, None)?;
        let unlifted = self.read_bubbles(frame);
        self.update(frame, self.lift, None)?;
        Ok(unlifted?.map(|bubbles| bubbles.iter().map(|bubble| bubble.center).collect()))
    }

    /// The mesh's posed vertices, as the bubbles see them.
    ///
    /// # Errors
    /// As [`Self::read_progress`].
    pub fn read_vertices(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<PosedVertex>>> {
        self.sync(frame)?;
        self.placement.read_vertices(frame)
    }

    fn load(&mut self, lives: Vec<f32>) {
        self.placement.load(lives);
        (self.owed_seconds, self.updated) = (0.0, Once::default());
    }

    fn sync(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        self.placement.sync(frame);
        Ok(())
    }

    /// Updates the bubbles if anything has changed, or the last update's frame was dropped.
    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        if self.updated.is_due(frame) { self.update(frame, self.lift, None) } else { Ok(()) }
    }

    fn update(&mut self, frame: &mut Frame<'_>, lift: f32, stroke: Option<Stroke>) -> Result<()> {
        self.sync(frame)?;
        self.updated = Once::default();
        self.updated.is_due(frame);
        let dt = std::mem::take(&mut self.owed_seconds);
        self.placement.update(frame, Update { dt, lift, pace: self.style.pace(), stroke });
        Ok(())
    }
}

opaque_debug!(Bubbles);

#[cfg(test)]
pub(crate) static SHADERS: &[&crate::gpu::Shader] = &[
    &skinning::SKIN,
    &skinning::IMPORT,
    &on_gpu::CAST,
    &on_gpu::UPDATE,
    &sort::WITHIN,
    &sort::ACROSS,
    &BILLBOARD.shader,
];
#[cfg(test)]
pub(crate) const TWINS: &[crate::shader_tests::Twin] = &[
    Bubble::TWIN,
    Pace::TWIN,
    SkinRay::TWIN,
    scatter::Anchor::TWIN,
    skinning::SkinParams::TWIN,
    skinning::VertexLayout::TWIN,
    on_gpu::CastParams::TWIN,
    on_gpu::UpdateParams::TWIN,
    sort::SortParams::TWIN,
    film::FilmUniform::TWIN,
];
