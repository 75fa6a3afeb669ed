struct BinParams {
    ball_count: u32,
    cell_capacity: u32,
    entry_capacity: u32,
    writes_entries: u32,
}

@group(0) @binding(0) var<uniform> params: BinParams;
