//! Turning a flow into the pages that the march reads; see `shaders/view/media/blanket.wesl`.

use super::bank::Placed;
use crate::gpu::{Bindable, Bindings, Image, Kernel, pixel_tiles};
use crate::shaders::effects::fog as wesl;
use crate::shaders::view::media::blanket::{
    CEILING_PAGE, CEILING_SIDE, DYE_PAGE, GROUND_PAGE, MOTION_PAGE, SHEET_PAGE, SHIFT_PAGE,
    SUN_PAGE, WALL_PAGE,
};
use crate::view::Blanket;
use crate::{Context, Frame, wgpu};

/// The sun's page holds only the larger shapes, so it needs no more texels each way than this.
const MAX_SUN_SIDE: u32 = 256;

/// What decides which pages a bank has, and their sizes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PageSet {
    pub size: [u32; 2],
    pub has_ground: bool,
    pub is_colored: bool,
    /// How many lamps its walls shade.
    pub lamps: u32,
}

pub(super) struct Pages {
    size: [u32; 2],
    rough: Image,
    sheet: Image,
    shifts: Image,
    motion: Image,
    dye: Image,
    sun: Image,
    ceilings: Image,
    /// These two have one texel while they are not needed.
    ground: Image,
    walls: Image,
    peaks: wgpu::Buffer,
    kernels: [Kernel; 6],
}

footprint!(Pages: rough, sheet, shifts, motion, dye, sun, ceilings, ground, walls, peaks);

fn page(context: &Context, size: [u32; 2]) -> Image {
    context.image("fog page", size, Blanket::PAGE_FORMAT)
}

impl Pages {
    pub fn new(context: &Context, size: [u32; 2]) -> Self {
        let [rough, sheet, shifts, motion, dye] = [(); 5].map(|()| page(context, size));
        Self {
            size,
            rough,
            sheet,
            shifts,
            motion,
            dye,
            sun: page(context, size.map(|side| side.min(MAX_SUN_SIDE))),
            ceilings: page(context, [CEILING_SIDE; 2]),
            ground: page(context, [1, 1]),
            walls: page(context, [1, 1]),
            peaks: context.storage::<[f32; 2]>("fog peaks", CEILING_SIDE.pow(2) as usize),
            kernels: Self::kernels(context),
        }
    }

    pub fn kernels(context: &Context) -> [Kernel; 6] {
        use wesl::{CEILINGS, GATHER, LAMP_SHADOWS, PEAKS, ROUND, SUN_SHADOWS};
        [&GATHER, &ROUND, &PEAKS, &CEILINGS, &SUN_SHADOWS, &LAMP_SHADOWS]
            .map(|shader| Kernel::new(context, shader))
    }

    fn fit(&mut self, context: &Context, set: PageSet) {
        if self.size != set.size {
            *self = Self::new(context, set.size);
        }
        if set.has_ground && self.ground.size() != set.size {
            self.ground = page(context, set.size);
        }
        let (size, _) = Blanket::wall_page(context, set.lamps);
        if set.lamps > 0 && self.walls.size()[1] < size[1] {
            self.walls = page(context, size);
        }
    }

    /// Writes them, and gives them to the blanket. `sources` has the flow, the dye, what that has
    /// carried and the lighting. `survey` is the ground's, if there is one.
    pub fn write(
        &mut self,
        frame: &mut Frame<'_>,
        set: PageSet,
        (sources, survey): (&Bindings<'_>, &dyn Bindable),
        Placed { params, mut blanket }: Placed,
    ) -> Blanket {
        self.fit(frame.context(), set);
        let [gather, round, peaks, ceilings, sun_shadows, lamp_shadows] = &mut self.kernels;
        let bindings = sources
            .clone()
            .with("survey", survey)
            .with("dye_out", &self.dye)
            .with("shifts_out", &self.shifts)
            .with("ground_out", &self.ground)
            .with("ground", &self.ground)
            .with("rough_out", &self.rough)
            .with("rough", &self.rough)
            .with("sheet_out", &self.sheet)
            .with("sheet", &self.sheet)
            .with("motion_out", &self.motion)
            .with("peaks_out", &self.peaks)
            .with("peaks", &self.peaks)
            .with("ceilings_out", &self.ceilings)
            .with("sun_out", &self.sun)
            .with("shadows_out", &self.walls);
        gather.run(frame, &params, &bindings, pixel_tiles(self.size));
        round.run(frame, &params, &bindings, pixel_tiles(self.size));
        peaks.run(frame, &params, &bindings, [CEILING_SIDE; 2]);
        sun_shadows.run(frame, &params, &bindings, pixel_tiles(self.sun.size()));
        ceilings.run(frame, &(), &bindings, [1, CEILING_SIDE]);
        if set.lamps > 0 {
            let [columns, rows] =
                pixel_tiles([Blanket::wall_page(frame.context(), set.lamps).1; 2]);
            lamp_shadows.run(frame, &params, &bindings, [columns, rows, set.lamps]);
        }
        for (number, image, is_needed) in [
            (SHEET_PAGE, &self.sheet, true),
            (SHIFT_PAGE, &self.shifts, true),
            (MOTION_PAGE, &self.motion, true),
            (SUN_PAGE, &self.sun, true),
            (CEILING_PAGE, &self.ceilings, true),
            (DYE_PAGE, &self.dye, set.is_colored),
            (GROUND_PAGE, &self.ground, set.has_ground),
            (WALL_PAGE, &self.walls, set.lamps > 0),
        ] {
            blanket.pages[number as usize] = is_needed.then(|| image.clone());
        }
        blanket
    }
}
