//! Bends a glTF model, and writes it as a .glb or shows it in a picture.

mod arguments;
mod info;
mod values;

use std::path::Path;
use std::process::ExitCode;

use anstream::println;
use arguments::Arguments;
use ferrofx::{Baked, Budget, DeformRig, Headless, Model, Recipe};
use ferrofx_demo::cli::{self, Outcome};
use ferrofx_demo::offline;
use ferrofx_demo::portrait::{hide, painted_props, portrait};
use ferrofx_demo::shot::Shot;
use glam::{Quat, Vec3};

fn main() -> ExitCode {
    cli::report(run(&Arguments::read()))
}

fn run(arguments: &Arguments) -> Outcome {
    let picture = arguments.picture();
    let written = [&arguments.out, &picture].map(Option::as_ref).into_iter();
    let written = written.chain(arguments.also.chunks(2).map(|pair| pair.get(1)));
    let models = arguments.also.iter().step_by(2).chain([&arguments.model]).map(Some);
    cli::require_distinct(models.chain(written.clone()).chain([arguments.save_recipe.as_ref()]))?;
    cli::require_distinct(written.chain([arguments.recipe.as_ref()]))?;
    let model = Model::load(&arguments.model)?;
    if arguments.info {
        info::print(&model);
        if arguments.out.is_none() && picture.is_none() && arguments.save_recipe.is_none() {
            return Ok(());
        }
    }
    let recipe = arguments.recipe(model.mesh())?;
    let rig = recipe.rig(model.mesh())?;
    let baked = rig.bake(&recipe.emitters)?;
    let own = model.mesh().triangles().len();
    let spare = recipe.budget.map_or(0, |budget| budget.triangles(own).saturating_sub(own));
    let share = Budget::ExtraPercent(100.0 * spare as f32 / own as f32);
    // All are read before any is written, so that a missing one leaves no half-bent asset.
    let follow = |pair: &[_]| {
        let other = Model::load(&pair[0])?;
        Ok((rig.follower(other.mesh())?.cut_for(&recipe.emitters, share)?, other))
    };
    let followers: Vec<_> = arguments.also.chunks(2).map(follow).collect::<Outcome<_>>()?;
    if let Some(path) = &arguments.out {
        export(&rig, &model, &recipe, path)?;
    }
    for ((follower, other), pair) in followers.iter().zip(arguments.also.chunks(2)) {
        export(follower, other, &recipe, &pair[1])?;
    }
    advise(&model, &recipe, &rig, &baked);
    arguments.save_recipe.as_ref().map(|path| recipe.save(path)).transpose()?;
    if let Some(path) = picture {
        // Where an export leaves parts unbent, the picture shows that too.
        let differs = !model.unbent_nodes().is_empty();
        let exported = differs.then(|| rig.to_glb(&model, &recipe.emitters).ok()).flatten();
        let exported = exported.map(|bytes| Model::from_bytes(&bytes)).transpose()?;
        let mesh = exported.as_ref().map_or(&baked.mesh, Model::mesh);
        let (size, mut props) = ([1024; 2], painted_props(model.materials(), mesh)?);
        hide(
            &mut props,
            if exported.is_some() { mesh } else { rig.mesh() },
            &recipe.settings.followers,
        );
        let shot = turned(portrait(props, size), arguments.turn);
        offline::render(&Headless::new()?, shot, size)?.save(&path)?;
        println!("{}: {} triangles", path.display(), mesh.triangles().len());
    }
    Ok(())
}

fn export(rig: &DeformRig, model: &Model, recipe: &Recipe, path: &Path) -> Outcome {
    rig.save_glb(model, &recipe.emitters, path)?;
    println!("{}: {} triangles", path.display(), rig.mesh().triangles().len());
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gltf")) {
        println!(
            "It is a binary .glb, whatever its name; some programs will not open it as .gltf."
        );
    }
    let unbent = model.unbent_nodes();
    if !unbent.is_empty() {
        println!("These nodes are skinned or morphed, and are left as they are: {unbent:?}");
    }
    Ok(())
}

fn advise(model: &Model, recipe: &Recipe, rig: &DeformRig, baked: &Baked) {
    for parts in rig.unmatched() {
        println!("The {parts} matches nothing in this model.");
    }
    let own_triangles = model.mesh().triangles().len();
    if baked.mesh.positions() == rig.mesh().positions() {
        let [low, high] = rig.mesh().bounds().map(Vec3::from);
        let height = recipe.settings.base_height;
        let pin = if height > 0.0 {
            format!(", and its lowest {height} is pinned")
        } else {
            String::new()
        };
        println!("Nothing moved. The model reaches from {low:.3} to {high:.3}{pin}.");
    } else if let Some(budget) =
        recipe.budget.map(|own| own.triangles(own_triangles)).filter(|&all| all < own_triangles)
    {
        println!("The budget of {budget} counts the model's own {own_triangles}, so it adds none.");
    } else if rig.has_stiff_edges()
        && recipe.budget.is_none()
        && recipe.settings.subdivide.is_none()
    {
        println!("Long edges stay straight; to curve them, try --budget +15%.");
    }
    if baked.gain < 1.0 {
        println!("The edit was scaled to {:.0}%, so that nothing folds.", 100.0 * baked.gain);
    }
}

/// With the camera and the sun taken round the model.
fn turned(shot: Shot<'_>, degrees: f32) -> Shot<'_> {
    let turn = Quat::from_rotation_y(degrees.to_radians());
    let sun = turn * Vec3::from(shot.lighting.sun_direction);
    // It was framed from one side, and may be wider from another.
    let back = 1.0 + 0.15 * degrees.to_radians().sin().abs();
    let eye = shot.focus + back * (turn * (shot.eye - shot.focus));
    Shot { eye, lighting: shot.lighting.with_sun_direction(sun), ..shot }
}
