// Each workgroup paints one tile of the lather's picture, and each thread one pixel: it goes
// through the sheets of foam from the front, until one is opaque.

import package::gpu::workgroups::WORKGROUP;
import package::view::lens::pixel_center;
import package::view::view::view;
import super::layers::{FoamLayer, HAS_BACK, HAS_FRONT, packed_layers, pixel_ray};
import super::mass::{NO_PUFF, NO_SHEET, Sight, next_mass};
import super::puff::TILE;
import super::shade::{params, shaded};
import super::tile_list::{list_puffs, listed, runs};

var layers_out: texture_storage_2d<rgba32uint, write>;
var tiles_out: texture_storage_2d<r32uint, write>;

const SHEETS: u32 = 3u;
// Nothing shows through this opacity, or at what it leaves, once that is a byte.
const OPAQUE: f32 = 0.998;

var<workgroup> contents: atomic<u32>;

// One layer of two, at the distance of the one that shows more.
fn merged(near: FoamLayer, far: FoamLayer) -> FoamLayer {
    let through = far.color * (1.0 - near.color.a);
    let distance = select(near.distance, far.distance, through.a > near.color.a);
    return FoamLayer(near.color + through, distance);
}

// Paints a pixel, and returns which layers it has.
fn paint(pixel: vec2u, listed_count: u32) -> u32 {
    let ray = pixel_ray(pixel_center(pixel, view.size));
    let unit = runs[listed[0] / WORKGROUP].unit;
    let none_passed = mat2x4f(NO_SHEET, NO_SHEET);
    var sight = Sight(ray.origin, ray.direction, unit, 1.0 / unit, listed_count, none_passed);
    var front = FoamLayer();
    var back = FoamLayer();
    for (var sheet = 0u; sheet < SHEETS && merged(front, back).color.a < OPAQUE; sheet++) {
        let mass = next_mass(sight, sheet + 1u == SHEETS);
        if mass.strongest == NO_PUFF {
            break;
        }
        let next = FoamLayer(shaded(mass, sight), mass.front);
        // Of three sheets, the one that shows least joins a neighbour.
        if front.color.a <= min(back.color.a, next.color.a * (1.0 - back.color.a)) {
            front = merged(front, back);
            back = next;
        } else {
            back = merged(back, next);
        }
        sight.passed = mat2x4f(sight.passed[1], mass.sheet);
    }
    if front.color.a == 0.0 {
        front = back;
        back.color = vec4f(0.0);
    }
    // Thin lather is as thin where there are two layers of it.
    let hidden = front.color.a;
    front.color *= params.foam;
    back.color *= params.foam * (1.0 - hidden) / max(1.0 - front.color.a, 1e-6);
    textureStore(layers_out, pixel, packed_layers(front, back));
    let shows = vec2f(front.color.a, back.color.a * (1.0 - front.color.a)) > vec2f(1.0 - OPAQUE);
    return HAS_FRONT * u32(shows.x) + HAS_BACK * u32(shows.y);
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    if lane == 0u {
        atomicStore(&contents, 0u);
    }
    let listed_count = list_puffs(tile.xy, lane, params.puff_count);
    if listed_count > 0u && all(vec2f(thread.xy) < view.size) {
        atomicOr(&contents, paint(thread.xy, listed_count));
    }
    workgroupBarrier();
    if lane == 0u {
        textureStore(tiles_out, tile.xy, vec4u(atomicLoad(&contents)));
    }
}
