// Writes the ceilings' page: the highest peak within each of four squares around a texel. A
// workgroup takes a row. Its threads search up and down, and then share that to search sideways.

import package::support::finite::LARGEST_HALF_FLOAT;
import package::view::media::blanket::{CEILING_RADII, CEILING_SIDE};

var<storage, read> peaks: array<vec2f>;
var ceilings_out: texture_storage_2d<rgba16float, write>;

var<workgroup> columns: array<vec4f, CEILING_SIDE>;

fn clamped_to_page(index: i32) -> u32 {
    return u32(clamp(index, 0, i32(CEILING_SIDE) - 1));
}

// Raises those of four ceilings whose squares reach this far.
fn raised(ceilings: vec4f, offset: i32, to: vec4f) -> vec4f {
    return select(ceilings, max(ceilings, to), vec4f(f32(abs(offset))) <= CEILING_RADII);
}

@compute @workgroup_size(CEILING_SIDE)
fn main(@builtin(global_invocation_id) texel: vec3u) {
    let reach = i32(CEILING_RADII.w);
    var ceilings = vec4f(-LARGEST_HALF_FLOAT);
    for (var offset = -reach; offset <= reach; offset++) {
        let row = clamped_to_page(i32(texel.y) + offset);
        ceilings = raised(ceilings, offset, peaks[texel.x + row * CEILING_SIDE].xyyy);
    }
    columns[texel.x] = ceilings;
    workgroupBarrier();
    for (var offset = -reach; offset <= reach; offset++) {
        ceilings = raised(ceilings, offset, columns[clamped_to_page(i32(texel.x) + offset)]);
    }
    // So that rounding to half floats never lowers one.
    let rounded_up = ceilings + abs(ceilings) / 512.0;
    textureStore(ceilings_out, texel.xy, min(rounded_up, vec4f(LARGEST_HALF_FLOAT)));
}
