use ferrofx::*;

use crate::support::*;

const MILLION: u32 = 1_000_000;

/// What the allocator says, where the backend has one that tells.
fn allocated(gpu: &Headless) -> Option<u64> {
    let report = gpu.device().generate_allocator_report()?;
    let is_an_effects = |name: &str| {
        name.starts_with("ferrofx") && !name.contains("staging") && !name.contains("upload")
    };
    Some(
        report
            .allocations
            .iter()
            .filter(|allocation| is_an_effects(&allocation.name))
            .map(|allocation| allocation.size)
            .sum(),
    )
}

/// Holds an effect's own count against the allocator's, and against a budget.
fn check<T>(
    budget: u64,
    make: impl FnOnce(&Context, &mut Frame<'_>, &View) -> Result<T>,
    bytes: fn(&T) -> u64,
) {
    let gpu = gpu();
    let mut canvas = Canvas::new(&gpu, [128; 2]);
    let before = allocated(&gpu);
    let effect = gpu.run(|frame| {
        canvas.aim(frame, front_camera());
        make(gpu.context(), frame, &canvas.view)
    });
    let (effect, after) = (effect.unwrap(), allocated(&gpu));
    println!(
        "{}: {} bytes, allocated {:?}",
        std::any::type_name::<T>(),
        bytes(&effect),
        after.zip(before).map(|(after, before)| after - before)
    );
    assert!((budget / 10..=budget).contains(&bytes(&effect)));
    if let Some((after, before)) = after.zip(before) {
        assert_near((after - before) as f64 / bytes(&effect) as f64, 1, 0.03);
    }
}

#[test]
fn a_million_balls_particles_and_bubbles_stay_within_their_budgets() {
    let balls = |context: &Context, frame: &mut Frame<'_>, view: &View| {
        let mut balls = Metaballs::new(context, &Default::default())?;
        balls.set_balls(frame, &vec![Ball::new([0.0; 3], 0.0); MILLION as usize])?;
        balls.prepare(frame, view).map(|()| balls)
    };
    check(200 * u64::from(MILLION), balls, Metaballs::gpu_bytes);
    let particles = |context: &Context, frame: &mut Frame<'_>, _: &View| {
        let mut liquid =
            Ferrofluid::new(context, &FerrofluidSettings::new(1.0).with_capacity(MILLION))?;
        liquid.spawn(frame, &Shape::cuboid([0.0; 3], [47.0; 3]), [0.0; 3]).map(|_| liquid)
    };
    check(200 * u64::from(MILLION), particles, Ferrofluid::gpu_bytes);
    let bubbles = |context: &Context, frame: &mut Frame<'_>, view: &View| {
        let mut bubbles = Bubbles::new(context, &square(), &BubbleSettings::new(MILLION))?;
        bubbles.prepare(frame, view).map(|()| bubbles)
    };
    check(64 * u64::from(MILLION), bubbles, Bubbles::gpu_bytes);
}

#[test]
fn a_fluid_stays_within_its_budget_and_a_deform_counts_all_it_holds() {
    for (dye_scale, per_cell) in [(1, 200), (2, 200 + 3 * 48)] {
        let fluid = |context: &Context, frame: &mut Frame<'_>, _: &View| {
            let mut fluid =
                Fluid::new(context, &FluidSettings::new([512; 2]).with_dye_scale(dye_scale))?;
            fluid.step(frame, 0.0).map(|()| fluid)
        };
        check(per_cell * 512 * 512, fluid, Fluid::gpu_bytes);
    }
    let deform = |context: &Context, _: &mut Frame<'_>, _: &View| {
        Deform::new(
            context,
            &DeformRig::new(
                &square(),
                &DeformSettings::default().with_resolution(128).with_subdivide(50_000),
            )?,
        )
    };
    check(10 << 20, deform, Deform::gpu_bytes);
}

#[test]
fn a_gas_stays_within_96_bytes_a_cell() {
    // There its textures are written through buffers.
    let staging = if is_opengl(&gpu()) { 56 } else { 0 };
    for is_colored in [false, true] {
        let gas = |context: &Context, _: &mut Frame<'_>, _: &View| {
            Gas::new(context, &GasSettings::new([127; 3]).with_colored(is_colored))
        };
        check((96 + staging) * 127_u64.pow(3), gas, Gas::gpu_bytes);
    }
}

#[test]
fn a_liquid_takes_what_the_manual_says_for_each_cell_and_particle() {
    let liquid = |context: &Context, _: &mut Frame<'_>, _: &View| {
        let settings = LiquidSettings::water(0.5, [0.0; 3], [99.0; 3]);
        Liquid::new(context, &settings.with_capacity(1_000_000).with_foam_capacity(0))
    };
    check((300 + 190) * 1_000_000, liquid, Liquid::gpu_bytes);
}
