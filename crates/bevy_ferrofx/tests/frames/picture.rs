use bevy::prelude::*;

/// A frame, in linear colours.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub size: UVec2,
    pub pixels: Vec<Vec3>,
}

impl Picture {
    pub fn new(image: Image, name: &str) -> Self {
        let size = image.size();
        let color =
            |at| image.get_color_at(at % size.x, at / size.x).unwrap().to_linear().to_vec3();
        let pixels = (0..size.element_product()).map(color).collect();
        if let Some(folder) = std::env::var_os("FERROFX_PICTURES").filter(|_| !name.is_empty()) {
            let path = std::path::Path::new(&folder).join(format!("{name}.png"));
            image.try_into_dynamic().unwrap().to_rgb8().save(path).unwrap();
        }
        Self { size, pixels }
    }

    /// Each pixel's centre, with its colour.
    pub fn iter(&self) -> impl Iterator<Item = (Vec2, Vec3)> {
        let center = |at: u32| uvec2(at % self.size.x, at / self.size.x).as_vec2() + 0.5;
        (0..).map(center).zip(self.pixels.iter().copied())
    }

    pub fn at(&self, pixel: Vec2) -> Vec3 {
        self.pixels[(pixel.y as u32 * self.size.x + pixel.x as u32) as usize]
    }

    /// The mean over a disc.
    pub fn around(&self, center: Vec2, radius: f32) -> Vec3 {
        let inside: Vec<_> =
            self.iter().filter(|(at, _)| at.distance(center) <= radius).map(|it| it.1).collect();
        inside.iter().sum::<Vec3>() / inside.len() as f32
    }

    pub fn halves(&self) -> [Self; 2] {
        let size = self.size / uvec2(2, 1);
        [0, 1].map(|half| {
            let rows = self.pixels.chunks(size.x as usize).skip(half).step_by(2);
            Self { size, pixels: rows.flatten().copied().collect() }
        })
    }

    /// The area and the centroid of something on black, by its brightest channel.
    pub fn blot(&self) -> (f32, Vec2) {
        let area: f32 = self.pixels.iter().map(|it| it.max_element()).sum();
        (area, self.iter().map(|(at, color)| at * color.max_element()).sum::<Vec2>() / area)
    }

    /// How many of its pixels are not black, and further than `margin` from any such of another's.
    pub fn beyond(&self, other: &Self, margin: i32) -> usize {
        let is_lit = |color: Vec3| color.max_element() > 0.01;
        let near = || {
            (-margin..=margin).flat_map(|x| (-margin..=margin).map(move |y| ivec2(x, y).as_vec2()))
        };
        let is_met = |at: Vec2| {
            near().any(|way| {
                is_lit(other.at((at + way).clamp(Vec2::ZERO, self.size.as_vec2() - 0.5)))
            })
        };
        self.iter().filter(|&(at, color)| is_lit(color) && !is_met(at)).count()
    }

    /// For each pixel, by how many of an 8-bit picture's levels it differs most.
    pub fn differences(&self, other: &Self) -> Vec<f32> {
        let levels = |color: Vec3| Srgba::from(LinearRgba::from_vec3(color)).to_vec3() * 255.0;
        self.pixels
            .iter()
            .zip(&other.pixels)
            .map(|(&a, &b)| (levels(a) - levels(b)).abs().max_element())
            .collect()
    }

    pub fn mean_difference(&self, other: &Self) -> f32 {
        self.differences(other).iter().sum::<f32>() / self.pixels.len() as f32
    }
}
