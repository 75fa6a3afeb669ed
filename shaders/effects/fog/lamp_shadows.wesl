// Writes the page of the walls' shadows. Each lamp has a tile that covers just what it reaches, and
// a thread takes one texel of that.

import package::gpu::workgroups::PIXEL_TILE;
import package::view::lighting::lamp_table;
import package::view::media::blanket::{WALL_TILES_PER_ROW, wall_tile_area};
import super::bank::{bank, ground_under, place_of};
import super::walls::shadow_height;

var shadows_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let side = textureDimensions(shadows_out).x / WALL_TILES_PER_ROW;
    let lamp = lamp_table.lamps[thread.z];
    let area = wall_tile_area(bank.box_from_local, lamp.position, lamp.range);
    let place = area.xy + area.zw * place_of(thread.xy, vec2u(side));
    let foot = vec3f(place, ground_under(place));
    let way = (bank.box_from_local * vec4f(lamp.position, 1.0)).xyz - foot;
    let tile = vec2u(thread.z % WALL_TILES_PER_ROW, thread.z / WALL_TILES_PER_ROW);
    textureStore(shadows_out, tile * side + thread.xy, vec4f(shadow_height(foot, way, 1.0)));
}
