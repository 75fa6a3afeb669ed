//! One character's bubbles in one view: their colour or their shadow, and their motion vectors.

use glam::DMat4;

use super::lather::{Lather, Picture, PicturePrograms};
use super::sort::Sorter;
use super::{Bubble, BubbleStyle};
use crate::gpu::{Bindings, Coverage, DrawPipeline, DrawShader, Features};
use crate::shaders::effects::bubbles as wesl;
use crate::shaders::{LATHERED, UNDERLAID};
use crate::view::{Drawing, MotionDrawing, PackedLight, Stamp, Trail, Underlay, ViewState};
use crate::{Context, Frame, Result, View, wgpu};

const fn bubble_layout(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    let (array_stride, step_mode) = (size_of::<Bubble>() as u64, wgpu::VertexStepMode::Instance);
    wgpu::VertexBufferLayout { array_stride, step_mode, attributes }
}

const NOW: wgpu::VertexBufferLayout<'_> = bubble_layout(&wgpu::vertex_attr_array![0 => Float32x4]);
const BEFORE: wgpu::VertexBufferLayout<'_> =
    bubble_layout(&wgpu::vertex_attr_array![1 => Float32x4]);

static CASTER: DrawShader =
    DrawShader { shader: &wesl::CASTER, instances: &[NOW], coverage: Coverage::Opaque };
pub(super) static MOTION: DrawShader =
    DrawShader { shader: &wesl::MOTION, instances: &[NOW, BEFORE], coverage: Coverage::Motion };

/// What draws bubbles in a view. Each is `None` where it would leave no mark.
pub(super) struct Pipelines {
    own: Option<DrawPipeline>,
    underlay: Option<DrawPipeline>,
    lather: Option<PicturePrograms>,
}

impl Pipelines {
    /// # Errors
    /// If the platform's compiler refuses one with the light's hook.
    pub fn new(
        context: &Context,
        view: &View,
        light: &PackedLight,
        style: &BubbleStyle,
        needs_underlay: bool,
    ) -> Result<Self> {
        let target = view.target();
        if !target.has_color() {
            let own = style.casts_shadows.then(|| context.draw_pipeline(&CASTER, target)).flatten();
            return Ok(Self { own, underlay: None, lather: None });
        }
        let lather = style
            .is_lather(context)
            .then(|| PicturePrograms::new(context, target, light, needs_underlay));
        let lather = lather.transpose()?;
        let lit = |coverage, features: Features, target| {
            let features = features.and(LATHERED.when(lather.is_some()));
            let billboard = DrawShader { shader: &wesl::BILLBOARD, instances: &[NOW], coverage };
            light.draw_pipeline(context, billboard, features, &target)
        };
        let underlay =
            needs_underlay.then(|| lit(Coverage::Offscreen, UNDERLAID, Underlay::target()));
        Ok(Self {
            own: lit(Coverage::Translucent, Features::default(), *target)?,
            underlay: underlay.transpose()?.flatten(),
            lather,
        })
    }

    /// Builds its kernels too.
    pub fn compile(&self, context: &Context) {
        self.lather.iter().for_each(|programs| programs.compile(context));
    }
}

/// The spheres that get a quad each.
pub(super) struct Drawn<'a> {
    pub buffer: &'a wgpu::Buffer,
    /// The same, where the CPU places them.
    pub on_cpu: Option<&'a [Bubble]>,
    pub count: u32,
}

/// What a view is shown.
pub(super) struct Subject<'a> {
    pub drawn: Drawn<'a>,
    pub lather: Option<&'a Lather>,
    pub transform: DMat4,
    pub style: &'a BubbleStyle,
    pub seconds: f64,
}

struct Motion {
    drawing: MotionDrawing,
    frames: Trail<()>,
    /// Copies of the bubbles as the view sees them now, and as it did in the frame before.
    now: wgpu::Buffer,
    before: wgpu::Buffer,
}

footprint!(Motion: drawing, now, before);

impl Motion {
    fn new(context: &Context, view: &View, bytes: u64) -> Option<Self> {
        let drawing = MotionDrawing::new(view, &MOTION)?;
        let copy = |name| context.buffer(name, bytes, wgpu::BufferUsages::VERTEX);
        let [now, before] = ["bubbles now", "bubbles before"].map(copy);
        Some(Self { drawing, frames: Trail::new(), now, before })
    }

    fn update(&mut self, frame: &mut Frame<'_>, view: &ViewState, subject: &Subject<'_>) {
        if self.frames.is_new_frame(view) {
            frame.copy(&self.now, &self.before);
        }
        self.frames.advance(view, ());
        frame.copy(subject.drawn.buffer, &self.now);
        self.drawing.update(frame, view, subject.transform, [subject.style.wobble, 0.0, 0.0, 0.0]);
        self.drawing.bind(frame.context(), view, Bindings::new());
    }
}

/// A lather's picture, and its draws into the host's pass and into the underlay.
struct Painted {
    picture: Picture,
    drawing: Drawing,
    underlaid: Option<Drawing>,
}

footprint!(Painted: picture, drawing, underlaid);

pub(super) struct InView {
    drawing: Drawing,
    /// What it was last prepared with, in the order that they are drawn, and how many.
    instances: Option<(wgpu::Buffer, u32)>,
    sorter: Option<Sorter>,
    lather: Option<Painted>,
    motion: Option<Motion>,
    /// Only once there has been something clear in the view.
    underlaid: Option<Drawing>,
    /// They must not be added to the clear layers' pictures twice.
    underlaid_for: Stamp,
}

footprint!(InView: drawing, underlaid, sorter, lather, motion);

impl InView {
    pub fn new(context: &Context) -> Self {
        Self {
            drawing: Drawing::of(context, None),
            instances: None,
            sorter: None,
            lather: None,
            motion: None,
            underlaid: None,
            underlaid_for: Stamp::default(),
        }
    }

    /// `pipelines` are for the view as it is now.
    pub fn update(
        &mut self,
        frame: &mut Frame<'_>,
        view: &View,
        state: &ViewState,
        pipelines: Pipelines,
        subject: &Subject<'_>,
    ) {
        let context = frame.context().clone();
        let Subject { ref drawn, lather, transform, style, seconds } = *subject;
        if (style.sorted || style.merges && lather.is_none()) && view.target().has_color() {
            let sorter = self.sorter.get_or_insert_with(|| Sorter::new(&context));
            sorter.run(frame, drawn, &state.lens(transform));
        } else {
            self.sorter = None;
        }
        let bubbles = self.sorter.as_ref().map_or(drawn.buffer, Sorter::bubbles).clone();
        self.instances = Some((bubbles.clone(), drawn.count));
        if self.motion.as_ref().map(|motion| motion.drawing.wanted()) != view.motion_vectors() {
            self.motion = Motion::new(&context, view, drawn.buffer.size());
        }
        self.motion.iter_mut().for_each(|motion| motion.update(frame, state, subject));

        let (haze, mut film) = (view.marched_haze(frame, state), style.uniform(seconds));
        let blank = &context.stand_ins().flat;
        let bindings = Bindings::new().with("sprite", style.sprite.as_ref().unwrap_or(blank));
        let mut bindings = match &haze {
            Some((haze, reach)) => {
                film.haze_reach = *reach;
                bindings.with("haze_stops", haze)
            }
            None => bindings.with("haze_stops", blank),
        };
        film.puff_radius = lather.map_or(0.0, |lather| lather.typical_radius);
        let ready = |frame: &mut Frame<'_>, drawing: &mut Drawing, pipeline| {
            drawing.switch_to(&context, pipeline);
            drawing.update(frame, state, transform, &film);
        };
        let idle = || Drawing::of(&context, None);

        // Both draws read the picture, so it is painted first.
        let lather = lather.zip(pipelines.lather.as_ref());
        self.lather.take_if(|own| lather.is_none() || own.picture.size() != state.size);
        let mut blend = None;
        if let Some((lather, programs)) = lather {
            let Painted { picture, drawing, underlaid } =
                self.lather.get_or_insert_with(|| Painted {
                    picture: Picture::new(&context, state.size, lather),
                    drawing: idle(),
                    underlaid: None,
                });
            ready(frame, drawing, programs.blend.clone());
            picture.paint(frame, (state, drawing), programs, (lather, style, transform));
            bindings = picture.add_to(bindings);
            drawing.bind(&context, state, bindings.clone());
            blend = Some((underlaid, programs.underlay.clone(), picture.quad_count()));
        }
        ready(frame, &mut self.drawing, pipelines.own);
        self.drawing.bind(&context, state, bindings.clone());

        if pipelines.underlay.is_some() && self.underlaid_for.claim(frame, state) {
            let draws =
                blend.into_iter().chain([(&mut self.underlaid, pipelines.underlay, drawn.count)]);
            view.with_underlay(state, |underlay| {
                let bound = |(slot, pipeline, count)| {
                    let drawing = Option::get_or_insert_with(slot, idle);
                    ready(frame, drawing, pipeline);
                    drawing.bind(&context, state, underlay.add_to(bindings.clone()));
                    (drawing, count)
                };
                let draws: Vec<_> = draws.map(bound).collect();
                underlay.fill(frame, state, |pass| {
                    pass.set_vertex_buffer(0, bubbles.slice(..));
                    draws.iter().for_each(|(drawing, count)| drawing.draw(pass, *count));
                });
            });
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(Painted { picture, drawing, .. }) = &self.lather {
            drawing.draw(pass, picture.quad_count());
        }
        if let Some((bubbles, count)) = &self.instances {
            pass.set_vertex_buffer(0, bubbles.slice(..));
            self.drawing.draw(pass, *count);
        }
    }

    pub fn draw_motion(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let (Some(Motion { drawing, now, before, .. }), Some((_, count))) =
            (&self.motion, &self.instances)
        {
            pass.set_vertex_buffer(0, now.slice(..));
            pass.set_vertex_buffer(1, before.slice(..));
            drawing.draw(pass, *count);
        }
    }
}
