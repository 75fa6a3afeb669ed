//! One house four times: as it was, bent, bent but for its stone, and inside its lattice.

use ferrofx::{Budget, Deform, DeformRig, DeformSettings, DeformStyle, Emitter, Frame, Result};
use glam::{Affine3A, Mat4, Quat, Vec3, vec3};

use super::{Detail, Scene, daylight};
use crate::geometry::Prop;
use crate::gpu::Gpu;
use crate::house::{house, prop};
use crate::shot::Shot;

const GRASS: Vec3 = vec3(0.3, 0.42, 0.2);

struct Comparison {
    rigs: [DeformRig; 4],
    /// The last house's lattice.
    overlay: Deform,
    seconds: f32,
}

/// The scene as the gallery shows it.
pub fn create(gpu: &Gpu, _: Detail) -> Result<Box<dyn Scene>> {
    let (mesh, free) = (house()?, DeformSettings::default().with_pin_base(true));
    let budget = Budget::ExtraPercent(15.0);
    let [masked, free] = [
        DeformRig::new(&mesh, &free.clone().with_weight("Stone", 0.0))?
            .cut_for(&emitters(1.0), budget)?,
        DeformRig::new(&mesh, &free)?.cut_for(&emitters(1.0), budget)?,
    ];
    let mut overlay = Deform::new(&gpu.context, &free)?;
    overlay.set_transform(Mat4::from(plot(3)).to_cols_array_2d())?;
    overlay.set_style(&DeformStyle::default().with_line_width(2.4))?;
    Ok(Box::new(Comparison {
        rigs: [free.clone(), free.clone(), masked, free],
        overlay,
        seconds: 0.0,
    }))
}

fn plot(index: usize) -> Affine3A {
    let along = index as f32 - 1.5;
    Affine3A::from_rotation_translation(
        Quat::from_rotation_y(-0.45 - 0.14 * along),
        vec3(5.35 * along - 0.25 + 0.35 * f32::from(index == 3), 0.0, 0.0),
    )
}

/// A pull that tips the gable, a push that swells the walls, and a pull that sags the low roof.
pub fn emitters(seconds: f32) -> [Emitter; 3] {
    let swell = 0.5 - 0.5 * (std::f32::consts::PI * seconds).cos();
    [
        Emitter::new([0.6, 5.3, 1.6], 0.7, 1.25 * swell).with_range_multiplier(4.2),
        Emitter::new([-0.6, 1.5, 0.3], 0.6, -0.62 * swell).with_range_multiplier(4.0),
        Emitter::new([1.3, 1.3, -0.5], 0.5, 0.42 * swell).with_range_multiplier(4.2),
    ]
}

impl Scene for Comparison {
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()> {
        self.seconds = seconds;
        self.overlay.set_emitters(frame, &emitters(seconds))
    }

    fn has_memory(&self) -> bool {
        false
    }

    fn shot(&mut self) -> Result<Shot<'_>> {
        let mut props = vec![Prop::floor(Vec3::ZERO, 6.0, GRASS)];
        for (index, rig) in self.rigs.iter().enumerate() {
            let baked = rig.bake(&emitters(if index == 0 { 0.0 } else { self.seconds }))?;
            props.push(prop(&baked.mesh).moved(plot(index)));
        }
        Ok(Shot {
            eye: vec3(0.0, 9.0, 33.0),
            focus: vec3(0.25, 2.6, 0.0),
            radius: 12.5,
            vertical_fov_degrees: 21.7,
            lighting: daylight(GRASS).with_sun_direction([-0.5, 0.7, 0.6]),
            backdrop: vec3(0.55, 0.68, 0.75),
            props,
            effects: vec![&mut self.overlay],
        })
    }
}
