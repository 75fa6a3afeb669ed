//! The balls on the GPU, from slices and from the host's buffers, and their grid.

use std::ops::Range;

use super::Material;
use super::body::{Body, Placement, Source};
use super::facets::Facets;
use super::shifts::{Shifts, Stance};
use crate::gpu::{Bindings, Kernel, Mirror, Once, item_groups};
use crate::shaders::effects::metaballs as wesl;
use crate::spatial::BallGrid;
use crate::support::check;
use crate::support::matrix::narrow;
use crate::{Ball, BallBuffer, Context, Frame, Matrix, Result, wgpu};

twin! {
    pub(super) struct ImportParams {
        model_from_body: Matrix,
        scale: f32,
        body: u32,
        first: u32,
        capacity: u32,
        count_word: u32,
        has_count: u32,
        _pad: [u32; 2],
    }
}

pub(super) struct Balls {
    pub grid: BallGrid,
    /// Each body's, or `None` for that of the settings. Balls without bodies count as one.
    pub materials: Vec<Option<Material>>,
    /// Those of all slices.
    slice: Mirror<Ball>,
    given: Vec<(BallBuffer, Placement)>,
    /// If any buffer is given: the slices' balls, and then each buffer's.
    imported: wgpu::Buffer,
    importing: Once,
    /// One for each buffer, since a kernel keeps only a few bind groups.
    imports: Vec<Kernel>,
    stances: Vec<Stance>,
    /// Counts how often the balls have been replaced.
    pub version: u64,
    /// Whether a view with motion vectors has been prepared since then.
    pub were_followed: bool,
    /// Made when balls that were followed are first replaced.
    pub shifts: Option<Shifts>,
    /// Only while a buffer is a liquid's.
    pub facets: Option<Facets>,
}

footprint!(Balls: grid, slice, imported, imports, shifts, facets);

/// What replaces the balls, but for the slices' balls themselves.
#[derive(Default)]
struct Bodies<'a> {
    given: Vec<(BallBuffer, Placement)>,
    /// These have an item for each body.
    materials: Vec<Option<Material>>,
    stances: Vec<Stance>,
    previous_centers: Vec<Option<&'a [[f32; 3]]>>,
}

impl<'a> Bodies<'a> {
    /// Balls without bodies, of which `sliced` are in a slice.
    fn whole(sliced: usize) -> Self {
        let mut bodies = Self::default();
        bodies.add(&Placement::WHOLE, 0..sliced, None);
        bodies
    }

    fn add(
        &mut self,
        placement: &Placement,
        balls: Range<usize>,
        previous: Option<&'a [[f32; 3]]>,
    ) {
        self.materials.push(placement.material);
        self.stances.push(Stance { transform: placement.transform, balls });
        self.previous_centers.push(previous);
    }
}

impl Balls {
    pub fn new(context: &Context) -> Self {
        Self {
            grid: BallGrid::new(context),
            materials: vec![None],
            slice: Mirror::new(context, "balls", wgpu::BufferUsages::STORAGE),
            given: Vec::new(),
            imported: context.storage::<Ball>("imported balls", 1),
            importing: Once::default(),
            imports: vec![Kernel::optional(context, &wesl::IMPORT_BALLS)],
            stances: Vec::new(),
            version: 0,
            were_followed: false,
            shifts: None,
            facets: None,
        }
    }

    pub fn set_slice(&mut self, context: &Context, balls: &[Ball]) -> Result<()> {
        BallGrid::require_room(context, balls.len())?;
        (balls.iter().enumerate()).try_for_each(|(index, ball)| ball.check("balls", index))?;
        self.replace(context, balls.iter().copied(), Bodies::whole(balls.len()));
        Ok(())
    }

    pub fn set_buffer(&mut self, context: &Context, balls: &BallBuffer) -> Result<()> {
        BallGrid::require_room(context, balls.capacity as usize)?;
        balls.check(context, "the ball buffer")?;
        let given = vec![(balls.clone(), Placement::WHOLE)];
        self.replace(context, [], Bodies { given, ..Bodies::whole(0) });
        Ok(())
    }

    pub fn set_bodies(&mut self, context: &Context, bodies: &[Body<'_>]) -> Result<()> {
        let most = wesl::bodies::MAX_BODIES.into();
        check::at_most("bodies", bodies.len() as u64, most, "put the rest in another Metaballs")?;
        let count = |body: &Body<'_>| match &body.balls {
            Source::Slice(balls) => balls.len(),
            Source::Buffer(balls) => balls.capacity as usize,
        };
        BallGrid::require_room(context, bodies.iter().map(count).fold(0, usize::saturating_add))?;
        let (mut slice, mut all) = (Vec::new(), Bodies::default());
        for (number, body) in bodies.iter().enumerate() {
            let (placement, first) = (body.placement(number)?, slice.len());
            let name = format!("bodies[{number}].balls");
            match &body.balls {
                Source::Slice(balls) => {
                    let moved_name = format!("after its transform, {name}");
                    for (index, ball) in balls.iter().enumerate() {
                        ball.check(&name, index)?;
                        let moved = placement.moved(ball);
                        moved.check(&moved_name, index)?;
                        slice.push(placement.tagged(moved));
                    }
                }
                Source::Buffer(balls) => {
                    balls.check(context, &name)?;
                    all.given.push((balls.clone(), placement));
                }
            }
            all.add(&placement, first..slice.len(), body.previous_centers);
        }
        self.replace(context, slice, all);
        Ok(())
    }

    fn replace(
        &mut self,
        context: &Context,
        slice: impl IntoIterator<Item = Ball>,
        Bodies { given, materials, stances, previous_centers }: Bodies<'_>,
    ) {
        if std::mem::take(&mut self.were_followed) {
            let shifts = self.shifts.get_or_insert_with(|| Shifts::new(context));
            shifts.remember(&self.stances, self.slice.items());
        }
        self.slice.set(slice);
        if let Some(shifts) = &mut self.shifts {
            shifts.measure(&stances, self.slice.items(), &previous_centers);
        }
        (self.stances, self.version) = (stances, self.version + 1);
        let import = || Kernel::optional(context, &wesl::IMPORT_BALLS);
        self.imports.resize_with(given.len().max(1), import);
        let has_facets = given.iter().any(|(balls, _)| balls.facets().is_some());
        self.facets =
            has_facets.then(|| self.facets.take().unwrap_or_else(|| Facets::new(context)));
        (self.given, self.materials, self.importing) = (given, materials, Once::default());
    }

    /// How many there are, with those of a buffer that its count leaves out.
    pub fn count(&self) -> u32 {
        let given: u32 = self.given.iter().map(|(given, _)| given.capacity).sum();
        self.slice.items().len() as u32 + given
    }

    /// What `shaders/effects/metaballs/locate.wesl` binds.
    pub fn bindings(&self) -> Bindings<'_> {
        self.grid.bindings().with("balls", self.buffer())
    }

    fn buffer(&self) -> &wgpu::Buffer {
        if self.given.is_empty() { self.slice.buffer() } else { &self.imported }
    }

    /// Takes in balls that are new, or whose frame was dropped. They are not binned until they are
    /// needed. Returns whether they have to be binned anew.
    pub fn sync(&mut self, frame: &mut Frame<'_>) -> bool {
        let are_new = self.importing.claim(frame);
        let is_stale = are_new || self.grid.demand.was_lost();
        if is_stale {
            self.grid.demand.renew(frame);
        }
        self.slice.sync(frame);
        if are_new && !self.given.is_empty() {
            self.import(frame);
        }
        let count = self.count();
        if let Some(shifts) = self.shifts.as_mut().filter(|_| are_new) {
            shifts.import(frame, count, &self.given);
        }
        if let Some(facets) = self.facets.as_mut().filter(|_| are_new) {
            facets.import(frame, count, &self.given);
        }
        is_stale
    }

    /// `ticket` is from the grid's demand.
    pub fn bin(&mut self, frame: &mut Frame<'_>, ticket: u32) {
        let (buffer, count) = (self.buffer().clone(), self.count());
        self.grid.build(frame, &buffer, count as usize, ticket);
    }

    fn import(&mut self, frame: &mut Frame<'_>) {
        let count = self.count() as usize;
        frame.context().grow_ahead::<Ball>(&mut self.imported, "imported balls", count);
        let mut first = self.slice.items().len() as u32;
        if first > 0 {
            let bytes = size_of_val(self.slice.items()) as u64;
            frame.commands().copy_buffer_to_buffer(
                self.slice.buffer(),
                0,
                &self.imported,
                0,
                bytes,
            );
        }
        let imports = self.given.iter().zip(&mut self.imports);
        for ((given, placement), kernel) in imports.filter(|((given, _), _)| given.capacity > 0) {
            let (counts, count_word) = given.count_place();
            let params = ImportParams {
                model_from_body: narrow(placement.transform),
                scale: placement.scale,
                body: placement.number,
                first,
                capacity: given.capacity,
                count_word,
                has_count: given.count.is_some().into(),
                _pad: [0; 2],
            };
            let bindings = Bindings::new()
                .with("given", &given.buffer)
                .with("counts", counts)
                .with("balls_out", &self.imported);
            kernel.run(frame, &params, &bindings, item_groups(given.capacity));
            first += given.capacity;
        }
    }
}
