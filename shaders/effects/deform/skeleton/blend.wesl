// Blending a point's motion with its leaders'. The entry file tells what a leader's is.

import entry::leader_change;
import package::effects::deform::change::{Change, continued, plus};
import super::knot::ties;

// The ties' shares of their leaders' changes, continued by `offset`, and the rest of its own.
fn blended(own: Change, range: vec2u, offset: vec3f) -> Change {
    var sum = Change();
    var left = 1.0;
    for (var index = range.x; index < range.y; index++) {
        sum = plus(sum, ties[index].share, leader_change(ties[index].leader));
        left -= ties[index].share;
    }
    return plus(continued(sum, offset), left, own);
}
