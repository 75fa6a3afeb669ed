pub mod blending;
mod builder;
mod generated;
mod own_drawing;
mod samples;
