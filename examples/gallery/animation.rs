//! Loops, as animated WebP: a GIF would be several times as large, and band in 256 colours.

use std::path::Path;

use ferrofx_demo::cli::{self, Outcome};
use ferrofx_demo::picture::Picture;
use ferrofx_demo::scenes::FRAME_TIME;
use webp::{AnimEncoder, AnimFrame, WebPConfig};

/// A loop shows one frame in so many.
pub const STRIDE: u32 = 3;
const PICTURE_SECONDS: f32 = STRIDE as f32 * FRAME_TIME;
/// Over so many pictures, the end dissolves into what came before the start.
const DISSOLVE: u32 = 8;
/// Of 100. A loop gets the first that takes no more than a bit for each pixel of each picture.
const QUALITIES: [i32; 7] = [97, 93, 88, 82, 75, 65, 50];

/// Reads a loop's length, which must have room for the dissolve, and fit in memory.
pub fn parse_seconds(text: &str) -> Result<f32, String> {
    (text.parse().ok().filter(|seconds| (0.5..=10.0).contains(seconds)))
        .ok_or_else(|| "expected seconds from 0.5 to 10, such as 2.5".into())
}

/// How many frames of a scene make a loop of this length.
pub fn frames(seconds: f32) -> u32 {
    STRIDE * (DISSOLVE + (seconds / PICTURE_SECONDS).round() as u32)
}

/// Writes the pictures of those [`frames`] as a loop that has no jump where it repeats.
pub fn save(mut pictures: Vec<Picture>, path: &Path) -> Outcome {
    let (lead_in, shown) = pictures.split_at_mut(DISSOLVE as usize);
    for (from_end, (last, earlier)) in (1..).zip(shown.iter_mut().rev().zip(lead_in.iter().rev())) {
        let share = 1.0 - from_end as f32 / (DISSOLVE + 1) as f32;
        mix(last, earlier, share * share * (3.0 - 2.0 * share));
    }
    let budget = shown.iter().map(|picture| picture.pixels.len()).sum::<usize>() / 8;
    let mut bytes = Vec::new();
    for quality in QUALITIES {
        bytes = encode(shown, quality)?;
        if bytes.len() <= budget {
            break;
        }
    }
    cli::write(path, &bytes)
}

fn encode(pictures: &[Picture], quality: i32) -> Outcome<Vec<u8>> {
    let config = WebPConfig {
        // With a lower `quality`, libwebp also skips small changes, and thin smoke leaves ghosts.
        quality: 100.0,
        qmax: quality,
        // Keeps the colour of thin flames and spray from bleeding.
        use_sharp_yuv: 1,
        ..WebPConfig::new().map_err(|()| "libwebp is of another version")?
    };
    let [width, height] = pictures[0].size;
    let mut encoder = AnimEncoder::new(width, height, &config);
    for (index, Picture { pixels, .. }) in pictures.iter().enumerate() {
        let milliseconds = (1000.0 * PICTURE_SECONDS * index as f32).round() as i32;
        encoder.add_frame(AnimFrame::from_rgba(pixels.as_flattened(), width, height, milliseconds));
    }
    Ok(encoder.try_encode().map_err(|error| format!("cannot encode the loop: {error:?}"))?.to_vec())
}

fn mix(picture: &mut Picture, other: &Picture, share: f32) {
    let others = other.pixels.as_flattened();
    for (own, &other) in picture.pixels.as_flattened_mut().iter_mut().zip(others) {
        *own = (f32::from(*own) * (1.0 - share) + f32::from(other) * share).round() as u8;
    }
}
