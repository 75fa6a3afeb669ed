mod generated;
mod samples;
