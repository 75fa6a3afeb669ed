//! In the render world: bending a building, and writing that over Bevy's vertices.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, Buffer, BufferId, BufferInitDescriptor, ComputePipeline,
    RawComputePipelineDescriptor,
};
use bevy::render::renderer::RenderDevice;
use ferrofx::{Deform, DeformedVertex, Emitter, Frame, View, wgpu};

use super::binding::{Binding, Bindings, Bound, MeshCopy};
use super::{DeformOverlay, Deformable, Deformer};
use crate::answers::{Outbox, Questions};
use crate::effects::{Drawn, Gpu, Stepper, keep_or_make};
use crate::faults::{Fault, Faults};
use crate::mirror::Mirror;
use crate::tracking::Tracked;

/// As in `weave.wgsl`.
const WORKGROUP: usize = 256;
const ABSENT: u32 = u32::MAX;
/// Bounds come back a few frames late, so they get a margin of this share of the building's size.
const BOUNDS_MARGIN: f32 = 0.1;

/// The kernel of `weave.wgsl`, once something needs it.
#[derive(Resource, Default)]
pub(crate) struct Weaver(Option<ComputePipeline>);

pub(crate) struct Bend {
    deform: Deform,
    binding: Arc<Binding>,
    /// One for each of the binding's copies.
    weaves: Vec<Option<Weave>>,
    emitters: Vec<Emitter>,
    are_bounds_stale: bool,
    vertices: Questions<Vec<DeformedVertex>>,
    has_overlay: bool,
}

/// One mesh's bent vertices in Bevy's layout. Bevy's own buffer can only be copied into.
struct Weave {
    words: Buffer,
    group: BindGroup,
    /// Where they were last copied to, unless they have changed since.
    copied_to: Option<(BufferId, u32)>,
}

pub(crate) fn step(
    mut stepper: Stepper<Deformable, Bend>,
    bindings: Res<Bindings>,
    deformers: Res<Tracked<Deformer>>,
    overlays: Res<Tracked<DeformOverlay>>,
    allocator: Res<MeshAllocator>,
    mut weaver: ResMut<Weaver>,
    device: Res<RenderDevice>,
    gpu: Res<Gpu>,
    faults: Res<Faults>,
    outbox: Res<Outbox>,
) {
    stepper.step(|frame, placed, slot| {
        let Some((_, binding)) = placed.figure.ready()?.zip(bindings.get(&placed.entity)) else {
            return Ok(false);
        };
        let bound = binding.bound.as_ref().map_err(Fault::clone)?;
        let kernel = &*weaver.0.get_or_insert_with(|| weaving_kernel(&device));
        let make = || Bend::new(&gpu, &device, kernel, binding, bound);
        let bend = keep_or_make(slot, |bend| Arc::ptr_eq(&bend.binding, binding), make)?;

        let mut tools: Vec<_> = deformers.acting_on(placed).collect();
        tools.sort_by_key(|(tool, _)| (tool.value.order, tool.entity.index_u32()));
        let mut list: Vec<_> =
            tools.iter().map(|(tool, motion)| (tool.entity, tool.value.placed(motion))).collect();
        faults.sift::<Deformer, _, _>(&mut list, |all| bend.deform.set_emitters(frame, all))?;
        bend.note_emitters(list.into_iter().map(|(_, emitter)| emitter).collect());
        bend.write(frame.encoder(), kernel, bound, &allocator);
        faults.check::<Deformable, _>(placed.entity, bend.follow_bounds(frame, bound, &outbox));

        bend.deform.set_transform(placed.matrix())?;
        bend.has_overlay = overlays.get(placed.entity).is_some_and(|overlay| {
            let styled = bend.deform.set_style(&overlay.value.to_core());
            faults.check::<DeformOverlay, _>(placed.entity, styled).is_some()
        });
        Ok(true)
    });
}

fn weaving_kernel(device: &RenderDevice) -> ComputePipeline {
    device.create_compute_pipeline(&RawComputePipelineDescriptor {
        label: Some("ferrofx weave"),
        layout: None,
        module: &device.create_and_validate_shader_module(wgpu::include_wgsl!("weave.wgsl")),
        entry_point: None,
        compilation_options: default(),
        cache: None,
    })
}

impl Bend {
    fn new(
        gpu: &Gpu,
        device: &RenderDevice,
        kernel: &ComputePipeline,
        binding: &Arc<Binding>,
        bound: &Bound,
    ) -> Result<Self, Fault> {
        let most = device.limits().max_storage_buffer_binding_size;
        if bound.copies.iter().any(|copy| copy.bytes.len() as u64 > most) {
            return Err(Fault(format!("one of its meshes has over {most} bytes of vertices")));
        }
        let deform = Deform::new(gpu, &bound.rig)?;
        let weave = |copy: &MeshCopy| {
            (!copy.sources.is_empty()).then(|| Weave::new(device, kernel, &deform, copy))
        };
        Ok(Self {
            weaves: bound.copies.iter().map(weave).collect(),
            deform,
            binding: Arc::clone(binding),
            emitters: Vec::new(),
            are_bounds_stale: true,
            vertices: default(),
            has_overlay: false,
        })
    }

    fn note_emitters(&mut self, emitters: Vec<Emitter>) {
        if emitters != self.emitters {
            (self.emitters, self.are_bounds_stale) = (emitters, true);
            self.weaves.iter_mut().flatten().for_each(|weave| weave.copied_to = None);
        }
    }

    /// Writes the meshes that have changed, or that Bevy has only now uploaded.
    fn write(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        kernel: &ComputePipeline,
        bound: &Bound,
        allocator: &MeshAllocator,
    ) {
        let due: Vec<_> = (self.weaves.iter_mut().zip(&bound.copies))
            .filter_map(|(weave, copy)| {
                let (weave, slice) =
                    (weave.as_mut()?, allocator.mesh_vertex_slice(&copy.handle.id())?);
                let place = Some((slice.buffer.id(), slice.range.start));
                // If the game has edited the copy, its vertices may no longer have room there.
                let fits = slice.range.len() >= copy.sources.len();
                (fits && std::mem::replace(&mut weave.copied_to, place) != place)
                    .then_some((&*weave, copy, slice))
            })
            .collect();
        if due.is_empty() {
            return;
        }
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("ferrofx weave"),
            ..default()
        });
        pass.set_pipeline(kernel);
        for (weave, copy, _) in &due {
            pass.set_bind_group(0, &*weave.group, &[]);
            pass.dispatch_workgroups(copy.sources.len().div_ceil(WORKGROUP) as u32, 1, 1);
        }
        drop(pass);
        for (weave, copy, slice) in due {
            let offset = u64::from(slice.range.start) * copy.stride();
            if offset + weave.words.size() <= slice.buffer.size() {
                encoder.copy_buffer_to_buffer(&weave.words, 0, slice.buffer, offset, None);
            }
        }
    }

    /// Gives the entities the bounds of their bent meshes, by which Bevy culls them.
    fn follow_bounds(
        &mut self,
        frame: &mut Frame<'_>,
        bound: &Bound,
        outbox: &Outbox,
    ) -> ferrofx::Result<()> {
        if let Some((vertices, ())) = self.vertices.take() {
            let [low, high] = bound.rig.mesh().bounds().map(Vec3::from);
            let margin = BOUNDS_MARGIN * (high - low).max_element();
            for copy in &bound.copies {
                let own = |&source: &u32| {
                    copy.own_from_rig.transform_point3(vertices[source as usize].position.into())
                };
                let Some(mut bounds) = Aabb::enclosing(copy.sources.iter().map(own)) else {
                    continue;
                };
                bounds.half_extents += copy.own_from_rig.matrix3.abs() * Vec3A::splat(margin);
                let (entity, shown) = (copy.entity, Mesh3d(copy.handle.clone()));
                outbox.push(move |world| {
                    if world.get::<Mesh3d>(entity) == Some(&shown)
                        && let Some(mut own) = world.get_mut::<Aabb>(entity)
                    {
                        *own = bounds;
                    }
                });
            }
        }
        if self.are_bounds_stale && self.vertices.pending() == 0 {
            self.vertices.push(self.deform.read_vertices(frame)?, ());
            self.are_bounds_stale = false;
        }
        Ok(())
    }
}

impl MeshCopy {
    fn stride(&self) -> u64 {
        (self.bytes.len() / self.sources.len()) as u64
    }
}

impl Weave {
    fn new(
        device: &RenderDevice,
        kernel: &ComputePipeline,
        deform: &Deform,
        copy: &MeshCopy,
    ) -> Self {
        use wgpu::BufferUsages as Usage;
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_with_data(&BufferInitDescriptor {
                label: Some("ferrofx weave"),
                contents,
                usage,
            })
        };
        let own_from_rig = Mat4::from(copy.own_from_rig);
        let matrices =
            [own_from_rig, own_from_rig.inverse().transpose()].map(|it| it.to_cols_array());
        let in_words = |bytes: u64| bytes as u32 / 4;
        let [position, normal, tangent] =
            copy.offsets.map(|offset| offset.map_or(ABSENT, in_words));
        let offsets = [position, normal, tangent, in_words(copy.stride())];
        let layout = [bytemuck::bytes_of(&matrices), bytemuck::bytes_of(&offsets)].concat();

        let words = buffer(&copy.bytes, Usage::STORAGE | Usage::COPY_SRC);
        let group = device.create_bind_group(
            "ferrofx weave",
            &kernel.get_bind_group_layout(0).into(),
            &BindGroupEntries::sequential((
                buffer(&layout, Usage::UNIFORM).as_entire_binding(),
                deform.vertex_buffer().as_entire_binding(),
                buffer(bytemuck::cast_slice(&copy.sources), Usage::STORAGE).as_entire_binding(),
                words.as_entire_binding(),
            )),
        );
        Self { words, group, copied_to: None }
    }
}

impl Drawn for Bend {
    fn prepare(&mut self, frame: &mut Frame<'_>, view: &View) -> ferrofx::Result<()> {
        self.deform.prepare(frame, view)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &View) {
        self.deform.draw(pass, view);
    }

    fn has_look(&self) -> bool {
        self.has_overlay
    }
}
