//! What a device must offer, and how much fits on it.

use super::Context;
use crate::support::check;
use crate::{Error, Result, wgpu};

/// Returns the first of the named limits in which `$have` falls short of `$need`.
macro_rules! require {
    ($effect:expr, $have:expr, $need:expr, [$($limit:ident),* $(,)?]) => {$(
        if $have.$limit < $need.$limit {
            return Err(Error::WeakDevice {
                effect: $effect,
                limit: stringify!($limit),
                required: $need.$limit.into(),
                available: $have.$limit.into(),
            });
        }
    )*};
}

pub(super) fn require_drawing(limits: &wgpu::Limits) -> Result<()> {
    let floor = wgpu::Limits::downlevel_webgl2_defaults();
    require!(
        "ferrofx",
        limits,
        floor,
        [
            max_texture_dimension_2d,
            max_bind_groups,
            max_bindings_per_bind_group,
            max_buffer_size,
            max_dynamic_uniform_buffers_per_pipeline_layout,
            max_uniform_buffers_per_shader_stage,
            max_uniform_buffer_binding_size,
            max_sampled_textures_per_shader_stage,
            max_samplers_per_shader_stage,
            max_vertex_buffers,
            max_vertex_attributes,
            max_vertex_buffer_array_stride,
            max_inter_stage_shader_variables,
        ]
    );
    Ok(())
}

impl Context {
    /// Refuses a device that cannot run this library's kernels.
    pub(crate) fn require_compute(&self, effect: &'static str) -> Result<()> {
        let mut limits = self.0.limits.clone();
        if !self.has(wgpu::DownlevelFlags::COMPUTE_SHADERS) {
            limits.max_compute_invocations_per_workgroup = 0;
        }
        let floor = wgpu::Limits::default();
        require!(
            effect,
            limits,
            floor,
            [
                max_compute_invocations_per_workgroup,
                max_compute_workgroup_size_x,
                max_compute_workgroup_size_y,
                max_compute_workgroup_size_z,
                max_compute_workgroups_per_dimension,
                max_compute_workgroup_storage_size,
                max_storage_buffers_per_shader_stage,
                max_storage_textures_per_shader_stage,
                max_storage_buffer_binding_size,
            ]
        );
        Ok(())
    }

    /// How many items of `item_bytes` one buffer holds, and one dispatch of a thread each covers.
    pub(crate) fn max_items(&self, item_bytes: usize) -> u64 {
        const MAX_THREADS_IN_A_ROW: u64 = 65_535 * 256;
        (self.max_binding_bytes() / item_bytes as u64).min(MAX_THREADS_IN_A_ROW)
    }

    /// The size of the largest storage buffer or, on a device without any, of the largest buffer.
    pub(crate) fn max_binding_bytes(&self) -> u64 {
        let limits = &self.0.limits;
        match limits.max_storage_buffer_binding_size {
            0 => limits.max_buffer_size,
            binding => binding.min(limits.max_buffer_size),
        }
    }

    pub(crate) fn require_items(
        &self,
        what: &'static str,
        count: usize,
        item_bytes: usize,
    ) -> Result<()> {
        let remedy = "use fewer, or raise the device's `max_storage_buffer_binding_size`";
        check::at_most(what, count as u64, self.max_items(item_bytes), remedy)
    }

    pub(crate) fn max_texture_side(&self) -> u32 {
        self.0.limits.max_texture_dimension_2d
    }

    pub(crate) fn require_texture_size(&self, name: &str, size: [u32; 2]) -> Result<()> {
        let limit = self.max_texture_side();
        if size.iter().all(|side| (1..=limit).contains(side)) {
            return Ok(());
        }
        let expected =
            format!("from 1 to {limit} (the device's `max_texture_dimension_2d`) each way");
        Err(check::invalid(name, size, expected))
    }

    /// What wgpu will let this device do with a format, or `None` if it lacks the feature for it.
    pub(super) fn format_features(
        &self,
        format: wgpu::TextureFormat,
    ) -> Option<wgpu::TextureFormatFeatures> {
        let features = self.device().features();
        if !features.contains(format.required_features()) {
            return None;
        }
        let guaranteed = format.guaranteed_format_features(features);
        if features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
            || !self.has(wgpu::DownlevelFlags::WEBGPU_TEXTURE_FORMAT_SUPPORT)
        {
            let mut actual = self.0.adapter.get_texture_format_features(format);
            // Blending 32-bit floats takes a feature of its own, whatever the adapter can do.
            let blendable = wgpu::TextureFormatFeatureFlags::BLENDABLE;
            actual.flags.remove(blendable.difference(guaranteed.flags));
            return Some(actual);
        }
        Some(guaranteed)
    }
}
