// A vessel of glass, turned about Y. The first parameter has the number of points on the middle
// line of its wall, and half that wall's thickness. Each later one is a point's radius and height.

fn sdf(p: vec3f) -> f32 {
    let place = vec2f(length(p.xz), p.y);
    var nearest = 1e9;
    for (var point = 1u; point < u32(parameter(0u).x); point++) {
        let start = parameter(point).xy;
        let way = parameter(point + 1u).xy - start;
        let along = saturate(dot(place - start, way) / dot(way, way));
        nearest = min(nearest, distance(place, start + along * way));
    }
    return nearest - parameter(0u).y;
}
