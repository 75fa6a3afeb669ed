//! Wiping and lathering with things that touch the bubbles: a sponge, a hand, running water.

use glam::{DMat4, Mat4, Vec3};

use super::coat::{CoatPlan, Soaking};
use super::kind::Kind;
use super::life;
use super::on_cpu::OnCpu;
use super::on_gpu::Buffers;
use crate::gpu::{Kernel, item_groups};
use crate::shaders::effects::bubbles as wesl;
use crate::shaders::effects::bubbles::scrub_balls::BALLS_PER_BATCH;
use crate::shaders::effects::bubbles::scrub_shapes::MAX_STRIDES;
use crate::solids::{Atlas, Fields, PackedShape, ShapeKernel};
use crate::support::check;
use crate::support::matrix::{mean_scale, narrow};
use crate::{BallBuffer, Context, Frame, Matrix, Result, Shape, wgpu};

const MAX_SHAPES: u64 = 256;
/// These two keep one call well short of a GPU's watchdog.
const MAX_BALLS: u64 = 1 << 22;
const MAX_PAIRS: u64 = 1 << 37;

/// Something that wipes or lathers the bubbles that it touches, from any side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scrub {
    tool: Tool,
    /// From the space of its shapes or balls to the world. By default they are in the world.
    pub transform: Matrix,
    /// How far beyond its surface it works, in that space.
    pub reach: f32,
    /// How far its shapes have moved since the last call, in that space. They work all along that
    /// way, so a fast sponge leaves no gaps. Balls ignore it.
    pub travel: [f32; 3],
    /// Whether it wets the [coat](crate::Coat), also where there is no soap. By default balls do,
    /// and shapes do not.
    pub wets: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Tool {
    Shapes(Vec<Shape>),
    Balls(BallBuffer),
}

impl Scrub {
    /// Up to 256 shapes, such as a sponge, or the capsules of a hand.
    pub fn shapes(shapes: impl Into<Vec<Shape>>) -> Self {
        Self::of(Tool::Shapes(shapes.into()), false)
    }

    /// Balls on the GPU, such as a liquid's. Only their centres and radii count.
    pub fn balls(balls: &BallBuffer) -> Self {
        Self::of(Tool::Balls(balls.clone()), true)
    }

    setters! {
        with_transform => transform: into Matrix,
        with_reach => reach: f32,
        with_travel => travel: into [f32; 3],
        with_wets => wets: bool,
    }

    fn of(tool: Tool, wets: bool) -> Self {
        let transform = Mat4::IDENTITY.to_cols_array_2d();
        Self { tool, transform, reach: 0.0, travel: [0.0; 3], wets }
    }

    /// Checks it, for the bubbles of a character that stands at `world_from_model`.
    pub(super) fn pack(
        &self,
        context: &Context,
        kind: &Kind,
        world_from_model: DMat4,
        lathers: bool,
    ) -> Result<PackedScrub<'_>> {
        let tool_from_model = check::transform(self.transform)?.inverse() * world_from_model;
        check::number("scrub.reach", self.reach, check::NOT_NEGATIVE)?;
        check::numbers("scrub.travel", &self.travel, check::ANY)?;
        let coat = kind.coat.as_ref().filter(|_| self.wets);
        let mut params = ScrubParams {
            tool_from_model: narrow(tool_from_model),
            travel: self.travel.into(),
            scale: mean_scale(tool_from_model) as f32,
            bubble_count: kind.count(),
            target_count: kind.count() + coat.map_or(0, CoatPlan::vertex_count),
            lathers: lathers.into(),
            lift: kind.lift,
            reach: self.reach,
            vertex_radius: coat.map_or(0.0, |coat| coat.vertex_radius),
            ..ScrubParams::default()
        };
        let tool = match &self.tool {
            Tool::Shapes(shapes) => {
                check::at_most(
                    "shapes",
                    shapes.len() as u64,
                    MAX_SHAPES,
                    "scrub in several calls",
                )?;
                let fields = Fields::of(context, "shapes", shapes)?;
                let pack = |(index, shape): (usize, &Shape)| shape.pack("shapes", index, &fields);
                params.tool_count = shapes.len() as u32;
                PackedTool::Shapes(
                    shapes.iter().enumerate().map(pack).collect::<Result<_>>()?,
                    fields,
                )
            }
            Tool::Balls(balls) => {
                context.require_compute("Scrubbing with a buffer of balls")?;
                let most = MAX_BALLS.min(MAX_PAIRS / u64::from(params.target_count.max(1)));
                let remedy = "lower the buffer's `capacity`, or scatter fewer bubbles";
                check::at_most("balls in a scrub", balls.capacity.into(), most, remedy)?;
                balls.check(context, "the ball buffer")?;
                (params.tool_count, params.count_word) = (balls.capacity, balls.count_place().1);
                params.has_count = balls.count.is_some().into();
                PackedTool::Balls(balls)
            }
        };
        Ok(PackedScrub { params, tool })
    }
}

twin! {
    struct ScrubParams {
        tool_from_model: Matrix,
        travel: Vec3,
        scale: f32,
        bubble_count: u32,
        target_count: u32,
        tool_count: u32,
        count_word: u32,
        has_count: u32,
        lathers: u32,
        lift: f32,
        reach: f32,
        vertex_radius: f32,
        _pad: [f32; 3],
    }
}

enum PackedTool<'a> {
    Shapes(Vec<PackedShape>, Fields),
    Balls(&'a BallBuffer),
}

pub(super) struct PackedScrub<'a> {
    params: ScrubParams,
    tool: PackedTool<'a>,
}

impl PackedScrub<'_> {
    /// Its shapes, unless only a kernel can read it.
    pub fn plain_shapes(&self) -> Option<&[PackedShape]> {
        match &self.tool {
            PackedTool::Shapes(shapes, _) if !shapes.iter().any(PackedShape::is_field) => {
                Some(shapes)
            }
            _ => None,
        }
    }

    /// As `shaders/effects/bubbles/scrub_shapes.wesl` does.
    pub fn on_cpu(&self, cpu: &mut OnCpu, soaking: Option<&mut Soaking>) {
        let (params, shapes) = (&self.params, self.plain_shapes().unwrap_or_default());
        let tool_from_model = Mat4::from_cols_array_2d(&params.tool_from_model);
        let is_touched = |center: Vec3, radius: f32| {
            let center = tool_from_model.transform_point3(center);
            let reach = params.scale * radius + params.reach;
            radius > 0.0 && shapes.iter().any(|shape| has_met(shape, params.travel, center, reach))
        };
        for (life, anchor) in cpu.lives.iter_mut().zip(&cpu.skin.anchors) {
            let spot = anchor.spot(&cpu.skin.faces, &cpu.posed);
            if is_touched(spot.lifted(params.lift * spot.radius), spot.radius) {
                *life = life::brushed(*life, params.lathers != 0);
            }
        }
        let wetted = soaking.filter(|_| params.target_count > params.bubble_count);
        for (coat, vertex) in
            wetted.into_iter().flat_map(|own| own.coat.edit()).zip(&cpu.posed.vertices)
        {
            if is_touched(vertex.position.into(), params.vertex_radius) {
                coat.wetness = 1.0;
            }
        }
    }
}

fn has_met(shape: &PackedShape, travel: Vec3, center: Vec3, radius: f32) -> bool {
    let (way, mut share) = (travel.length(), 0.0);
    for _ in 0..=MAX_STRIDES {
        let gap = shape.box_distance(center + share * travel) - radius;
        if gap <= 0.0 || gap > (1.0 - share) * way {
            return gap <= 0.0;
        }
        share = (share + (gap / way).max(1.0 / MAX_STRIDES as f32)).min(1.0);
    }
    false
}

/// The kernels, and what they read.
pub(super) struct Scrubber {
    shapes: wgpu::Buffer,
    atlas: Atlas,
    /// Bound where there is no coat.
    no_coat: wgpu::Buffer,
    by_shapes: ShapeKernel,
    by_balls: Kernel,
}

footprint!(Scrubber: shapes, atlas, no_coat, by_shapes, by_balls);

impl Scrubber {
    pub fn new(context: &Context) -> Self {
        Self {
            shapes: context.storage::<PackedShape>("scrub shapes", MAX_SHAPES as usize),
            atlas: Atlas::new(),
            no_coat: context.storage::<super::Coat>("no coat", 1),
            by_shapes: ShapeKernel::new(
                context,
                &wesl::SCRUB_SHAPES,
                Default::default(),
                Kernel::optional,
            ),
            by_balls: Kernel::optional(context, &wesl::SCRUB_BALLS),
        }
    }

    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        scrub: &PackedScrub<'_>,
        buffers: &Buffers,
        soaking: Option<&Soaking>,
    ) {
        let PackedScrub { params, tool } = scrub;
        let bindings = (buffers.bindings())
            .with("coat", soaking.map_or(&self.no_coat, |own| own.coat.buffer()));
        let [runs] = item_groups(params.target_count);
        match tool {
            _ if params.tool_count == 0 => {}
            PackedTool::Shapes(shapes, fields) => {
                self.atlas.sync(frame, fields);
                frame.upload(&self.shapes, shapes);
                let bindings = bindings.with("shapes", &self.shapes);
                self.by_shapes.run(frame, params, (&bindings, &self.atlas), [runs]);
            }
            PackedTool::Balls(balls) => {
                let bindings =
                    bindings.with("given", &balls.buffer).with("counts", balls.count_place().0);
                let batches = balls.capacity.div_ceil(BALLS_PER_BATCH);
                self.by_balls.run(frame, params, &bindings, [runs, batches]);
            }
        }
    }
}
