//! 3D textures that kernels write through `shaders/gpu/voxels.wesl`.

use glam::UVec3;

use super::{Bindings, Context, Features, Frame, Image, Volume};
use crate::Result;
use crate::shaders::STAGED;
use crate::support::check;
use crate::wgpu::{self, TextureUsages as Usage};

const TEXEL_BYTES: u32 = 8;

pub(crate) struct Voxels {
    pub image: Image,
    /// On OpenGL. It holds what the texture does, so a kernel may leave any voxel as it is.
    staged: Option<Volume>,
}

footprint!(Voxels: image, staged);

impl Voxels {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

    pub fn new(context: &Context, name: &str, size: UVec3) -> Self {
        let staged = is_staged(context).then(|| context.volume(name, size.into(), Self::FORMAT));
        let direct = || context.image_3d(name, size.into(), Self::FORMAT, Usage::STORAGE_BINDING);
        Self { image: staged.as_ref().map_or_else(direct, |it| it.image.clone()), staged }
    }

    /// Those of a kernel that writes any.
    pub fn features(context: &Context) -> Features {
        STAGED.when(is_staged(context))
    }

    /// Refuses a size that the device's textures or buffers cannot hold. The same sizes pass on
    /// every backend.
    pub fn check_size(context: &Context, size: UVec3) -> Result<()> {
        let (side, most) = (size.max_element(), context.0.limits.max_texture_dimension_3d);
        let remedy = "use a coarser grid, or raise the device's `max_texture_dimension_3d`";
        check::at_most("voxels along a 3D texture's side", side.into(), most.into(), remedy)?;
        let row = size.x.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / TEXEL_BYTES);
        let count = size.with_x(row).as_i64vec3().element_product() as u64;
        let most = context.max_binding_bytes().min(u32::MAX.into()) / u64::from(TEXEL_BYTES);
        let remedy = "use a coarser grid, or raise the device's `max_storage_buffer_binding_size`";
        check::at_most("voxels in a 3D texture, in rows of whole 32s", count, most, remedy)
    }

    pub fn size(&self) -> UVec3 {
        let size = self.image.texture.size();
        UVec3::new(size.width, size.height, size.depth_or_array_layers)
    }

    /// Has `run` record kernels that write it, with these bindings and its own.
    pub fn write<'a>(
        &'a self,
        frame: &mut Frame<'_>,
        bindings: Bindings<'a>,
        run: impl FnOnce(&mut Frame<'_>, &Bindings<'a>),
    ) {
        let Some(staged) = &self.staged else {
            return run(frame, &bindings.with("voxels_out", &self.image));
        };
        run(frame, &bindings.with("staged_voxels", &staged.texels).with("staged_for", &self.image));
        staged.copy_texels(frame);
    }
}

fn is_staged(context: &Context) -> bool {
    context.0.backend == wgpu::Backend::Gl
}
