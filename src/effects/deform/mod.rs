//! Bending a mesh.
//!
//! An edit makes a smooth `field` of space. Spheres move a `lattice`, which damps and spreads that;
//! each point follows a cubic spline through the 64 nodes around it, as far as its `mask` allows;
//! and the `shapers` then lean, twist, taper, bend and push it. The field's gradient turns normals,
//! and shows where the mesh would fold: if it would anywhere, a `guard` scales the edit down.
//!
//! Large triangles stay flat in that field, and part from what lies on them. So the main mesh, the
//! `guide`, has a `skeleton` of knots: a `net` of `contacts` holds its parts together, rigid
//! `bodies` keep their shape, and `seams` stay closed. Every vertex of every mesh follows that
//! skeleton. To `refine` a mesh is to cut it where it strays most from the field.

mod bodies;
mod bound;
mod budget;
mod conform;
mod contacts;
mod emitter;
mod field;
mod grid;
mod guard;
mod guide;
mod lattice;
mod lattice_lines;
mod mask;
mod net;
mod on_gpu;
mod overlay;
mod packed;
#[cfg(feature = "serde")]
mod recipe;
mod refine;
mod rig;
mod roles;
mod rows;
mod seams;
mod settings;
mod shapers;
mod skeleton;
mod skeleton_on_gpu;
mod sockets;
mod sphere;
mod surface;

use glam::{DMat4, Vec4};

pub use budget::Budget;
pub use emitter::{Emitter, EmitterKind, EmitterNoise};
use guard::FoldLimits;
use lattice_lines::{LatticeLines, Nodes};
use on_gpu::OnGpu;
pub use overlay::DeformStyle;
use overlay::{Line, OVERLAY};
#[cfg(feature = "serde")]
pub use recipe::Recipe;
pub use rig::{Baked, DeformRig, LatticeNode};
pub use settings::{DeformSettings, Lattice};

use crate::gpu::{Bindings, Footprint, Kernel, Mirror, Once, Resources, Stage};
use crate::shaders::effects::deform as wesl;
use crate::support::check;
use crate::view::{Drawing, PerView};
use crate::{Context, Frame, Matrix, Readback, Result, View, wgpu};

twin! {
    /// A bent vertex: 48 bytes, with the position at offset 0, the normal at 16 and the tangent at
    /// 32.
    pub struct DeformedVertex {
        /// In model space.
        pub position: [f32; 3],
        /// How many times larger a small volume here has become. It is always above 0.
        pub volume_ratio: f32,
        /// Of unit length, if the mesh's is.
        pub normal: [f32; 3],
        _pad: f32,
        /// With the sign of the bitangent; zero if the mesh has no tangents.
        pub tangent: [f32; 4],
    }
}

impl DeformedVertex {
    fn new(position: [f32; 3], normal: [f32; 3], tangent: [f32; 4]) -> Self {
        Self { position, volume_ratio: 1.0, normal, _pad: 0.0, tangent }
    }
}

/// What bends the mesh.
enum Bender {
    Gpu(Box<OnGpu>),
    Cpu { vertices: Mirror<DeformedVertex>, nodes: Vec<Vec4>, gain: f32 },
}

impl Footprint for Bender {
    fn list(&self, resources: &mut Resources) {
        match self {
            Self::Gpu(gpu) => gpu.list(resources),
            Self::Cpu { vertices, .. } => vertices.list(resources),
        }
    }
}

/// The overlay as it was prepared for one view.
struct Lines {
    drawing: Drawing,
    /// The emitters' and the lattice's, each with its count.
    batches: Vec<(wgpu::Buffer, u32)>,
}

footprint!(Lines: drawing);

/// A [`DeformRig`]'s mesh in buffers that the host draws, bent live. It works on any device:
/// without compute shaders the CPU bends it.
///
/// Call [`set_emitters`](Self::set_emitters) when they change. [`prepare`](Self::prepare) and
/// [`draw`](Self::draw) only show the lattice and the emitters.
pub struct Deform {
    context: Context,
    rig: DeformRig,
    emitters: Vec<Emitter>,
    bender: Bender,
    indices: wgpu::Buffer,
    attributes: wgpu::Buffer,
    /// Made when the host first asks for it.
    previous: Option<wgpu::Buffer>,
    /// Claimed once it holds the vertices as they are now.
    remembered: Once,
    transform: DMat4,
    overlay: DeformStyle,
    emitter_lines: Mirror<Line>,
    are_emitters_current: bool,
    /// Made when the lattice is first shown.
    lattice_lines: Option<LatticeLines>,
    views: PerView<Lines>,
}

footprint!(pub Deform: bender, indices, attributes, previous, emitter_lines, lattice_lines, views);

impl Deform {
    /// Starts unbent.
    ///
    /// # Errors
    /// If the mesh is too large for the device.
    pub fn new(context: &Context, rig: &DeformRig) -> Result<Self> {
        use wgpu::BufferUsages as Usage;
        let mesh = rig.mesh();
        context.require_items("vertices", mesh.positions().len(), size_of::<DeformedVertex>())?;
        context.require_items("triangles", mesh.triangles().len(), size_of::<[u32; 3]>())?;
        let bender = if context.require_compute("Deform").is_ok() {
            Bender::Gpu(Box::new(OnGpu::new(context, rig.bound())?))
        } else {
            let vertices = Mirror::with(
                context,
                "deformed vertices",
                rig.bound().rest_vertices().collect(),
                Usage::VERTEX,
            );
            Bender::Cpu {
                vertices,
                nodes: vec![Vec4::ZERO; rig.bound().grid().rings.len()],
                gain: 1.0,
            }
        };
        context.compile(&bender, Stage::Creation);
        let attributes = |vertex: usize| {
            let [u, v] = mesh.uvs().map_or([0.0; 2], |uvs| uvs[vertex]);
            let [red, green, blue, alpha] = mesh.paint(0).map_or([1.0; 4], |colors| colors[vertex]);
            [u, v, red, green, blue, alpha]
        };
        let attributes: Vec<_> = (0..mesh.positions().len()).map(attributes).collect();
        Ok(Self {
            context: context.clone(),
            rig: rig.clone(),
            emitters: Vec::new(),
            bender,
            indices: context.array_with("deformed indices", mesh.triangles(), Usage::INDEX),
            attributes: context.array_with("deformed attributes", &attributes, Usage::VERTEX),
            previous: None,
            remembered: Once::default(),
            transform: DMat4::IDENTITY,
            overlay: DeformStyle::default(),
            emitter_lines: Mirror::new(context, "emitter lines", Usage::VERTEX),
            are_emitters_current: false,
            lattice_lines: None,
            views: PerView::new(),
        })
    }

    /// What it bends.
    pub fn rig(&self) -> &DeformRig {
        &self.rig
    }

    /// The [`DeformedVertex`]es. These three buffers are never replaced.
    pub fn vertex_buffer(&self) -> &wgpu::Buffer {
        match &self.bender {
            Bender::Gpu(gpu) => &gpu.vertices,
            Bender::Cpu { vertices, .. } => vertices.buffer(),
        }
    }

    /// 24 bytes for each vertex: two `f32` of texture coordinates, and four of its first colour.
    pub fn attribute_buffer(&self) -> &wgpu::Buffer {
        &self.attributes
    }

    /// Three `u32` for each triangle, in the order of
    /// [`Mesh::material_ranges`](crate::Mesh::material_ranges).
    pub fn index_buffer(&self) -> &wgpu::Buffer {
        &self.indices
    }

    /// For the host's motion vectors: copies the vertices as they are at this point of the frame,
    /// and returns the copy, which is always the same buffer. Call it in every frame, before
    /// [`set_emitters`](Self::set_emitters): it then holds last frame's. While the emitters stay
    /// the same, nothing is copied.
    ///
    /// # Errors
    /// If the frame is of another context.
    pub fn remember_vertices(&mut self, frame: &mut Frame<'_>) -> Result<wgpu::Buffer> {
        self.catch_up(frame)?;
        let now = self.vertex_buffer().clone();
        let new = || self.context.buffer("previous vertices", now.size(), now.usage());
        let previous = self.previous.get_or_insert_with(new);
        if self.remembered.claim(frame) {
            frame.copy(&now, previous);
        }
        Ok(previous.clone())
    }

    /// Bends the unbent mesh by these emitters, which are in its model space. The same ones again
    /// cost nothing.
    ///
    /// # Errors
    /// As [`DeformRig::bake`].
    pub fn set_emitters(&mut self, frame: &mut Frame<'_>, emitters: &[Emitter]) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        let packed = self.rig.pack(emitters)?;
        if emitters != self.emitters {
            match &mut self.bender {
                Bender::Gpu(gpu) => gpu.set(packed),
                Bender::Cpu { vertices, nodes, gain } => {
                    let solved = self.rig.bound().solve(&packed);
                    vertices.set(self.rig.bound().deformed(&solved));
                    (*nodes, *gain) = (solved.nodes, solved.limits.gain());
                }
            }
            self.emitters = emitters.to_vec();
            self.remembered = Once::default();
            self.invalidate_overlay();
        }
        self.catch_up(frame)
    }

    /// Places the overlay in the world, from the next `prepare` on.
    ///
    /// # Errors
    /// If the matrix is not affine and invertible.
    pub fn set_transform(&mut self, world_from_model: impl Into<Matrix>) -> Result<()> {
        self.transform = check::transform(world_from_model.into())?;
        Ok(())
    }

    /// The overlay's style.
    pub fn style(&self) -> &DeformStyle {
        &self.overlay
    }

    /// Changes the overlay's style from the next `prepare` on.
    ///
    /// # Errors
    /// If the line width is out of range.
    pub fn set_style(&mut self, style: &DeformStyle) -> Result<()> {
        style.check()?;
        if *style != self.overlay {
            self.invalidate_overlay();
        }
        self.overlay = style.clone();
        Ok(())
    }

    /// Builds the overlay's pipelines for a view now, and the one for emitters other than spheres,
    /// rather than when they are first needed. Call it while loading, on any thread.
    ///
    /// # Errors
    /// If the view is of another context.
    pub fn precompile(&self, view: &View) -> Result<()> {
        Drawing::precompile(&self.context, view, &OVERLAY)?;
        if let Bender::Gpu(_) = self.bender {
            self.context.compile(&self.bender, Stage::Precompile);
            self.context.compile(&Kernel::new(&self.context, &wesl::LINES), Stage::Precompile);
        }
        Ok(())
    }

    /// Readies the overlay for one view.
    ///
    /// # Errors
    /// If the view has not been updated, or it or the frame is of another context.
    pub fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> Result<()> {
        let state = view.state_for(&self.context, frame)?;
        self.catch_up(frame)?;
        if !std::mem::replace(&mut self.are_emitters_current, true) {
            let shown = self.emitters.iter().filter(|_| self.overlay.spheres);
            self.emitter_lines.set(shown.flat_map(|emitter| self.overlay.lines_of(emitter)));
        }
        self.emitter_lines.sync(frame);
        let create = || Lines { drawing: Drawing::new(view, &OVERLAY), batches: Vec::new() };
        let Lines { drawing, batches } = self.views.prepare(view, |_| true, create);
        *batches =
            vec![(self.emitter_lines.buffer().clone(), self.emitter_lines.items().len() as u32)];
        if self.overlay.lattice {
            let grid = self.rig.bound().grid();
            let nodes = match &self.bender {
                Bender::Gpu(gpu) => Nodes::OnGpu(&gpu.nodes[0]),
                Bender::Cpu { nodes, .. } => Nodes::OnCpu(nodes),
            };
            let create =
                || LatticeLines::new(&self.context, grid, matches!(nodes, Nodes::OnGpu(_)));
            let lines = self.lattice_lines.get_or_insert_with(create);
            batches.push(lines.sync(frame, grid, nodes, self.overlay.line_width));
        }
        drawing.update(frame, state, self.transform, &());
        drawing.bind(&self.context, state, Bindings::new());
        Ok(())
    }

    /// Blends the overlay into the pass, if it was prepared for this view.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        if let Some(Lines { drawing, batches }) = self.views.get(view) {
            for (buffer, count) in batches {
                pass.set_vertex_buffer(0, buffer.slice(..));
                drawing.draw(pass, *count);
            }
        }
    }

    /// The vertices at this point of the frame.
    ///
    /// # Errors
    /// If the frame is of another context, or too many readbacks are pending.
    pub fn read_vertices(
        &mut self,
        frame: &mut Frame<'_>,
    ) -> Result<Readback<Vec<DeformedVertex>>> {
        self.catch_up(frame)?;
        frame.read_items(self.vertex_buffer(), self.rig.mesh().positions().len())
    }

    /// See [`Baked::gain`].
    ///
    /// # Errors
    /// As [`Self::read_vertices`].
    pub fn read_gain(&mut self, frame: &mut Frame<'_>) -> Result<Readback<f32>> {
        self.catch_up(frame)?;
        match &self.bender {
            Bender::Gpu(gpu) => {
                Ok(frame.read_items(&gpu.limits, 1)?.map(|found: Vec<FoldLimits>| found[0].gain()))
            }
            Bender::Cpu { gain, .. } => Ok(Readback::ready(*gain)),
        }
    }

    /// See [`Baked::lattice`].
    ///
    /// # Errors
    /// As [`Self::read_vertices`].
    pub fn read_lattice(&mut self, frame: &mut Frame<'_>) -> Result<Readback<Vec<LatticeNode>>> {
        self.catch_up(frame)?;
        let rig = self.rig.clone();
        let nodes = match &self.bender {
            Bender::Gpu(gpu) => frame.read_items(&gpu.nodes[0], rig.bound().grid().rings.len())?,
            Bender::Cpu { nodes, .. } => Readback::ready(nodes.clone()),
        };
        Ok(nodes.map(move |nodes| rig.bound().describe(&nodes)))
    }

    fn invalidate_overlay(&mut self) {
        self.are_emitters_current = false;
        self.lattice_lines.iter_mut().for_each(LatticeLines::invalidate);
    }

    fn catch_up(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.context.require_same(frame.context(), "frame")?;
        match &mut self.bender {
            Bender::Gpu(gpu) => gpu.sync(frame, self.rig.bound()),
            Bender::Cpu { vertices, .. } => _ = vertices.sync(frame),
        }
        Ok(())
    }
}

opaque_debug!(Deform);
