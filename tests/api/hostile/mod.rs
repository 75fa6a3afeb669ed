//! Random calls with awkward values, in awkward hosts. Each sequence goes to one effect whole, and
//! to its twin without the calls that were refused: the two must end up the same, and finite.

#[macro_use]
mod calls;
#[cfg(feature = "gltf")]
mod clips;
mod gas;
mod liquid;
mod meshes;
mod saved;
mod solids;
mod values;
mod views;

use ferrofx::*;
use values::Values;

use crate::support::*;

const SEQUENCES: u32 = 6;
const CALLS: u32 = 80;

trait Subject: Sized {
    fn create(context: &Context) -> Self;
    /// Makes one call.
    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, values: &mut Values) -> Result<()>;
    fn prepare(&mut self, _: &mut Frame<'_>, _: &View) -> Result<()> {
        Ok(())
    }
    fn draw(&self, _: &mut wgpu::RenderPass<'_>, _: &View) {}
    fn draw_motion(&self, _: &mut wgpu::RenderPass<'_>, _: &View) {}
    /// What a picture does not show.
    fn numbers(&mut self, _: &Headless) -> Vec<f32> {
        Vec::new()
    }
}

/// A view that has not been updated, as on a loading thread.
fn fresh_view(gpu: &Headless) -> Result<View> {
    View::new(gpu.context(), Target::new(HALF).with_depth(DEPTH, wgpu::CompareFunction::Less))
}

/// Makes a call, draws before and after preparing, and submits or drops the encoder.
fn play<T: Subject>(gpu: &Headless, subject: &mut T, canvas: &mut Canvas, seed: u32) -> Result<()> {
    let (mut values, mut encoder) = (Values::new(seed), encoder(gpu));
    subject.draw(&mut canvas.pass(&mut encoder), &canvas.view);
    let mut frame = gpu.context().frame(&mut encoder);
    let outcome = subject.call(gpu, &mut frame, &mut values);
    if outcome.is_ok() {
        canvas.view.update(
            &mut frame,
            &ViewInput::new(front_camera(), [(); 2].map(|()| 1 + values.below(12))),
        )?;
        subject.prepare(&mut frame, &canvas.view).unwrap();
    }
    drop(frame);
    subject.draw(&mut canvas.pass(&mut encoder), &canvas.view);
    subject.draw_motion(&mut canvas.pass(&mut encoder), &canvas.view);
    if outcome.is_err() || values.below(6) > 0 {
        gpu.submit(encoder).unwrap();
    }
    outcome
}

fn survives<T: Subject>(gpu: &Headless) {
    let sequences =
        std::env::var("FERROFX_SEQUENCES").map_or(SEQUENCES, |count| count.parse().unwrap());
    let mut refused = 0;
    for sequence in 0..sequences {
        let mut pair = [(); 2].map(|()| (T::create(gpu.context()), Canvas::new(gpu, [12; 2])));
        for (_, canvas) in pair.iter_mut().filter(|_| sequence % 2 == 1) {
            canvas.view.set_motion_vectors(MotionVectors::new(*canvas.view.target())).unwrap();
        }
        for seed in CALLS * sequence..CALLS * (sequence + 1) {
            let [(subject, canvas), (twin, twin_canvas)] = &mut pair;
            match play(gpu, subject, canvas, seed) {
                Ok(()) => play(gpu, twin, twin_canvas, seed).unwrap(),
                Err(error) => refused += usize::from(error.to_string().len() > 20),
            }
        }
        let [ours, twins] = pair.map(|(mut subject, mut canvas)| {
            canvas
                .prepare(&canvas.input(front_camera()), |frame, view| subject.prepare(frame, view));
            [
                canvas.draw(|pass, view| subject.draw(pass, view)).into_flattened(),
                canvas.draw(|pass, view| subject.draw_motion(pass, view)).into_flattened(),
                subject.numbers(gpu),
            ]
            .concat()
        });
        assert!(ours.iter().all(|value| value.is_finite()), "sequence {sequence} is not finite");
        assert!(ours == twins, "in sequence {sequence}, a refused call changed something");
    }
    assert!(
        (0.05..0.7).contains(&(refused as f32 / (sequences * CALLS) as f32)),
        "{refused} were refused"
    );
}

fn outlives_its_device<T: Subject>() {
    let gpu = gpu();
    let (mut before, mut canvas) = (T::create(gpu.context()), Canvas::new(&gpu, [12; 2]));
    let texture = gpu.attachment([2; 2], wgpu::TextureFormat::Rgba8Unorm, 1).unwrap();
    gpu.device().destroy();
    _ = gpu.device().poll(wgpu::PollType::wait_indefinitely());
    for subject in [&mut before, &mut T::create(gpu.context())] {
        let mut encoder = encoder(&gpu);
        let mut frame = gpu.context().frame(&mut encoder);
        canvas.aim(&mut frame, front_camera());
        (0..CALLS).for_each(|seed| {
            _ = subject.call(&gpu, &mut frame, &mut Values::new(seed).without_resources())
        });
        subject.prepare(&mut frame, &canvas.view).unwrap();
        let mut readback = frame.read_texture(&texture).unwrap();
        drop(frame);
        gpu.queue().submit([encoder.finish()]);
        let outcome = readback.try_take();
        let failure = outcome.as_ref().err().and_then(Error::readback_failure);
        assert_eq!(failure, Some(ReadbackFailure::DeviceLost));
        assert_refused(outcome, &["lost"]);
    }
}

macro_rules! subjects {
    ($($module:ident: $type:ty),*) => {$(
        mod $module {
            use super::*;

            #[test]
            fn survives_random_calls() {
                survives::<$type>(&gpu());
            }

            #[test]
            fn survives_a_destroyed_device() {
                outlives_its_device::<$type>();
            }
        }
    )*};
}
subjects!(
    metaballs: Metaballs,
    ferrofluid: Ferrofluid,
    fluid: Fluid,
    fog: Fog,
    gases: Gas,
    liquids: Liquid,
    bubbles: Bubbles,
    deform: Deform,
    grain: Grain,
    solid: Solid,
    view: views::Viewer
);

#[test]
fn bubbles_and_deform_survive_random_calls_without_compute() {
    let [_, weak] = both_devices();
    survives::<Bubbles>(&weak);
    survives::<Deform>(&weak);
    survives::<views::Viewer>(&weak);
}

#[test]
fn two_threads_record_at_once_and_get_what_one_does() {
    let gpu = gpu();
    let run = || {
        let (mut liquid, mut canvas) =
            (<Ferrofluid as Subject>::create(gpu.context()), Canvas::new(&gpu, [12; 2]));
        (0..CALLS).for_each(|seed| _ = play(&gpu, &mut liquid, &mut canvas, seed));
        liquid.numbers(&gpu)
    };
    let together = std::thread::scope(|scope| {
        [scope.spawn(run), scope.spawn(run)].map(|thread| thread.join().unwrap())
    });
    assert!(together == [run(), run()] && !together[0].is_empty());
}

#[test]
fn a_readback_outlives_its_effect() {
    let gpu = gpu();
    let census = gpu
        .run(|frame| <Ferrofluid as Subject>::create(gpu.context()).read_census(frame, &[]))
        .unwrap();
    assert_eq!(gpu.wait(census).unwrap().all.count, 0);
}
