//! Numbers as the status lines say them.

/// With commas between the thousands.
pub fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Such as "1 drop" or "1,200 drops".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Where a place is along X, such as "30 cm left of centre".
pub fn sideways(metres: f32) -> String {
    off_center(metres, ["left of", "right of"])
}

/// The same along Y.
pub fn upward(metres: f32) -> String {
    off_center(metres, ["below", "above"])
}

fn off_center(metres: f32, sides: [&str; 2]) -> String {
    let side = sides[usize::from(metres > 0.0)];
    match (100.0 * metres.abs()).round() as u32 {
        0..2 => "at the centre".into(),
        centimetres @ 2..100 => format!("{centimetres} cm {side} centre"),
        _ => format!("{:.1} m {side} centre", metres.abs()),
    }
}
