// Gathers what the fog is made of at each texel of its sheet: the dye, the ground, and where the
// billows have gone. It writes those pages, and a rough sheet whose sides are still upright.

import package::gpu::workgroups::PIXEL_TILE;
import package::support::finite::LARGEST_HALF_FLOAT;
import package::support::noise::gradient_noise;
import package::view::media::blanket::NOISE_TILES;
import super::bank::{bank, place_of};
import super::carried::{Carried, MeanFlow, PATCH_TILES, carried_at};
import super::flow_dye::{dye_at, unblocked};

// Patches are a noise so much wider than the billows that it hides how those repeat: it lowers the
// top by up to this share of `detail`, and shifts the billows by about this many tiles.
const PATCHES: i32 = 11;
const PATCH_DEPTH: f32 = 0.8;
const PATCH_SHIFT: f32 = 0.2;
// Smaller patches vary the top too.
const SMALL_PATCHES: i32 = 27;
// Heaving fog churns: noise of this period tears at it by up to about this many tiles.
const CHURNS: i32 = 47;
const CHURN_SHIFT: f32 = 0.6;
// How ragged patches make the rim where the fog fades. Chosen by eye.
const RIM_RAGGEDNESS: f32 = 3.0;
// The distant fog thins from this share of its radius on.
const DISTANT_FADE_START: f32 = 0.7;
// In nominal heights: how much deeper it may be in a hollow, and how much thinner on a hill.
const MAX_POOL: f32 = 3.0;
const MAX_THINNING: f32 = 0.6;

var<storage, read> mean: MeanFlow;
// What `solids/survey.wesl` wrote.
var survey: texture_2d<f32>;
var dye_out: texture_storage_2d<rgba16float, write>;
var shifts_out: texture_storage_2d<rgba16float, write>;
var ground_out: texture_storage_2d<rgba16float, write>;
// Its density. Then, in nominal heights: its height at a density of 1, what a blast adds to that,
// and what a pool adds.
var rough_out: texture_storage_2d<rgba16float, write>;

// Returns three fields of noise with so many waves in PATCH_TILES, at a place in tiles and a phase.
fn fields_at(tiles: vec2f, phase: f32, periods: vec3i, texel_tiles: f32) -> vec3f {
    var fields = vec3f(0.0);
    for (var field = 0; field < 3 && bank.detail > 0.0; field++) {
        let own = vec3i(vec3i(field) == vec3i(0, 1, 2));
        let wave = gradient_noise(vec3f(tiles / PATCH_TILES, phase), dot(own, periods), field);
        fields += wave * vec3f(own);
    }
    // Texels that are too coarse for them would make them shimmer.
    return fields * saturate(2.0 - 4.0 * texel_tiles * vec3f(periods) / PATCH_TILES);
}

// Returns how much the flow counts at a place, as against what lies beyond it.
fn flow_share(place: vec2f, raggedness: f32) -> f32 {
    let from_rim = min(place, 1.0 - place) * bank.size.xy / max(bank.edge_fade, 1e-20);
    let shares = smoothstep(vec2f(0.0), vec2f(1.0), from_rim);
    let share = shares.x * shares.y;
    return saturate(share + RIM_RAGGEDNESS * raggedness * share * (1.0 - share));
}

// Writes the ground's page, and returns how much deeper a pool is there.
fn lay_ground(texel: vec2u) -> f32 {
    if bank.has_ground == 0u {
        return 0.0;
    }
    let most = vec4f(LARGEST_HALF_FLOAT);
    let found = textureLoad(survey, texel, 0) / vec4f(bank.size.zz, 1.0, 1.0);
    let ground = clamp(found - vec4f(bank.level, bank.level, 0.0, 0.0), -most, most);
    textureStore(ground_out, texel, ground.xzwy);
    // Both bounds are neared smoothly.
    let hollow = ground.y - ground.x;
    let bound = select(MAX_THINNING, MAX_POOL, hollow > 0.0);
    return bound * tanh(clamp(hollow / bound, -5.0, 5.0));
}

@compute @workgroup_size(PIXEL_TILE, PIXEL_TILE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let size = textureDimensions(rough_out);
    if any(thread.xy >= size) {
        return;
    }
    let place = place_of(thread.xy, size);
    let tiles = bank.size.xy * bank.noise_frequency;
    var share = 0.0;
    var own = Carried();
    if bank.is_distant == 0u {
        let sides = mat2x2f(bank.carried_x_side, bank.carried_y_side);
        own = carried_at(bank.carried_corner + sides * place, bank.carried_size);
        share = flow_share(place, 0.0);
    }
    let travel = clamp(share * own.travel * bank.noise_frequency, vec4f(-1e3), vec4f(1e3));
    let in_noise = bank.noise_corner + place * tiles - mean.shift;
    let texel_tiles = tiles.x / f32(size.x);
    let patches = fields_at(in_noise, 0.05, vec3i(PATCHES, PATCHES, SMALL_PATCHES), texel_tiles);
    let blown = mean.shift - NOISE_TILES * round(mean.shift / NOISE_TILES);
    textureStore(shifts_out, thread.xy, (PATCH_SHIFT * patches.xy - blown).xyxy - travel);

    let heave = share * (1.0 - exp(-own.heave));
    var churn = vec3f(0.0);
    var source = place;
    if heave > 0.01 {
        churn = bank.detail * fields_at(in_noise, bank.churn_phase, vec3i(CHURNS), texel_tiles);
        source += unblocked(place, min(bank.lift, 1.0) * heave * CHURN_SHIFT * churn.xy / tiles);
    }
    let lowness = saturate(0.35 + dot(patches, vec3f(1.1, 1.1, 1.0)));
    var dye = bank.distant_dye;
    if bank.is_distant == 0u {
        dye = mix(dye, dye_at(source), flow_share(place, 0.35 - lowness));
    } else {
        dye *= 1.0 - smoothstep(DISTANT_FADE_START, 1.0, length(2.0 * place - 1.0));
    }
    textureStore(dye_out, thread.xy, dye);

    let lowered = 1.0 - bank.detail * PATCH_DEPTH * lowness;
    let lifted = bank.lift * heave * saturate(0.8 + 2.0 * churn.z);
    textureStore(rough_out, thread.xy, vec4f(dye.a, lowered, lifted, lay_ground(thread.xy)));
}
