//! How far each ball has moved since the last frame, for motion vectors.
//!
//! Last frame's balls are those that a view with motion vectors last showed. Until there is such a
//! view, nothing is kept or worked out.

use std::ops::Range;

use glam::{DMat4, Vec3, Vec4};

use super::body::Placement;
use crate::gpu::{Bindings, Kernel, item_groups};
use crate::shaders::effects::metaballs as wesl;
use crate::support::matrix::narrow;
use crate::{Ball, BallBuffer, Context, Frame, Matrix, wgpu};

twin! {
    struct ShiftParams {
        model_from_body: Matrix,
        previous_from_body: Matrix,
        first: u32,
        capacity: u32,
        previous_stride: u32,
        _pad: u32,
    }
}

/// Where a body stands, and which of the slices' balls are its own.
#[derive(Clone)]
pub(super) struct Stance {
    pub transform: DMat4,
    pub balls: Range<usize>,
}

pub(super) struct Shifts {
    /// A vector for each ball, in the order that the grid has them.
    pub buffer: wgpu::Buffer,
    /// Last frame's bodies, and the centres of their slices' balls in model space.
    stances: Vec<Stance>,
    centers: Vec<Vec3>,
    of_slices: Vec<Vec4>,
    /// One for each buffer, since a kernel keeps only a few bind groups.
    imports: Vec<Kernel>,
}

footprint!(Shifts: buffer);

impl Shifts {
    pub fn new(context: &Context) -> Self {
        Self {
            buffer: context.storage::<Vec4>("ball shifts", 1),
            stances: Vec::new(),
            centers: Vec::new(),
            of_slices: Vec::new(),
            imports: Vec::new(),
        }
    }

    pub fn kernel(context: &Context) -> Kernel {
        Kernel::new(context, &wesl::IMPORT_SHIFTS)
    }

    /// Makes these the last frame's.
    pub fn remember(&mut self, stances: &[Stance], balls: &[Ball]) {
        self.stances = stances.to_vec();
        self.centers.clear();
        self.centers.extend(balls.iter().map(|ball| Vec3::from(ball.center)));
    }

    /// Works out the shifts of the slices' balls. `given` are each body's previous centres, if the
    /// host gave them.
    pub fn measure(&mut self, stances: &[Stance], balls: &[Ball], given: &[Option<&[[f32; 3]]>]) {
        // If bodies have come or gone, there is no telling which was which.
        if self.stances.len() != stances.len() {
            let unknown = |stance: &Stance| Stance { balls: 0..0, ..*stance };
            self.stances = stances.iter().map(unknown).collect();
        }
        let bodies = stances.iter().zip(&self.stances).zip(given);
        self.of_slices.clear();
        self.of_slices.extend(bodies.flat_map(|((now, before), given)| {
            let carried = before.transform * now.transform.inverse();
            let centers = &self.centers[before.balls.clone()];
            balls[now.balls.clone()].iter().enumerate().map(move |(index, ball)| {
                let center = Vec3::from(ball.center).as_dvec3();
                let previous = match given {
                    Some(given) => {
                        before.transform.transform_point3(Vec3::from(given[index]).as_dvec3())
                    }
                    None if centers.len() == now.balls.len() => centers[index].as_dvec3(),
                    None => carried.transform_point3(center),
                };
                (center - previous).as_vec3().extend(0.0)
            })
        }));
    }

    /// Fills the buffer, for `count` balls in all: the slices', and then each of `given`'s.
    pub fn import(&mut self, frame: &mut Frame<'_>, count: u32, given: &[(BallBuffer, Placement)]) {
        let context = frame.context().clone();
        context.grow_ahead::<Vec4>(&mut self.buffer, "ball shifts", count as usize);
        frame.upload(&self.buffer, &self.of_slices);
        self.imports.resize_with(given.len(), || Self::kernel(&context));
        let mut first = self.of_slices.len() as u32;
        let imports = given.iter().zip(&mut self.imports);
        for ((balls, placement), kernel) in imports.filter(|((balls, _), _)| balls.capacity > 0) {
            let params = ShiftParams {
                model_from_body: narrow(placement.transform),
                previous_from_body: narrow(self.stances[placement.number as usize].transform),
                first,
                capacity: balls.capacity,
                previous_stride: if balls.previous_centers.is_some() { 1 } else { 2 },
                _pad: 0,
            };
            let bindings = Bindings::new()
                .with("given", &balls.buffer)
                .with("previous", balls.previous_centers.as_ref().unwrap_or(&balls.buffer))
                .with("shifts_out", &self.buffer);
            kernel.run(frame, &params, &bindings, item_groups(balls.capacity));
            first += balls.capacity;
        }
    }
}
