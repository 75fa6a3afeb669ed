//! A binary tree of boxes, through which a kernel finds the few items that are near a point.
//!
//! The tree is complete, so it needs no pointers: the root is node 1, and node `n` has the children
//! `2n` and `2n + 1`. Each leaf takes the next few items of an order in which near ones follow each
//! other. `shaders/spatial/box_tree.wesl` walks it.

use glam::Vec3;

twin! {
    /// A box along the axes. In a leaf of a [`tree_over`] boxes, `item` says what is in it.
    pub(crate) struct TreeBox {
        pub low: Vec3,
        item: u32,
        pub high: Vec3,
        _pad: f32,
    }
}

impl TreeBox {
    /// Holds nothing, and adds nothing to another. Its distance from any point still fits an f32.
    pub const EMPTY: Self = Self::new(Vec3::splat(1e18), Vec3::splat(-1e18));
    pub const EVERYWHERE: Self = Self::new(Self::EMPTY.high, Self::EMPTY.low);

    pub const fn new(low: Vec3, high: Vec3) -> Self {
        Self { low, item: 0, high, _pad: 0.0 }
    }

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(|point| Self::new(point, point)).fold(Self::EMPTY, Self::joined)
    }

    pub fn joined(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// With no side beyond the other's.
    pub fn within(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn holding(self, item: u32) -> Self {
        Self { item, ..self }
    }

    pub fn grown(self, margin: Vec3) -> Self {
        Self::new(self.low - margin, self.high + margin)
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let is_high = |corner: usize| [1, 2, 4].map(|bit| corner & bit != 0).into();
        std::array::from_fn(|corner| Vec3::select(is_high(corner), self.high, self.low))
    }

    pub fn center(&self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub fn size(&self) -> Vec3 {
        self.high - self.low
    }
}

/// How many leaves a tree has, which is also the number of the first.
pub(crate) fn leaf_count(item_count: usize, per_leaf: usize) -> usize {
    item_count.div_ceil(per_leaf).next_power_of_two()
}

/// The items' indices in the order in which the leaves take them, `per_leaf` at a time.
pub(crate) fn tree_order(centers: impl Iterator<Item = Vec3>, per_leaf: usize) -> Vec<u32> {
    fn split(items: &mut [(Vec3, u32)], per_leaf: usize) {
        if items.len() <= per_leaf {
            return;
        }
        let axis = TreeBox::around(items.iter().map(|item| item.0)).size().max_position();
        let first_half = per_leaf * leaf_count(items.len(), per_leaf) / 2;
        items.select_nth_unstable_by(first_half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = items.split_at_mut(first_half);
        split(low, per_leaf);
        split(high, per_leaf);
    }
    let mut items: Vec<(Vec3, u32)> = centers.zip(0..).collect();
    split(&mut items, per_leaf);
    items.into_iter().map(|(_, index)| index).collect()
}

/// The nodes of a tree with one of these boxes in each leaf.
pub(crate) fn tree_over(boxes: &[TreeBox]) -> Vec<TreeBox> {
    let leaves = leaf_count(boxes.len(), 1);
    let mut nodes = vec![TreeBox::EMPTY; 2 * leaves];
    for (leaf, item) in (leaves..).zip(tree_order(boxes.iter().map(TreeBox::center), 1)) {
        nodes[leaf] = boxes[item as usize];
    }
    for node in (1..leaves).rev() {
        nodes[node] = nodes[2 * node].joined(nodes[2 * node + 1]);
    }
    nodes
}

/// On the CPU: what the boxes hold that touch this one, in a [`tree_over`] them.
pub(crate) fn items_touching(tree: &[TreeBox], wanted: TreeBox) -> impl Iterator<Item = u32> {
    let mut pending = vec![1];
    std::iter::from_fn(move || {
        loop {
            let node: usize = pending.pop()?;
            if tree[node].within(wanted).size().min_element() < 0.0 {
                continue;
            }
            if 2 * node >= tree.len() {
                return Some(tree[node].item);
            }
            pending.extend([2 * node + 1, 2 * node]);
        }
    })
}
