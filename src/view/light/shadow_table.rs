//! The host's shadow maps, checked and as shaders read them.

use std::fmt::Display;

use glam::{DMat4, DVec4, UVec2, Vec2, Vec3, Vec4};

use super::{ShadowMap, ShadowView};
use crate::gpu::{Bindings, Features};
use crate::shaders::view::light::maps::SHADOW_TEXTURES;
use crate::shaders::view::light::shadows::{MAX_FILTER_RADIUS, MAX_SHADOW_VIEWS};
use crate::shaders::{SHADOWED, TYPED_MAPS};
use crate::support::check;
use crate::support::matrix::narrow;
use crate::view::camera::Projection;
use crate::wgpu::TextureViewDimension::{Cube, D2, D2Array};
use crate::wgpu::{self, CompareFunction};
use crate::{Context, Matrix, Result};

const SLOTS: usize = SHADOW_TEXTURES as usize;
/// What each slot takes, on a device that can bind a texture in only one way.
const TYPED_SLOTS: [wgpu::TextureViewDimension; SLOTS] = [D2, D2, D2Array, Cube];
/// A cascade that has a next one fades over at least this much, which is how shaders tell.
const MIN_FADE: f32 = 1e-6;

twin! {
    pub(super) struct PackedShadowView {
        clip_from_local: Matrix,
        split_plane: Vec4,
        corner: Vec2,
        size: Vec2,
        per_texture_size: Vec2,
        slot: u32,
        layer: u32,
        depth_bias: f32,
        normal_bias: f32,
        filter_radius: u32,
        fade: f32,
        near_depth: f32,
        _pad: [f32; 3],
    }
}

twin! {
    pub(super) struct ShadowViews {
        views: [PackedShadowView; MAX_SHADOW_VIEWS as usize],
    }
}

/// What the lights need to know of the view's camera.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    /// Positions are measured from here.
    pub pivot: Vec3,
    /// Gives a point of world space its depth in view space, or minus that.
    pub depth_plane: DVec4,
}

/// The shadow maps of all of a view's lights.
#[derive(Debug, Default)]
pub(super) struct ShadowTable {
    /// The start of a [`ShadowViews`].
    pub views: Vec<PackedShadowView>,
    textures: [Option<wgpu::Texture>; SLOTS],
    has_typed_slots: bool,
}

impl ShadowTable {
    /// Checks a light's map, which errors call `name`, and returns the span of its views.
    /// `is_cascaded` is for the sun.
    pub fn add(
        &mut self,
        context: &Context,
        name: impl Display,
        map: Option<&ShadowMap>,
        from: Viewpoint,
        is_cascaded: bool,
    ) -> Result<[u32; 2]> {
        let Some(map) = map else { return Ok([0; 2]) };
        let (name, first) = (name.to_string(), self.views.len());
        check_settings(&name, map)?;
        let count = (first + map.views.len()) as u64;
        let remedy = "give only the nearest lamps their shadows";
        check::at_most("shadow views", count, MAX_SHADOW_VIEWS.into(), remedy)?;
        check_views(&name, &map.views)?;
        let slot = self.slot_for(context, &format!("{name}.texture"), &map.texture)?;
        for (index, view) in map.views.iter().enumerate() {
            let packed = packed(&format!("{name}.views[{index}]"), map, view, from)?;
            let has_next = is_cascaded && index + 1 < map.views.len();
            let fade = if has_next { map.cascade_blend.max(MIN_FADE) } else { 0.0 };
            self.views.push(PackedShadowView { slot, fade, ..packed });
        }
        Ok([first as u32, count as u32])
    }

    fn slot_for(&mut self, context: &Context, name: &str, texture: &wgpu::Texture) -> Result<u32> {
        let fixed = context.fixed_dimension(texture).filter(|own| TYPED_SLOTS.contains(own));
        context.require_viewable(name, texture, fixed.unwrap_or(D2Array))?;
        context.require_sample_type(name, texture, wgpu::TextureSampleType::Depth)?;
        self.has_typed_slots = fixed.is_some();
        let takes_it = |&slot: &usize| {
            fixed.is_none_or(|own| own == TYPED_SLOTS[slot])
                && self.textures[slot].as_ref().is_none_or(|taken| taken == texture)
        };
        let Some(slot) = (0..SLOTS).find(takes_it) else {
            let most = match fixed {
                None => "four shadow textures",
                Some(_) => "two 2D shadow textures, one array and one cube on OpenGL",
            };
            let expected = format_args!("one of at most {most}; let lights share one, by layers");
            return Err(check::invalid(name, format_args!("one more"), expected));
        };
        self.textures[slot] = Some(texture.clone());
        Ok(slot as u32)
    }

    /// What shaders need to have on to read them.
    pub fn features(&self) -> Features {
        SHADOWED.and(TYPED_MAPS.when(self.has_typed_slots)).when(!self.views.is_empty())
    }

    /// Adds what `shaders/view/light/maps.wesl` binds.
    pub fn add_to<'a>(&'a self, bindings: Bindings<'a>, context: &'a Context) -> Bindings<'a> {
        let stand_ins = context.shadow_stand_ins();
        let texture = |slot: usize| {
            self.textures[slot].as_ref().unwrap_or(match TYPED_SLOTS[slot] {
                D2 if self.has_typed_slots => &stand_ins.flat,
                Cube if self.has_typed_slots => &stand_ins.cube,
                _ => &stand_ins.array,
            })
        };
        bindings
            .with("shadow_map_0", texture(0))
            .with("shadow_map_1", texture(1))
            .with("shadow_map_2", texture(2))
            .with("shadow_map_3", texture(3))
            .with("not_greater", &stand_ins.not_greater)
    }
}

fn check_settings(name: &str, map: &ShadowMap) -> Result<()> {
    check::number(format_args!("{name}.depth_bias"), map.depth_bias, check::NOT_NEGATIVE)?;
    check::number(format_args!("{name}.normal_bias"), map.normal_bias, check::NOT_NEGATIVE)?;
    check::number(format_args!("{name}.filter_radius"), map.filter_radius, 0..=MAX_FILTER_RADIUS)?;
    check::number(format_args!("{name}.cascade_blend"), map.cascade_blend, check::UNIT)
}

fn check_views(name: &str, views: &[ShadowView]) -> Result<()> {
    if views.is_empty() {
        return Err(check::invalid(format_args!("the length of {name}.views"), 0, "at least 1"));
    }
    for (index, view) in views.iter().enumerate() {
        let (list, before) = (format_args!("{name}.views[{index}]"), &views[..index]);
        let place = (view.layer, view.viewport);
        if before.iter().any(|other| (other.layer, other.viewport) == place) {
            let expected = "other than those of the views before it";
            return Err(check::invalid(
                format_args!("the layer and viewport of {list}"),
                place,
                expected,
            ));
        }
        let last_split = before.iter().rev().find_map(|other| other.split).unwrap_or(check::TINY);
        if let Some(split) = view.split {
            check::number(format_args!("{list}.split"), split, last_split..=check::HUGE)?;
        }
    }
    Ok(())
}

/// A view without its slot and its fade.
fn packed(
    name: &str,
    map: &ShadowMap,
    view: &ShadowView,
    from: Viewpoint,
) -> Result<PackedShadowView> {
    use CompareFunction::{Greater, GreaterEqual, Less, LessEqual};
    let is_reversed = matches!(map.compare, Greater | GreaterEqual);
    let projection = Projection::new(&format!("{name}.camera"), &view.camera, is_reversed)?;
    let is_ordering = is_reversed || matches!(map.compare, Less | LessEqual);
    if projection.is_reversed() != is_reversed || !is_ordering {
        let expected = if projection.is_reversed() { "Greater" } else { "Less" };
        let expected = format_args!("{expected} or {expected}Equal, to suit that camera's depth");
        return Err(check::invalid(
            format_args!("the comparison of {name}"),
            map.compare,
            expected,
        ));
    }
    let last_layer = map.texture.depth_or_array_layers() - 1;
    check::number(format_args!("{name}.layer"), view.layer, 0..=last_layer)?;
    let whole = UVec2::new(map.texture.width(), map.texture.height());
    let [corner, size] = view.viewport.map_or([UVec2::ZERO, whole], |own| own.map(UVec2::from));
    if size.min_element() == 0 || corner.saturating_add(size).cmpgt(whole).any() {
        let expected = format_args!("a corner and a size, not zero, within the texture's {whole}");
        return Err(check::invalid(
            format_args!("{name}.viewport"),
            [corner, size].map(<[u32; 2]>::from),
            expected,
        ));
    }
    let to_world = DMat4::from_translation(from.pivot.as_dvec3());
    let per_split = view.split.map_or(0.0, |split| f64::from(split).recip());
    let clip_from_local = projection.clip_from_world * to_world;
    let per_unit = [0, 1].map(|axis| clip_from_local.row(axis).truncate().length() as f32);
    let texel_size = (2.0 / (Vec2::from(per_unit) * size.as_vec2())).max_element();
    Ok(PackedShadowView {
        clip_from_local: narrow(clip_from_local),
        split_plane: (to_world.transpose() * from.depth_plane * per_split).as_vec4(),
        corner: corner.as_vec2(),
        size: size.as_vec2(),
        per_texture_size: whole.as_vec2().recip(),
        layer: view.layer,
        depth_bias: map.depth_bias,
        normal_bias: map.normal_bias * texel_size,
        filter_radius: map.filter_radius,
        near_depth: is_reversed.into(),
        ..Default::default()
    })
}
