//! The gallery's scenes.

pub mod asteroids;
pub mod bath;
pub mod bubbles;
pub mod deform;
pub mod ferrofluid;
pub mod fire;
pub mod flood;
pub mod fog;
pub mod level;
pub mod metaballs;
pub mod pour;
pub mod shower;
pub mod smoke;
pub mod street;

use ferrofx::{Frame, Lighting, Result, Sky};
use glam::{Vec3, vec3};

use crate::gpu::Gpu;
use crate::shot::Shot;

/// Seconds a frame.
pub const FRAME_TIME: f32 = 1.0 / 60.0;

/// Effects and props that change over time.
pub trait Scene {
    /// Records the frame that ends at `seconds`.
    fn step(&mut self, frame: &mut Frame<'_>, seconds: f32) -> Result<()>;
    /// What there is to see now.
    fn shot(&mut self) -> Result<Shot<'_>>;
    /// Whether a step builds on those before it. If not, frames that nobody sees can be skipped.
    fn has_memory(&self) -> bool {
        true
    }
    /// Whether it is made to be drawn as a game draws, and not as one fine picture.
    fn is_game(&self) -> bool {
        false
    }
}

/// How much work goes into a scene and its picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// As the manual shows it.
    Full,
    /// Little enough for a software adapter.
    Draft,
}

impl Detail {
    /// The value for this one.
    pub fn pick<T>(self, full: T, draft: T) -> T {
        if self == Self::Full { full } else { draft }
    }
}

/// A scene of the gallery.
pub struct Entry {
    /// What the command line and the picture's file call it.
    pub name: &'static str,
    /// After how many frames it looks its best.
    pub frames: u32,
    /// After how many a draft has enough to show.
    pub draft_frames: u32,
    /// Makes the scene at its start.
    pub create: fn(&Gpu, Detail) -> Result<Box<dyn Scene>>,
}

/// Every scene of the gallery.
pub const SCENES: &[Entry] = &[
    Entry { name: "metaballs", frames: 60, draft_frames: 60, create: metaballs::create },
    Entry { name: "ferrofluid", frames: 170, draft_frames: 170, create: ferrofluid::create },
    Entry { name: "asteroids", frames: 275, draft_frames: 310, create: asteroids::create },
    Entry { name: "shower", frames: 150, draft_frames: 110, create: shower::create },
    Entry { name: "pour", frames: 240, draft_frames: 125, create: pour::create },
    Entry { name: "flood", frames: 160, draft_frames: 120, create: flood::create },
    Entry { name: "smoke", frames: 330, draft_frames: 250, create: smoke::create },
    Entry { name: "fog", frames: 250, draft_frames: 200, create: fog::create },
    Entry { name: "campfire", frames: 150, draft_frames: 70, create: fire::campfire },
    Entry { name: "explosion", frames: 90, draft_frames: 80, create: fire::explosion },
    Entry { name: "bubbles", frames: 67, draft_frames: 67, create: bubbles::create },
    Entry { name: "bath", frames: 200, draft_frames: 150, create: bath::create },
    Entry { name: "deform", frames: 60, draft_frames: 60, create: deform::create },
    Entry { name: "street", frames: 1, draft_frames: 1, create: street::create },
    Entry { name: "level", frames: 170, draft_frames: 100, create: level::create },
];

/// A warm sun and a soft sky, over a floor of this colour.
pub fn daylight(floor: Vec3) -> Lighting {
    Lighting::default()
        .with_sun_direction([-0.35, 0.8, 0.55])
        .with_sun_color([0.85, 0.78, 0.68])
        .with_sky(Sky::new(vec3(0.3, 0.36, 0.46), vec3(0.62, 0.63, 0.66), 0.55 * floor))
}
