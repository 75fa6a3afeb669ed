//! Both liquids among bodies that Rapier moves. It fails if the physics comes out wrong.

mod frames;
mod rocks;
mod water;

fn main() -> frames::Outcome {
    let gpu = ferrofx::Headless::new()?;
    rocks::run(&gpu)?;
    water::run(&gpu)
}
