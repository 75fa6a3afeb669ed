//! Prints a line for each public item in rustdoc's JSON, with its whole signature.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: ferrofx-api RUSTDOC.json")?;
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .include_function_parameter_names(false)
        .build()?;
    print!("{api}");
    Ok(())
}
