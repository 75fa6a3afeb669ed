use glam::{Quat, Vec2, Vec3};

use super::workload::{self, Sheet, Sweep};
use super::{FluidSettings, grid};
use crate::solids::{Fields, PackedShape};
use crate::support::check::{self, Field};
use crate::{Context, Result, Shape};

/// Acts on the fluid where its shape cuts the grid, and never on a wall. All amounts are rates,
/// for each second that a place is covered.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// In the fluid's model space, at the end of the stroke. One thinner than a cell acts as one a
    /// cell thick.
    pub shape: Shape,
    /// How fast it has been moving. It acts all along that path, so a stroke has no gaps and leaves
    /// the same at any frame rate.
    pub velocity: [f32; 3],
    /// Density added.
    pub emit: f32,
    /// The colour of that density.
    pub color: [f32; 3],
    /// Density removed: t seconds leave exp(-erase t) of it.
    pub erase: f32,
    /// An acceleration.
    pub push: [f32; 3],
    /// Draws the fluid to the brush's velocity: t seconds leave exp(-drag t) of the difference.
    pub drag: f32,
    /// Growth of the area under it, as a share of itself, which drives the fluid outward over the
    /// next few tenths of a second. Below zero it sucks the fluid in.
    pub swell: f32,
    /// The width of the soft edge, which straddles the shape's surface. It is at least a cell,
    /// and for dye at least a texel.
    pub feather: f32,
}

serializable! {
    Brush(shape: Shape) => Self::new(shape);
    optional: velocity, emit, color, erase, push, drag, swell, feather;
}

impl Brush {
    /// A brush that does nothing yet.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            velocity: [0.0; 3],
            emit: 0.0,
            color: [1.0; 3],
            erase: 0.0,
            push: [0.0; 3],
            drag: 0.0,
            swell: 0.0,
            feather: 0.0,
        }
    }

    /// An explosion. Painted once for one second, it clears a core and blows that up into a hole of
    /// about this radius.
    pub fn burst(center: impl Into<[f32; 3]>, radius: f32) -> Self {
        // A disc of this share of the radius, grown by 5 times its area, has about the whole
        // radius.
        const CORE_SHARE: f32 = 0.4;
        const SWELL: f32 = 5.0;
        // It leaves exp(-50) of the density, which is none.
        const ERASE: f32 = 50.0;
        let core = CORE_SHARE * radius;
        Self::new(Shape::sphere(center, core))
            .with_swell(SWELL)
            .with_erase(ERASE)
            .with_feather(0.5 * core)
    }

    setters! {
        with_velocity => velocity: into [f32; 3],
        with_emit => emit: f32,
        with_color => color: into [f32; 3],
        with_erase => erase: f32,
        with_push => push: into [f32; 3],
        with_drag => drag: f32,
        with_swell => swell: f32,
        with_feather => feather: f32,
    }

    fn pack(
        &self,
        settings: &FluidSettings,
        seconds: f32,
        index: usize,
        fields: &Fields,
    ) -> Result<PackedBrush> {
        let name = |field| Field("brushes", index, field);
        let shape = self.shape.pack("brushes", index, fields)?;
        // A field would grow all over, and its thin parts are caught by the soft edge anyway.
        let shape =
            if shape.is_field() { shape } else { shape.thickened(0.5 * settings.cell_size) };
        for (field, amount) in [
            ("emit", self.emit),
            ("erase", self.erase),
            ("drag", self.drag),
            ("feather", self.feather),
        ] {
            check::number(name(field), amount, check::NOT_NEGATIVE)?;
        }
        check::number(name("swell"), self.swell, check::ANY)?;
        check::numbers(name("color"), &self.color, check::NOT_NEGATIVE)?;
        check::numbers(name("push"), &self.push, check::ANY)?;
        check::numbers(name("velocity"), &self.velocity, check::ANY)?;
        let travel = Vec3::from(self.velocity) * seconds;
        check::numbers(name("velocity times seconds"), travel.as_ref(), check::ANY)?;
        Ok(PackedBrush {
            shape,
            travel,
            radius: shape.reach(),
            dye: (Vec3::from(self.color).extend(1.0) * self.emit * seconds).into(),
            push: settings.in_plane(self.push) * seconds,
            velocity: settings.in_plane(self.velocity),
            drag: self.drag * seconds,
            erase: self.erase * seconds,
            swell: self.swell * seconds,
            feather: self.feather,
        })
    }
}

/// The brushes of one call, checked.
pub(super) struct Strokes {
    pub brushes: Vec<PackedBrush>,
    pub fields: Fields,
    pub samples_per_visit: u32,
}

impl Strokes {
    pub fn new(
        context: &Context,
        brushes: &[Brush],
        settings: &FluidSettings,
        seconds: f32,
    ) -> Result<Self> {
        /// More than any path needs, however long: see `exposure` in the shader.
        const MAX_SAMPLES: u32 = 128;
        check::number("seconds", seconds, check::NOT_NEGATIVE)?;
        grid::check_count("brushes", brushes.len())?;
        let fields = Fields::of(context, "brushes", brushes.iter().map(|brush| &brush.shape))?;
        let pack = |(index, brush): (usize, &Brush)| brush.pack(settings, seconds, index, &fields);
        let brushes = brushes.iter().enumerate().map(pack).collect::<Result<Vec<_>>>()?;
        let sheet = Sheet::of(settings);
        let visits = brushes.iter().map(|brush| brush.visits(&sheet, settings)).sum();
        workload::check_visits("cells and texels under the brushes, added up", visits)?;
        Ok(Self {
            brushes,
            fields,
            samples_per_visit: workload::samples_per_visit(visits, MAX_SAMPLES),
        })
    }
}

twin! {
    pub(super) struct PackedBrush {
        shape: PackedShape,
        travel: Vec3,
        radius: f32,
        dye: [f32; 4],
        push: Vec2,
        velocity: Vec2,
        drag: f32,
        erase: f32,
        swell: f32,
        feather: f32,
    }
}

impl PackedBrush {
    fn visits(&self, sheet: &Sheet, settings: &FluidSettings) -> f64 {
        let edge = 0.5 * self.feather.max(settings.cell_size);
        let sweep = Sweep {
            shape: self.shape.moved(Quat::IDENTITY, Vec3::ZERO, -0.5 * self.travel),
            growth: 0.5 * self.travel.length() + edge,
            end: self.shape.center(),
            travel: self.travel,
            radius: self.radius + edge,
        };
        // The flow is painted at a cell's two faces and at its centre.
        3.0 * f64::from(self.moves_fluid()) * sheet.visits(&sweep, 1)
            + f64::from(self.changes_dye()) * sheet.visits(&sweep, settings.dye_scale)
    }

    pub fn swells(&self) -> bool {
        self.swell != 0.0
    }

    pub fn moves_fluid(&self) -> bool {
        self.push != Vec2::ZERO || self.drag > 0.0 || self.swells()
    }

    pub fn changes_dye(&self) -> bool {
        self.dye[3] + self.erase > 0.0
    }
}
