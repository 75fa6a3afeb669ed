//! How soapy and how wet each vertex is, for the host's own shader.

use glam::Vec3;

use super::life;
use super::placement::Placement;
use crate::gpu::{Kernel, Mirror, item_groups};
use crate::shaders::effects::bubbles as wesl;
use crate::spatial::PointTree;
use crate::{Context, Frame, Mesh, PosedVertex, Result, wgpu};

/// In the bubbles' mean spacings: a vertex is as soapy as the bubbles around it if one is within
/// the first, and has no soap if none is within the second.
const SOAP_REACH: [f32; 2] = [1.5, 3.0];

twin! {
    /// One vertex's coat: 8 bytes, which a vertex shader reads as a `vec2f`.
    pub struct Coat {
        /// From 0 to 1: how many of the bubbles around it are there.
        pub soap: f32,
        /// From 0 to 1. Soap and water raise it, and it then
        /// [dries](crate::BubbleStyle::dry_seconds).
        pub wetness: f32,
    }
}

twin! {
    struct SoapSources {
        bubbles: [u32; 4],
        weights: [f32; 4],
    }
}

twin! {
    struct SoakParams {
        vertex_count: u32,
        drying: f32,
    }
}

/// What characters of one kind share.
pub(super) struct CoatPlan {
    sources: Vec<SoapSources>,
    /// How near to a vertex water must come. It suits the mesh's edges, so that none runs between.
    pub vertex_radius: f32,
}

impl CoatPlan {
    pub fn vertex_count(&self) -> u32 {
        self.sources.len() as u32
    }

    /// `places` are the bubbles' at rest. Only positions count, so vertices that a seam splits
    /// agree.
    pub fn new(
        context: &Context,
        mesh: &Mesh,
        rest: &[PosedVertex],
        places: &[Vec3],
        spacing: f32,
    ) -> Result<Self> {
        context.require_items("vertices", rest.len(), size_of::<SoapSources>())?;
        let tree = PointTree::new(places.iter().copied());
        let [full, reach] = SOAP_REACH.map(|spacings| spacings * spacing);
        let sources = |vertex: &PosedVertex| {
            let (mut sources, near) =
                (SoapSources::default(), tree.nearest(vertex.position.into(), 4, reach));
            let closeness = |&(distance, _): &(f32, u32)| reach - distance;
            let total: f32 = near.iter().map(closeness).sum();
            for (index, own) in near.iter().enumerate() {
                let soap = (closeness(&near[0]) / (reach - full)).min(1.0);
                (sources.bubbles[index], sources.weights[index]) =
                    (own.1, soap * closeness(own) / total);
            }
            sources
        };
        let place = |vertex: u32| Vec3::from(rest[vertex as usize].position);
        let edges =
            mesh.triangles().iter().map(|&[a, b, _]| f64::from(place(a).distance(place(b))));
        let mean_edge = edges.sum::<f64>() / mesh.triangles().len() as f64;
        Ok(Self {
            sources: rest.iter().map(sources).collect(),
            vertex_radius: 0.5 * mean_edge as f32,
        })
    }
}

impl SoapSources {
    /// As `shaders/effects/bubbles/soak.wesl` has it.
    fn soaked(&self, wetness: f32, life_of: impl Fn(usize) -> f32) -> Coat {
        let sources = self.bubbles.iter().zip(self.weights).filter(|(_, weight)| *weight > 0.0);
        let soap = sources.map(|(&at, weight)| weight * life::soap(life_of(at as usize)));
        let soap = soap.fold(0.0, |sum, own| sum + own).min(1.0);
        Coat { soap, wetness: wetness.max(soap) }
    }
}

/// One character's coat.
pub(super) struct Soaking {
    /// Where kernels keep the buffer, the items are stale.
    pub coat: Mirror<Coat>,
    sources: Option<wgpu::Buffer>,
    soak: Kernel,
}

footprint!(Soaking: coat, sources, soak);

impl Soaking {
    /// It starts with all bubbles there.
    pub fn new(context: &Context, plan: &CoatPlan, placement: &Placement) -> Self {
        let start = plan.sources.iter().map(|own| own.soaked(0.0, |_| life::WHOLE)).collect();
        let is_on_gpu = matches!(placement, Placement::Gpu(_));
        Self {
            coat: Mirror::with(context, "coat", start, placement.usage()),
            sources: is_on_gpu.then(|| context.storage_with("soap sources", &plan.sources)),
            soak: Kernel::optional(context, &wesl::SOAK),
        }
    }

    /// `drying` is the wetness that has been lost since the last call.
    pub fn update(
        &mut self,
        frame: &mut Frame<'_>,
        plan: &CoatPlan,
        placement: &Placement,
        drying: f32,
    ) {
        match (placement, &self.sources) {
            (Placement::Gpu(gpu), Some(sources)) => {
                let vertex_count = plan.vertex_count();
                let bindings = gpu.buffers.bindings();
                let bindings = bindings.with("sources", sources).with("coat", self.coat.buffer());
                let params = SoakParams { vertex_count, drying };
                self.soak.run(frame, &params, &bindings, item_groups(vertex_count));
            }
            (Placement::Cpu(cpu), _) => {
                for (coat, sources) in self.coat.edit().iter_mut().zip(&plan.sources) {
                    *coat = sources.soaked(coat.wetness - drying, |bubble| cpu.lives[bubble]);
                }
                self.coat.sync(frame);
            }
            (Placement::Gpu(_), None) => {}
        }
    }
}
