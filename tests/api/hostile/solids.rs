//! A solid's own calls. The simulations meet solids through `Values::shape`.

use ferrofx::*;

use super::{Subject, Values};
use crate::support::square;

impl Subject for Solid {
    fn create(context: &Context) -> Self {
        Self::animated(context, &square(), &SolidSettings::default().with_resolution(8)).unwrap()
    }

    fn call(&mut self, gpu: &Headless, frame: &mut Frame<'_>, any: &mut Values) -> Result<()> {
        match any.below(8) {
            0..=2 => any.solid(gpu).map(|new| *self = new),
            3 => self.bake(frame),
            4 => self.read_bake(frame).map(drop),
            _ => self.set_pose(&Pose::new([any.matrix()]), any.number()),
        }
    }

    fn numbers(&mut self, gpu: &Headless) -> Vec<f32> {
        let bake = gpu.read(|frame| self.read_bake(frame)).unwrap();
        let loaded = Self::load(gpu.context(), &SolidBake::from_bytes(&bake.to_bytes()).unwrap());
        assert!(gpu.read(|frame| loaded.as_ref().unwrap().read_bake(frame)).unwrap() == bake);
        assert_eq!(bake.bounds(), self.bounds());
        let mut any = Values::new(1);
        let distances = (0..200).filter_map(|_| bake.distance(any.vector()));
        // Far enough above a terrain, the height itself is more than a float holds.
        let distances = distances.map(|distance| distance.clamp(f32::MIN, f32::MAX));
        distances.chain(self.bounds().concat()).chain([self.voxel_size()]).collect()
    }
}
