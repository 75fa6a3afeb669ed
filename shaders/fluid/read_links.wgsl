@group(1) @binding(0) var<storage, read> links: array<u32>;

fn links_at(index: i32) -> u32 {
    return (links[u32(index) / 4u] >> (u32(index) % 4u * 8u)) & 0xffu;
}
