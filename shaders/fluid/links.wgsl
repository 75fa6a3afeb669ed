// A byte for each cell, four to a word: which of its faces are open, and whether it is fluid.
// A face is open between two fluid cells. Padding beyond the grid is solid, with no open face.

const WEST: u32 = 1u;
const EAST: u32 = 2u;
const SOUTH: u32 = 4u;
const NORTH: u32 = 8u;
const FACES: u32 = 15u;
const FLUID: u32 = 16u;
