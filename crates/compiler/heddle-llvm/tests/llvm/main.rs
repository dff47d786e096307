mod clean;
mod emit;
mod import;
mod link;
mod load;
mod support;
