// A workgroup's tile: a box of blocks, with a thread for each. Its outermost blocks are a halo,
// which neighbouring tiles work out too, and which only serves those inside it.

const TILE_WIDTH: u32 = 7u;
const TILE_HEIGHT: u32 = 6u;
const TILE_DEPTH: u32 = 6u;
const TILE_LANES: u32 = TILE_WIDTH * TILE_HEIGHT * TILE_DEPTH;
const TILE_SIZE: vec3u = vec3u(TILE_WIDTH, TILE_HEIGHT, TILE_DEPTH);
const TILE_STRIDES: vec3u = vec3u(1u, TILE_WIDTH, TILE_WIDTH * TILE_HEIGHT);

fn block_of(group: vec3u, local: vec3u) -> vec3i {
    return vec3i(group * (TILE_SIZE - 2u) + local) - 1;
}

fn is_inside_halo(local: vec3u) -> bool {
    return all((local > vec3u(0u)) & (local < TILE_SIZE - 1u));
}
