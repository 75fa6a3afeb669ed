// Each ball takes the next place in the list of every cell that it reaches. The first run only
// counts, from zero; the second starts from each list's place and writes. They are one kernel so
// that both round alike, and agree on every cell.

struct OpenList {
    start: u32,
    end: atomic<u32>,
}

@group(1) @binding(0) var<storage, read> balls: array<Ball>;
@group(1) @binding(1) var<storage, read> grid: Grid;
@group(1) @binding(2) var<storage, read_write> cells: array<OpenList>;
@group(1) @binding(3) var<storage, read_write> entries: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= params.ball_count || !is_visible(balls[thread.x]) {
        return;
    }
    let ball = balls[thread.x];
    let size = grid.size;
    // In cells from here on.
    let center = (ball.center - grid.origin) / grid.cell_size;
    let radius = reach(ball) / grid.cell_size;
    let first = vec3u(clamp(center - radius, vec3f(0.0), vec3f(size - 1u)));
    let last = vec3u(clamp(center + radius, vec3f(0.0), vec3f(size - 1u)));
    for (var z = first.z; z <= last.z; z++) {
        for (var y = first.y; y <= last.y; y++) {
            for (var x = first.x; x <= last.x; x++) {
                let cell = vec3u(x, y, z);
                let gap = center - clamp(center, vec3f(cell), vec3f(cell) + 1.0);
                if dot(gap, gap) <= radius * radius {
                    let place = atomicAdd(&cells[cell_index(size, cell)].end, 1u);
                    if params.writes_entries != 0u {
                        entries[place] = thread.x;
                    }
                }
            }
        }
    }
}
