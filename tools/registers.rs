//! Asks a Vulkan driver's compiler what each kernel needs, and fails if one spills registers.
//!
//! It talks to Vulkan itself, since wgpu neither tells these figures nor opens the stand-in for a
//! Steam Deck that Mesa offers. `scripts/hosts registers` selects that.

use std::error::Error;
use std::process::ExitCode;

use anstream::{eprintln, println};
use ash::khr::pipeline_executable_properties as statistics;
use ash::vk;
use clap::Parser;
use naga30::back::spv;
use naga30::valid::{ValidationFlags, Validator};
use naga30::{AddressSpace, ImageClass, Module, ShaderStage, TypeInner};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Mesa's names for the figures that are printed. Scratch memory holds what is spilled, and any
/// array that a thread indexes.
const FIGURES: [&str; 5] =
    ["Spilled VGPRs", "VGPRs", "Subgroups per SIMD", "Code size", "Scratch size"];

/// Lists the registers that each kernel takes.
#[derive(Parser)]
struct Arguments {
    /// Compiles only the kernels whose names contain one of these
    filters: Vec<String>,
}

struct Compiler {
    _library: ash::Entry,
    device: ash::Device,
    statistics: statistics::Device,
}

impl Compiler {
    fn open() -> Outcome<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [statistics::NAME.as_ptr()];
        // wgpu turns this on, and it costs registers.
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut wanted = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let description = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&features)
            .enabled_extension_names(&extensions)
            .push_next(&mut wanted);
        // SAFETY: every description outlives its call, and nothing is ever destroyed.
        unsafe {
            let library = ash::Entry::load()?;
            let instance = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = library.create_instance(&instance, None)?;
            let adapter = *instance.enumerate_physical_devices()?.first().ok_or("no adapter")?;
            let device = instance.create_device(adapter, &description, None)?;
            let statistics = statistics::Device::new(&instance, &device);
            Ok(Self { _library: library, device, statistics })
        }
    }

    fn layout_of(&self, kernel: &Module) -> Outcome<vk::PipelineLayout> {
        let mut groups: Vec<Vec<vk::DescriptorSetLayoutBinding<'_>>> = Vec::new();
        for (_, resource) in kernel.global_variables.iter() {
            let Some(place) = resource.binding else { continue };
            groups.resize(groups.len().max(place.group as usize + 1), Vec::new());
            groups[place.group as usize].push(
                vk::DescriptorSetLayoutBinding::default()
                    .binding(place.binding)
                    .descriptor_type(kind_of(resource.space, &kernel.types[resource.ty].inner))
                    .descriptor_count(1)
                    .stage_flags(vk::ShaderStageFlags::COMPUTE),
            );
        }
        let sets = groups.iter().map(|group| {
            let description = vk::DescriptorSetLayoutCreateInfo::default().bindings(group);
            // SAFETY: as in `open`.
            unsafe { self.device.create_descriptor_set_layout(&description, None) }
        });
        let sets = sets.collect::<Result<Vec<_>, _>>()?;
        let description = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        // SAFETY: as in `open`.
        Ok(unsafe { self.device.create_pipeline_layout(&description, None) }?)
    }

    /// The kernel's `FIGURES`.
    fn measure(&self, kernel: &Module) -> Outcome<Vec<u64>> {
        let (code, layout) = (spirv_of(kernel)?, self.layout_of(kernel)?);
        // SAFETY: as in `open`. naga has validated the code, and these figures are integers.
        unsafe {
            let module = vk::ShaderModuleCreateInfo::default().code(&code);
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(self.device.create_shader_module(&module, None)?)
                .name(c"main");
            let description = vk::ComputePipelineCreateInfo::default()
                .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
                .layout(layout)
                .stage(stage);
            let pipelines = (self.device)
                .create_compute_pipelines(vk::PipelineCache::null(), &[description], None)
                .map_err(|(_, error)| error)?;
            let compiled = vk::PipelineExecutableInfoKHR::default().pipeline(pipelines[0]);
            let all = self.statistics.get_pipeline_executable_statistics(&compiled)?;
            let figure = |name: &&str| {
                let is_it = |figure: &&vk::PipelineExecutableStatisticKHR<'_>| {
                    figure.name_as_c_str().is_ok_and(|own| own.to_bytes() == name.as_bytes())
                };
                let found = all.iter().find(is_it).map(|figure| figure.value.u64);
                found.ok_or_else(|| format!("this driver does not tell \"{name}\"").into())
            };
            FIGURES.iter().map(figure).collect()
        }
    }
}

fn kind_of(space: AddressSpace, held: &TypeInner) -> vk::DescriptorType {
    match (space, held) {
        (AddressSpace::Uniform, _) => vk::DescriptorType::UNIFORM_BUFFER,
        (AddressSpace::Storage { .. }, _) => vk::DescriptorType::STORAGE_BUFFER,
        (_, TypeInner::Sampler { .. }) => vk::DescriptorType::SAMPLER,
        (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => {
            vk::DescriptorType::STORAGE_IMAGE
        }
        _ => vk::DescriptorType::SAMPLED_IMAGE,
    }
}

/// With the checks that wgpu adds to loops and indices.
fn spirv_of(kernel: &Module) -> Outcome<Vec<u32>> {
    let info = Validator::new(ValidationFlags::all(), Default::default()).validate(kernel)?;
    let mut options = spv::Options {
        lang_version: (1, 5),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: true,
        ..Default::default()
    };
    options.bounds_check_policies.index = naga30::proc::BoundsCheckPolicy::Restrict;
    Ok(spv::write_vec(kernel, &info, &options, None)?)
}

/// Returns the names of the kernels that spill.
fn survey(filters: &[String]) -> Outcome<Vec<&'static str>> {
    let compiler = Compiler::open()?;
    let is_wanted = |name: &str| filters.iter().any(|part| name.contains(part));
    let mut spilling = Vec::new();
    println!("{}", FIGURES.join("\t"));
    for (name, source) in ferrofx::internals::assembled_shaders() {
        if !filters.is_empty() && !is_wanted(name) {
            continue;
        }
        let module = naga30::front::wgsl::parse_str(&source)?;
        if module.entry_points.iter().any(|entry| entry.stage == ShaderStage::Compute) {
            let figures = compiler.measure(&module)?;
            let columns: Vec<_> = figures.iter().map(u64::to_string).collect();
            println!("{}\t{name}", columns.join("\t"));
            spilling.extend((figures[0] > 0).then_some(name));
        }
    }
    Ok(spilling)
}

fn main() -> ExitCode {
    match survey(&Arguments::parse().filters) {
        Ok(spilling) if spilling.is_empty() => return ExitCode::SUCCESS,
        Ok(spilling) => eprintln!("error: these kernels spill: {spilling:#?}"),
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}
