// Finds the push of vorticity confinement at each cell's centre: around each eddy's axis, to give
// back the spin that a coarse grid loses (Fedkiw, Stam and Jensen, 2001). A workgroup shares the
// curl around its tile, and notes how much energy its pushes would add, for `repay.wesl`.

import package::gpu::sum::sum_lanes;
import package::gpu::voxels::store_voxel;
import package::gpu::workgroups::WORKGROUP;
import package::support::vector::limited;
import super::grid::{GAS_TILE, GAS_TILE_SIDE, GAS_TILE_WIDTH, X, Y, Z, gas, nearest_cell};
import super::surroundings::surroundings_of;

// The tile, and one more cell on each side.
const CURL_SIZE: vec3u = GAS_TILE + 2u;
const CURL_STRIDES: vec3u = vec3u(1u, CURL_SIZE.x, CURL_SIZE.x * CURL_SIZE.y);
const CURL_COUNT: u32 = CURL_STRIDES.z * CURL_SIZE.z;
// Confinement fades where the curl changes by less than this share of itself over two cells, since
// rounding alone would choose its direction there.
const EVEN_CURL_SHARE: f32 = 0.02;
// In cells a step.
const MAX_PUSH: f32 = 1.0;

var flow: texture_3d<f32>;
// For each workgroup: twice the energy that it adds, and twice all that there is then.
var<storage, read_write> accounts_out: array<vec2f>;

var<workgroup> curl_sizes: array<f32, CURL_COUNT>;

fn flow_in(cell: vec3i) -> vec4f {
    return textureLoad(flow, nearest_cell(cell), 0);
}

fn curl_at(cell: vec3i) -> vec3f {
    let along_x = flow_in(cell + X) - flow_in(cell - X);
    let along_y = flow_in(cell + Y) - flow_in(cell - Y);
    let along_z = flow_in(cell + Z) - flow_in(cell - Z);
    return 0.5 * vec3f(along_y.z - along_z.y, along_z.x - along_x.z, along_x.y - along_y.x);
}

@compute @workgroup_size(GAS_TILE_WIDTH, GAS_TILE_SIDE, GAS_TILE_SIDE)
fn main(
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    for (var slot = lane; slot < CURL_COUNT; slot += WORKGROUP) {
        let offset = vec3u(slot) / CURL_STRIDES % CURL_SIZE;
        curl_sizes[slot] = length(curl_at(vec3i(group * GAS_TILE + offset) - 1));
    }
    workgroupBarrier();
    let cell = vec3i(thread);
    var account = vec2f(0.0);
    if all(cell < gas.size) {
        let own = dot(local + 1u, CURL_STRIDES);
        let low = own - CURL_STRIDES;
        let high = own + CURL_STRIDES;
        let slope = vec3f(curl_sizes[high.x], curl_sizes[high.y], curl_sizes[high.z])
            - vec3f(curl_sizes[low.x], curl_sizes[low.y], curl_sizes[low.z]);
        let steepness = length(slope) + EVEN_CURL_SHARE * curl_sizes[own] + 1e-20;
        let is_gas = f32(surroundings_of(cell) != 0u);
        let unlimited = gas.vorticity * cross(slope / steepness, curl_at(cell));
        let push = is_gas * limited(unlimited, MAX_PUSH);
        let after = is_gas * (flow_in(cell).xyz - gas.wind) + push;
        account = vec2f(dot(push, 2.0 * after - push), dot(after, after));
        store_voxel(cell, vec4f(push, 0.0));
    }
    let total = sum_lanes(lane, vec4f(account, 0.0, 0.0));
    if lane == 0u {
        let groups = (vec3u(gas.size) + GAS_TILE - 1u) / GAS_TILE;
        accounts_out[group.x + groups.x * (group.y + groups.y * group.z)] = total.xy;
    }
}
