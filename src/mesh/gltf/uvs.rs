//! Finding the texture coordinates that address a material's picture.

use glam::{Affine2, Vec2};
use serde_json::Value;

use super::document::Document;
use super::extensions::QUANTIZATION;

/// Where a material may name its colour's picture.
const COLOR_TEXTURES: [&str; 2] = [
    "/pbrMetallicRoughness/baseColorTexture",
    "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture",
];
const OTHER_TEXTURES: [&str; 4] = [
    "/normalTexture",
    "/pbrMetallicRoughness/metallicRoughnessTexture",
    "/emissiveTexture",
    "/occlusionTexture",
];

/// The set of coordinates that a picture reads, and `KHR_texture_transform`'s way from them to it.
pub(super) struct UvMapping {
    pub set: u32,
    pub transform: Option<Affine2>,
}

impl UvMapping {
    pub fn of_material(document: &Document, material: usize) -> Self {
        // Quantized coordinates mean nothing without a transform, so any picture's will do.
        let is_quantized = document.requires(QUANTIZATION);
        let mut places =
            COLOR_TEXTURES.iter().chain(OTHER_TEXTURES.iter().filter(|_| is_quantized));
        let texture = places.find_map(|place| document.json["materials"][material].pointer(place));
        let texture = texture.unwrap_or(&Value::Null);
        let extension = &texture["extensions"]["KHR_texture_transform"];
        let set = extension["texCoord"].as_u64().or(texture["texCoord"].as_u64());
        let number = |value: &Value, default: f32| value.as_f64().map_or(default, |own| own as f32);
        let pair =
            |key: &str, default| Vec2::from([0, 1].map(|at| number(&extension[key][at], default)));
        // glTF's angle is counter-clockwise in a picture, where v points down.
        let angle = -number(&extension["rotation"], 0.0);
        Self {
            set: set.and_then(|set| set.try_into().ok()).unwrap_or(0),
            transform: extension.is_object().then(|| {
                Affine2::from_scale_angle_translation(
                    pair("scale", 1.0),
                    angle,
                    pair("offset", 0.0),
                )
            }),
        }
    }
}
