// Each thread gives the cells one particle's mass, at the place where it is shown.

import package::effects::liquid::grid::{is_in_box, to_cells};
import package::effects::liquid::parcel::{Parcel, rewound};
import package::effects::liquid::sight::sight_from;
import package::effects::liquid::weigh::weigh;
import package::gpu::workgroups::WORKGROUP;
import package::particles::slot::FREE;
@publish import super::params::params;

var<storage, read> slots: array<Parcel>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < params.showing.slot_count && slots[thread.x].is_taken != FREE {
        let place = to_cells(rewound(slots[thread.x], params.showing.rewind));
        if is_in_box(place) {
            weigh(sight_from(place), place);
        }
    }
}
