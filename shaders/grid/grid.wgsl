// A box of cubic cells in model space. With no balls its size is zero.
struct Grid {
    origin: vec3f,
    cell_size: f32,
    size: vec3u,
    mean_reach: f32,
}

fn cell_index(size: vec3u, cell: vec3u) -> u32 {
    return cell.x + size.x * (cell.y + size.y * cell.z);
}
