// Pushes, drags and swells.

@group(1) @binding(3) var<storage, read_write> faces: array<vec4f>;
@group(1) @binding(4) var<storage, read_write> swell: array<f32>;

// For the site's two faces, and then its centre.
var<private> gain: vec4f = vec4f(0.0);
var<private> loss: vec4f = vec4f(0.0);

fn visit(index: u32, corner: vec2f) {
    let brush = brushes[index];
    if any(vec3f(brush.push, brush.drag) != vec3f(0.0)) {
        let shares = vec2f(exposure(brush, corner + vec2f(0.0, 0.5), grid.cell_size), exposure(brush, corner + vec2f(0.5, 0.0), grid.cell_size));
        gain += vec4f(shares * (brush.push + brush.drag * brush.velocity), 0.0, 0.0);
        loss += vec4f(shares * brush.drag, 0.0, 0.0);
    }
    if brush.swell != 0.0 {
        gain.z += brush.swell * exposure(brush, corner + 0.5, grid.cell_size);
    }
}

fn paint(site: vec2i) {
    let index = index_of(site);
    let old = faces[index];
    faces[index] = vec4f(select(old.xy, limit_speed(settle(old, gain, loss).xy), are_open(links_at(site))), old.zw);
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    visit_near_shapes(params.brush_count, 1.0, thread.xy, lane);
    let site = vec2i(thread.xy);
    if !is_site(site) || any(wrap(site) != site) || all((gain == vec4f(0.0)) & (loss == vec4f(0.0))) {
        return;
    }
    paint(site);
    if grid.periodic.x != 0u && site.x == 0 {
        paint(vec2i(grid.size.x, site.y));
    }
    if grid.periodic.y != 0u && site.y == 0 {
        paint(vec2i(site.x, grid.size.y));
    }
    if is_fluid(site) {
        swell[index_of(site)] = clamp(swell[index_of(site)] + gain.z, -MAX_SWELL, MAX_SWELL);
    }
}
