//! Finding what is near a point.

mod ball_grid;
mod box_tree;
mod counting_sort;
mod demand;
mod point_tree;

pub(crate) use ball_grid::BallGrid;
pub use ball_grid::BallReport;
pub(crate) use box_tree::{TreeBox, items_touching, leaf_count, tree_order, tree_over};
pub(crate) use counting_sort::{CountingSort, Pass};
pub(crate) use demand::Demand;
pub(crate) use point_tree::PointTree;
