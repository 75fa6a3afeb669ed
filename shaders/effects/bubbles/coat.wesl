// What the host is told of each vertex.

struct Coat {
    soap: f32,
    wetness: f32,
}
