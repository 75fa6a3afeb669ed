// Reading the fields of solids, all of which lie in one buffer. Positions are in a shape's own
// axes.
//
// A volume is a word for each sample, X first: its signed distance in voxels, as an f32. An
// animated one has two more words for each after those: how many voxels the nearest point of the
// surface has moved since the last pose, as three 16-bit shares of MAX_SHIFT. A terrain is a word
// for each sample along X and Z: its height, from 0 at the bottom of its box to 1 at the top.

import package::support::cube::cube_corner;
import super::shape::{Nearest, PackedShape, TERRAIN, box_surface};

const MAX_SHIFT: f32 = 128.0;

var<storage, read> fields: array<u32>;

// The samples around a position. Beyond the box, those at its side stand in.
struct Stencil {
    // The lowest one's number, and how far the next is along each axis.
    first: u32,
    strides: vec3u,
    // Where the position lies between them, from 0 to 1.
    within: vec3f,
}

fn stencil_at(shape: PackedShape, own: vec3f) -> Stencil {
    let last = vec3f(shape.last_sample);
    let place = clamp(own / shape.voxel + 0.5 * last, vec3f(0.0), last);
    let lowest = min(vec3u(place), shape.last_sample - 1u);
    let counts = shape.last_sample + 1u;
    let of_volume = vec3u(1u, counts.x, counts.x * counts.y);
    let strides = select(of_volume, vec3u(1u, 0u, counts.x), shape.kind == TERRAIN);
    return Stencil(dot(lowest, strides), strides, place - vec3f(lowest));
}

// The four samples of one layer along Z: two along X, and the two above those.
fn layer_at(first: u32, strides: vec3u) -> vec4f {
    let above = first + strides.y;
    let words = vec4u(fields[first], fields[first + 1u], fields[above], fields[above + 1u]);
    return bitcast<vec4f>(words);
}

// The slope of the blended samples for each voxel, and in w their value.
fn blended(shape: PackedShape, own: vec3f) -> vec4f {
    let stencil = stencil_at(shape, own);
    let first = shape.first_word + stencil.first;
    let back = layer_at(first, stencil.strides);
    let front = layer_at(first + stencil.strides.z, stencil.strides);
    let within = stencil.within;
    let layer = mix(back, front, within.z);
    let row = mix(layer.xy, layer.zw, within.y);
    let along_y = layer.zw - layer.xy;
    let along_z = mix(front.xy - back.xy, front.zw - back.zw, within.y);
    let low = vec3f(along_y.x, along_z.x, row.x);
    return vec4f(row.y - row.x, mix(low, vec3f(along_y.y, along_z.y, row.y), within.x));
}

// How far the surface near a position has moved since the last pose.
fn shift_at(shape: PackedShape, own: vec3f) -> vec3f {
    let stencil = stencil_at(shape, own);
    let first_shift = shape.first_word + stencil.strides.z * (shape.last_sample.z + 1u);
    var shift = vec3f(0.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let step = vec3u(cube_corner(corner));
        let word = first_shift + 2u * (stencil.first + dot(step, stencil.strides));
        let shares = select(1.0 - stencil.within, stencil.within, step == vec3u(1u));
        let its = vec3f(unpack2x16snorm(fields[word]), unpack2x16snorm(fields[word + 1u]).x);
        shift += shares.x * shares.y * shares.z * its;
    }
    return MAX_SHIFT * shift * shape.voxel;
}

// The ground's height over a position, measured across its slope, within the terrain's box.
fn terrain_surface(shape: PackedShape, own: vec3f, sampled: vec4f) -> Nearest {
    let above = own.y / shape.voxel.y + 0.5 - sampled.w;
    let slope = vec3f(-sampled.x, 1.0, -sampled.z) / shape.voxel;
    let ground = Nearest(above / length(slope), normalize(slope), vec3f(0.0));
    let sides = box_surface(shape.half_size, own);
    if sides.distance > ground.distance {
        return sides;
    }
    return ground;
}

fn volume_surface(shape: PackedShape, own: vec3f, sampled: vec4f) -> Nearest {
    // On a ridge of the field there may be no slope, and any direction does.
    let steepness = length(sampled.xyz);
    let direction = select(vec3f(0.0, 1.0, 0.0), sampled.xyz / steepness, steepness > 1e-6);
    // Stretching tilts the surface, and moves it by as much as it does its tangent plane.
    let slope = direction / shape.voxel;
    let nearest = Nearest(sampled.w / length(slope), normalize(slope), vec3f(0.0));
    let beyond = own - clamp(own, -shape.half_size, shape.half_size);
    if all(beyond == vec3f(0.0)) {
        return nearest;
    }
    // Beyond the box, aim for the point that is nearest to the box's side.
    let away = beyond + max(nearest.distance, 0.0) * nearest.normal;
    return Nearest(length(away), away / max(length(away), 1e-30), vec3f(0.0));
}

fn field_surface(shape: PackedShape, own: vec3f, ago: f32) -> Nearest {
    var place = own;
    var velocity = vec3f(0.0);
    if shape.pose_time > 0.0 {
        // What was here `ago` has since moved on with the surface. Once more from there, since
        // that place is nearer to the right part of the surface.
        for (var round = 0u; round < select(1u, 2u, ago > 0.0); round++) {
            velocity = shift_at(shape, place) / shape.pose_time;
            place = own + min(ago, shape.pose_time) * velocity;
        }
    }
    let sampled = blended(shape, place);
    if shape.kind == TERRAIN {
        return terrain_surface(shape, place, sampled);
    }
    let nearest = volume_surface(shape, place, sampled);
    return Nearest(nearest.distance, nearest.normal, velocity);
}

fn field_distance(shape: PackedShape, own: vec3f) -> f32 {
    let sampled = blended(shape, own);
    if shape.kind == TERRAIN {
        return terrain_surface(shape, own, sampled).distance;
    }
    let sides = abs(shape.voxel);
    let within = sampled.w * min(sides.x, min(sides.y, sides.z));
    let beyond = length(max(abs(own) - shape.half_size, vec3f(0.0)));
    return select(within, length(vec2f(within, beyond)), beyond > 0.0);
}
