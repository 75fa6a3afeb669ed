//! Keeping each stream at one place in the library's list.
//!
//! The library knows a stream by that place, and emits all along the way from where it last was. If
//! another took the place at once, liquid would be drawn from the one to the other.

use bevy::prelude::*;

#[derive(Default)]
pub(super) struct Nozzles(Vec<Option<Entity>>);

impl Nozzles {
    /// The list for this frame's streams. A place that is given up, as by a jump, holds a stream
    /// that is off for one frame, and is free after that.
    pub fn arrange(
        &mut self,
        streams: &[(Entity, ferrofx::Stream)],
        has_jumped: impl Fn(Entity) -> bool,
    ) -> Vec<ferrofx::Stream> {
        let mut places = vec![None; self.0.len()];
        for &(entity, stream) in streams {
            let own = self.0.iter().position(|&last| last == Some(entity) && !has_jumped(entity));
            let is_free = |&place: &usize| self.0[place].is_none() && places[place].is_none();
            match own.or_else(|| (0..self.0.len()).find(is_free)) {
                Some(place) => places[place] = Some((entity, stream)),
                None => places.push(Some((entity, stream))),
            }
        }
        while places.last().is_some_and(Option::is_none) {
            places.pop();
        }
        self.0 = places.iter().map(|place| place.map(|(entity, _)| entity)).collect();
        let off = ferrofx::Stream::new(Vec3::ZERO, Vec3::ZERO, 0.0);
        places.into_iter().map(|place| place.map_or(off, |(_, stream)| stream)).collect()
    }
}
