@group(1) @binding(5) var<storage, read> pressure: array<Slots>;
@group(1) @binding(6) var<storage, read> coarse_pressure: array<vec4f>;

// What the way down left, with the next level's correction.
fn corrected(site: Site) -> Slots {
    let coarse = coarse_index(vec2i(site.index % level.size.x, site.index / level.size.x) / 2);
    let sum = pressure[site.index] + narrow(coarse_pressure[coarse] * membership(parents[site.index]));
    return select(Slots(0.0), sum, site.weight > Slots(0.0));
}
