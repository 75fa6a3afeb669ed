//! Balls: what particles give, and what metaballs draw.

use crate::support::check::{self, Field};
use crate::{Context, Result, wgpu};

twin! {
    /// One metaball: 32 bytes, laid out like the WGSL
    /// `struct Ball { center: vec3f, radius: f32, color: vec3f, blend: f32 }`.
    pub struct Ball {
        /// In the effect's model space.
        pub center: [f32; 3],
        /// The ball's size when it is alone.
        pub radius: f32,
        /// Linear RGB, from 0 to 1. It multiplies the material's, and mixes where balls join.
        pub color: [f32; 3],
        /// How far beyond its radius the ball draws others in: two equal balls join when their gap
        /// is under 0.413 of this. Less than 1% of the radius counts as 1%.
        pub blend: f32,
    }
}

serializable! {
    Ball(center: [f32; 3], radius: f32) => Self::new(center, radius);
    optional: color, blend;
}

impl Ball {
    /// A white ball that blends over its own radius.
    pub fn new(center: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { center: center.into(), radius, color: [1.0; 3], blend: radius }
    }

    setters! {
        with_color => color: into [f32; 3],
        with_blend => blend: f32,
    }

    pub(crate) fn check(&self, list: &str, index: usize) -> Result<()> {
        let name = |field| Field(list, index, field);
        check::numbers(name("center"), &self.center, check::ANY)?;
        check::number(name("radius"), self.radius, check::NOT_NEGATIVE)?;
        check::numbers(name("color"), &self.color, check::UNIT)?;
        check::number(name("blend"), self.blend, check::NOT_NEGATIVE)
    }
}

/// Balls that are already on the GPU, such as a particle system's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BallBuffer {
    /// An array of [`Ball`]s, with `STORAGE` usage.
    pub buffer: wgpu::Buffer,
    /// How many of them to read at most.
    pub capacity: u32,
    /// A `STORAGE` buffer and the byte offset in it of a `u32` that says how many to read.
    pub count: Option<(wgpu::Buffer, u64)>,
    /// For [motion vectors](crate::MotionVectors): a `STORAGE` array of `vec4f`, with each ball's
    /// centre in the last frame. Without it, the balls move only with their transforms.
    pub previous_centers: Option<wgpu::Buffer>,
    /// A liquid's: see `shaders/layout/facet.wesl`. There is room for all that its own buffer holds.
    pub(crate) facets: Option<wgpu::Buffer>,
}

impl BallBuffer {
    /// All the balls that the buffer has room for.
    pub fn new(buffer: &wgpu::Buffer) -> Self {
        let capacity = (buffer.size() / size_of::<Ball>() as u64).try_into().unwrap_or(u32::MAX);
        Self { buffer: buffer.clone(), capacity, count: None, previous_centers: None, facets: None }
    }

    setters! {
        with_capacity => capacity: u32,
    }

    /// Sets [`count`](Self::count).
    #[must_use]
    pub fn with_count(self, buffer: &wgpu::Buffer, offset: u64) -> Self {
        Self { count: Some((buffer.clone(), offset)), ..self }
    }

    /// Sets [`previous_centers`](Self::previous_centers).
    #[must_use]
    pub fn with_previous_centers(self, buffer: &wgpu::Buffer) -> Self {
        Self { previous_centers: Some(buffer.clone()), ..self }
    }

    /// None, if the host has since put in more balls than there are facets.
    pub(crate) fn facets(&self) -> Option<&wgpu::Buffer> {
        let bytes = u64::from(self.capacity) * size_of::<[u32; 4]>() as u64;
        self.facets.as_ref().filter(|facets| facets.size() >= bytes)
    }

    pub(crate) fn check(&self, context: &Context, name: &str) -> Result<()> {
        let bytes = u64::from(self.capacity) * size_of::<Ball>() as u64;
        context.require_storage(name, &self.buffer, bytes)?;
        if let Some(centers) = &self.previous_centers {
            let bytes = u64::from(self.capacity) * size_of::<[f32; 4]>() as u64;
            context.require_storage(&format!("{name}: previous_centers"), centers, bytes)?;
        }
        let Some((buffer, offset)) = &self.count else { return Ok(()) };
        if !offset.is_multiple_of(4) {
            return Err(check::invalid(
                format!("{name}: the count's offset"),
                offset,
                "a multiple of 4",
            ));
        }
        context.require_storage(
            &format!("{name}: the count's buffer"),
            buffer,
            offset.saturating_add(4),
        )
    }

    /// What a kernel binds for the count, and the word in that. Without a count, any buffer does.
    pub(crate) fn count_place(&self) -> (&wgpu::Buffer, u32) {
        self.count
            .as_ref()
            .map_or((&self.buffer, 0), |(buffer, offset)| (buffer, (offset / 4) as u32))
    }
}
