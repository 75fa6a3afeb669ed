pub mod blending;
mod builder;
mod compressed;
mod extensions;
mod generated;
mod own_drawing;
mod samples;
