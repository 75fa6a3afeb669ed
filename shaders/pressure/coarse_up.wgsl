// The next level's correction, then two sweeps in the opposite order.

@group(1) @binding(5) var<storage, read> pressure: array<Slots>;
@group(1) @binding(6) var<storage, read> coarse_pressure: array<vec4f>;

fn correct(red: Child) {
    let index = red.site.index;
    let coarse = coarse_index(vec2i(index % level.size.x, index / level.size.x) / 2);
    let corrected = pressure[index] + narrow(coarse_pressure[coarse] * membership(parents[index]));
    tile[red.place] = select(Slots(0.0), corrected, red.site.weight > Slots(0.0));
}

@compute @workgroup_size(TILE_BLOCKS, TILE_BLOCKS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let own = load_family(group.xy, thread.xy);
    correct(own.ee);
    correct(own.oo);
    for (var sweep = 0; sweep < 2; sweep++) {
        relax_color(own.oe, own.eo);
        relax_color(own.ee, own.oo);
    }
    store_family(own);
}
