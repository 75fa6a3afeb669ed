//! The effects on meshes: pets that are washed, and a tower that bends.

use std::collections::VecDeque;

use ferrofx::{
    BallBuffer, BubbleSettings, BubbleState, BubbleStyle, Bubbles, Deform, DeformRig,
    DeformSettings, DriftSettings, Emitter, Frame, FreeBubble, Headless, Mesh, Ray, Readback,
    Region, Scrub, Selection, Swipe, WipeProgress,
};
use glam::{Mat4, Quat, Vec3, vec3};

use crate::Result;
use crate::checks::{arrived, finite, through_bytes};
use crate::level::{Level, PET, column, placed, pose, pyramid};
use crate::liquids::TROUGH_FLOOR;
use crate::tick::{DT, Tick};

const TOWER: Vec3 = vec3(1.2, 0.0, 0.0);

pub struct Pets {
    /// Wiped by the player's finger.
    pub bubbly: Bubbles,
    /// Stands in the trough, where a sponge soaps it and the water rinses it.
    pub lathered: Bubbles,
    pub pops: u64,
    progress: VecDeque<Readback<WipeProgress>>,
}

impl Pets {
    pub fn new(gpu: &Headless) -> Result<Self> {
        let settings = BubbleSettings::new(300).with_keeps_coat(true).with_free_capacity(16);
        let mesh = column()?;
        let head =
            Region::Weights(mesh.positions().iter().map(|at| f32::from(at[1] > 1.1)).collect());
        let settings = settings.with_region(Region::All.without(head.grown(0.05)));
        let mut bubbly = Bubbles::new(gpu.context(), &mesh, &settings)?;
        let mut lathered = bubbly.share();
        bubbly.set_style(&BubbleStyle::default().with_regrow_after(0.5))?;
        bubbly.set_transform(placed(PET))?;
        lathered.set_style(&BubbleStyle::lather().with_dry_seconds(2.0))?;
        lathered.set_drift(&DriftSettings::default().with_per_second(5.0).with_wiped_share(0.2))?;
        lathered.set_transform(placed(TROUGH_FLOOR))?;
        Ok(Self { bubbly, lathered, pops: 0, progress: VecDeque::new() })
    }

    pub fn simulate(
        &mut self,
        frame: &mut Frame,
        level: &Level,
        water: &BallBuffer,
        tick: Tick,
    ) -> Result<()> {
        // Each result counts the pops since the one before, so none may be dropped.
        while let Some(progress) = arrived(&mut self.progress)? {
            self.pops += u64::from(progress.pop_count);
        }
        for pet in [&mut self.bubbly, &mut self.lathered] {
            pet.set_pose(frame, &pose(tick))?;
            pet.step(frame, DT)?;
        }
        let height = |time: f32| (0.6 + 0.4 * (3.0 * time).sin()) * Vec3::Y;
        let [before, now] = [tick.seconds() - DT, tick.seconds()].map(height);
        let touch = |height: Vec3| Ray::new(PET + height + 2.0 * Vec3::Z, -Vec3::Z);
        self.bubbly.wipe(frame, &Swipe::new(touch(before), touch(now), 0.15))?;
        self.progress.push_back(self.bubbly.read_progress(frame)?);

        let sponge = Scrub::shapes([level.rock(TROUGH_FLOOR + now - 0.4 * Vec3::Y, 0.4)]);
        self.lathered.lather_with(frame, &sponge.with_travel(now - before))?;
        self.lathered.wipe_with(frame, &Scrub::balls(water).with_reach(0.02))?;
        if tick.is_within(1, 20) {
            self.lathered.emit(frame, &[FreeBubble::new(TROUGH_FLOOR + 1.3 * Vec3::Y, 0.05)])?;
        }
        Ok(())
    }

    pub fn save_and_load(&mut self, gpu: &Headless) -> Result<()> {
        let state = gpu.read(|frame| self.lathered.read_state(frame))?;
        let state = through_bytes(state, BubbleState::to_bytes, BubbleState::from_bytes)?;
        Ok(gpu.run(|frame| self.lathered.load_state(frame, &state))?)
    }

    pub fn check(&mut self, gpu: &Headless) -> Result<()> {
        for pet in [&mut self.bubbly, &mut self.lathered] {
            let bubbles = gpu.read(|frame| pet.read_bubbles(frame))?;
            finite("bubbles", bubbles.iter().flat_map(|b| [b.center, [b.radius; 3]]))?;
            let free = gpu.read(|frame| pet.read_free(frame))?;
            finite("free bubbles", free.iter().flat_map(|b| [b.center, b.velocity]))?;
            let coat = gpu.read(|frame| pet.read_coat(frame))?;
            finite("coat", coat.iter().map(|c| [c.soap, c.wetness]))?;
        }
        Ok(())
    }

    pub fn gpu_bytes(&self) -> u64 {
        self.bubbly.gpu_bytes() + self.lathered.gpu_bytes()
    }
}

pub struct Tower(pub Deform);

impl Tower {
    pub fn new(gpu: &Headless) -> Result<Self> {
        let on_wall = Mat4::from_scale_rotation_translation(
            Vec3::splat(0.08),
            Quat::from_rotation_arc(Vec3::Y, Vec3::Z),
            vec3(0.0, 0.8, 0.29),
        );
        let mesh = Mesh::join([
            ("Wall", &column()?, placed(Vec3::ZERO)),
            ("Lantern", &pyramid()?, on_wall.to_cols_array_2d()),
        ])?;
        let settings = DeformSettings::default()
            .with_resolution(8)
            .with_pin_base(true)
            .with_rigid(Selection::Node("Lantern".into()));
        let rig = DeformRig::new(&mesh, &settings)?.cut_for(&Self::edit(Tick(0)), 200)?;
        let mut deform = Deform::new(gpu.context(), &rig)?;
        deform.set_transform(placed(TOWER))?;
        Ok(Self(deform))
    }

    fn edit(tick: Tick) -> [Emitter; 7] {
        let ((orbit, _), top) = (tick.orbit(), 1.2 * Vec3::Y);
        [
            Emitter::new(0.4 * orbit + Vec3::Y, 0.3, 0.12),
            Emitter::new(-0.4 * orbit + 0.5 * Vec3::Y, 0.25, -0.1),
            Emitter::push(top, 0.4, orbit, 0.1),
            Emitter::lean(Vec3::ZERO, top, orbit, 0.1),
            Emitter::bend(Vec3::ZERO, top, Vec3::X, 0.2 * orbit.z),
            Emitter::twist(Vec3::ZERO, top, 0.4 * orbit.x),
            Emitter::taper(Vec3::ZERO, top, 0.2),
        ]
    }

    pub fn simulate(&mut self, frame: &mut Frame, tick: Tick) -> Result<()> {
        self.0.remember_vertices(frame)?;
        // An edit with rigid parts takes as many dispatches as all the rest of a frame.
        if tick.is_within(1, 10) {
            self.0.set_emitters(frame, &Self::edit(tick))?;
        }
        Ok(())
    }

    pub fn check(&mut self, gpu: &Headless) -> Result<()> {
        let vertices = gpu.read(|frame| self.0.read_vertices(frame))?;
        finite("vertices", vertices.iter().flat_map(|v| [v.position, v.normal]))?;
        let sockets = self.0.rig().bend_transforms(&Self::edit(Tick(0)), &[placed(Vec3::Y)])?;
        finite("sockets", sockets.concat())?;
        finite("volume ratios", vertices.iter().map(|v| [v.volume_ratio]))
    }
}
