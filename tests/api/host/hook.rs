use ferrofx::wgpu::BufferUsages;
use glam::{Vec4, vec3, vec4};

use super::*;

const NO_SURROUNDINGS: &str =
    "fn surroundings(p: LitPoint, way: vec3f, rough: f32, base: vec3f) -> vec3f { return base; }";

/// An engine's own sun, with its shadow map, and its own ambient light. Its names are like ours.
const ENGINE: &str = "
    struct Sun { toward: vec4f, clip_from_world: mat4x4f }
    var<uniform> lighting: Sun;
    var shadow_map_0: texture_depth_2d;
    var nearer: sampler_comparison;
    var cubemap: texture_2d<f32>;
    var trilinear: sampler;
    fn filtered(position: vec3f) -> f32 {
        let clip = lighting.clip_from_world * vec4f(position, 1.0);
        let uv = 0.5 + vec2f(0.5, -0.5) * clip.xy;
        return textureSampleCompareLevel(shadow_map_0, nearer, uv, clip.z);
    }
    fn light_count(point: LitPoint) -> u32 { return 2u; }
    fn light(point: LitPoint, index: u32) -> Light {
        let share = 0.25 + 0.5 * f32(index);
        return Light(lighting.toward.xyz, vec3f(share * filtered(point.position)), 0.0);
    }
    fn surroundings(point: LitPoint, way: vec3f, roughness: f32, base: vec3f) -> vec3f {
        return base + textureSampleLevel(cubemap, trilinear, vec2f(0.5), 0.0).rgb;
    }";

fn engine_resources(gpu: &Headless, ambient: f32) -> Vec<(&'static str, HookResource)> {
    // At an offset, as an engine keeps one for each view.
    let mut words = vec![Vec4::ZERO; 16];
    words.push(vec4(0.0, 0.0, 7.0, 0.0));
    words.extend(clip_from_world(&sun_camera(false)).to_cols_array_2d().map(Vec4::from));
    let sampler = HookResource::Sampler(wgpu::FilterMode::Linear, wgpu::AddressMode::Repeat);
    vec![
        ("trilinear", sampler),
        (
            "lighting",
            HookResource::Buffer(Gpu::from(gpu).buffer(&words, BufferUsages::UNIFORM), 256),
        ),
        ("shadow_map_0", (&roof_shadow(gpu, 128).texture).into()),
        ("nearer", HookResource::Comparison(CompareFunction::LessEqual)),
        ("cubemap", (&picture(gpu, [1; 2], HALF, &half_bytes([ambient; 4]))).into()),
    ]
}

fn hook(gpu: &Headless, source: &str, resources: &[(&str, HookResource)]) -> Result<LightHook> {
    LightHook::new(gpu.context(), &ShaderHook::new(source), resources)
}

#[test]
fn an_engines_own_sun_shadow_and_ambient_light_equal_ours_in_every_effect() {
    for gpu in both_devices() {
        let mut canvas = Canvas::new(&gpu, [32; 2]);
        let first = hook(&gpu, ENGINE, &engine_resources(&gpu, 0.0)).unwrap();
        let second = first.with_resources(&engine_resources(&gpu, 0.25)).unwrap();
        for (name, mut effect) in receivers(&gpu) {
            let mut built = None;
            for (hook, ambient) in [(&first, 0.0), (&second, 0.25)] {
                let ours =
                    head_on().with_sun_shadow(roof_shadow(&gpu, 128)).with_ambient([ambient; 3]);
                let [ours, theirs] = [ours, dark().with_hook(hook.clone())]
                    .map(|lighting| red_in(&mut canvas, &mut *effect, &lighting));
                for at in (0..ours.len()).filter(|&at| on_wall(at, 32).x.abs() > 0.2) {
                    assert!(
                        (ours[at] - theirs[at]).abs() < 0.01 * (1.0 + ours[at]),
                        "{name}, {at}"
                    );
                }
                let now = gpu.context().pipelines_built();
                assert_eq!(*built.get_or_insert(now), now, "other resources compile nothing");
            }
        }
    }
}

#[test]
fn a_hook_loops_by_its_uniform_beside_our_shadows_in_every_effect() {
    let source = format!(
        "var<uniform> counts: vec4u;
        fn light_count(point: LitPoint) -> u32 {{ return 0u; }}
        fn light(point: LitPoint, index: u32) -> Light {{ return Light(); }}
        {}",
        NO_SURROUNDINGS.replace(
            "return base;",
            "var sum = base; for (var i = 0u; i < counts.y; i++) { sum += 0.125; } return sum;"
        )
    );
    for gpu in both_devices() {
        let counts = Gpu::from(&gpu).buffer(&[0_u32, 2, 0, 0], BufferUsages::UNIFORM);
        let hook = hook(&gpu, &source, &[("counts", (&counts).into())]).unwrap();
        let shadowed = head_on().with_sun_shadow(roof_shadow(&gpu, 128));
        let mut canvas = Canvas::new(&gpu, [16; 2]);
        for (name, mut effect) in receivers(&gpu) {
            let [ours, theirs] = [
                shadowed.clone().with_ambient([0.25; 3]),
                shadowed.clone().with_hook(hook.clone()),
            ]
            .map(|lighting| red_in(&mut canvas, &mut *effect, &lighting));
            for (ours, theirs) in ours.into_iter().zip(theirs) {
                assert!((ours - theirs).abs() < 0.01 * (1.0 + ours), "{name}: {theirs}, {ours}");
            }
        }
    }
}

#[test]
fn a_hook_reads_storage_by_pixel_beside_our_shadows_and_a_material_hook() {
    let gpu = gpu();
    let source = format!(
        "var<storage> tiles: array<vec4f>;
        fn helper(point: LitPoint) -> f32 {{ return tiles[0][u32(point.pixel.y) / 4u]; }}
        fn light_count(point: LitPoint) -> u32 {{ return 1u; }}
        fn light(point: LitPoint, index: u32) -> Light {{
            return Light(point.normal + point.toward_eye, vec3f(helper(point)), 1.0);
        }}
        {NO_SURROUNDINGS}"
    );
    let tiles = [0.1_f32, 0.2, f32::NAN, -3.0];
    let buffer = Gpu::from(&gpu).buffer(&tiles, BufferUsages::STORAGE);
    let hook = hook(&gpu, &source, &[("tiles", (&buffer).into())]).unwrap();
    let (mut wall, mut canvas) = (wall(&gpu), Canvas::new(&gpu, [16; 2]));
    let darken = "fn helper() -> f32 { return 0.5; }
        fn material(point: SurfacePoint, base: Material) -> Material {
            var own = base;
            own.color *= helper();
            return own;
        }";
    wall.set_material_hook(Some(&ShaderHook::new(darken))).unwrap();
    let lighting = head_on().with_sun_shadow(roof_shadow(&gpu, 512)).with_hook(hook);
    for (at, lit) in red_in(&mut canvas, &mut wall, &lighting).into_iter().enumerate() {
        let sun = f32::from(on_wall(at, 16).x > 0.0);
        assert_near(lit, 0.5 * (sun + [0.1, 0.2, 0.0, 0.0][at / 64]), 0.005);
    }
}

#[test]
fn a_hook_is_told_world_positions_far_from_the_origin_and_cannot_ask_for_endless_lights() {
    let gpu = gpu();
    let source = format!(
        "fn light_count(point: LitPoint) -> u32 {{ return 0xffffffffu; }}
        fn light(point: LitPoint, index: u32) -> Light {{
            return Light(vec3f(0.0, 0.0, 1.0), vec3f(point.position.x - 499.0) / 256.0, 0.0);
        }}
        {NO_SURROUNDINGS}"
    );
    let (mut wall, mut canvas) = (wall(&gpu), Canvas::new(&gpu, [8; 2]));
    let away = Mat4::from_translation(vec3(500.0, 0.0, 0.0));
    wall.set_transform(away.to_cols_array_2d()).unwrap();
    let mut moved = front_camera();
    moved.view = (Mat4::from_cols_array_2d(&moved.view) * away.inverse()).to_cols_array_2d();
    let input =
        canvas.input(moved).with_lighting(dark().with_hook(hook(&gpu, &source, &[]).unwrap()));
    for (at, pixel) in shown(&mut canvas, &mut wall, &input).into_iter().enumerate() {
        assert_near(pixel[0], 1.0 + on_wall(at, 8).x, 0.005);
    }
}

#[test]
fn a_mistake_in_a_light_hook_names_its_line_or_its_resource() {
    let gpu = gpu();
    let good = engine_resources(&gpu, 0.0);
    let changed = |from: &str, to: &str| hook(&gpu, &ENGINE.replace(from, to), &good);
    for (outcome, words) in [
        (changed("clip.xy;", "clip.xq;"), ["light hook, line 10", "xq"]),
        (changed("fn light_count", "fn count"), ["must declare", "light_count"]),
        (changed("fn surroundings", "fn around"), ["must declare", "surroundings"]),
        (changed("var nearer", "@group(1) @binding(0) var nearer"), ["line 5", "by name"]),
        (changed("SampleCompareLevel", "SampleCompare"), ["line 11", "textureSampleLevel"]),
        (changed("Sun", "Light"), ["line 2", "rename yours"]),
        (changed("<uniform>", "<storage, read_write>"), ["`lighting`", "read-only"]),
    ] {
        assert_refused(outcome, &words);
    }

    let engine = hook(&gpu, ENGINE, &good).unwrap();
    let buffer = |size: usize, usage| Gpu::from(&gpu).buffer(&vec![0_u8; size], usage);
    let uniform = |size, offset| HookResource::Buffer(buffer(size, BufferUsages::UNIFORM), offset);
    let texture = |count, format| HookResource::from(&layered(&gpu, [2; 2], count, format));
    for (index, wrong, words) in [
        (1, uniform(64, 0), ["size of the hook's `lighting`", "from 80"]),
        (1, uniform(512, 512), ["size of the hook's `lighting`", "is 0"]),
        (1, uniform(512, 2), ["offset", "multiple of"]),
        (1, (&buffer(80, BufferUsages::VERTEX)).into(), ["usage", "UNIFORM"]),
        (2, texture(1, HALF), ["`shadow_map_0`", "depth format"]),
        (2, texture(2, DEPTH), ["`shadow_map_0`", "one layer"]),
        (3, good[0].1.clone(), ["`nearer` is a `Sampler`", "`Comparison`"]),
        (
            4,
            (&picture(&gpu, [1; 2], TextureFormat::R32Float, &[0; 4])).into(),
            ["`cubemap`", "R32Float"],
        ),
        (4, texture(1, DEPTH), ["`cubemap`", "texture_depth_"]),
    ] {
        let mut resources = good.clone();
        resources[index].1 = wrong;
        assert_refused(engine.with_resources(&resources), &words);
    }
    assert_refused(engine.with_resources(&good[1..]), &["once each", "trilinear"]);
    assert_refused(engine.with_resources(&[&good[..], &good[..1]].concat()), &["once each"]);
    assert_refused(update_lit(&crate::support::gpu(), dark().with_hook(engine)), &["light hook"]);
}

#[test]
fn a_hook_has_room_for_six_textures_or_for_two_beside_shadow_maps() {
    let gpu = gpu();
    let texture = picture(&gpu, [1; 2], HALF, &half_bytes([0.125; 4]));
    let names = ["a", "b", "c", "d", "e", "f", "g"];
    let with = |count: usize| {
        let each =
            |form: &str| String::from_iter(names[..count].iter().map(|it| form.replace('#', it)));
        let source = format!(
            "{} fn light_count(point: LitPoint) -> u32 {{ return 1u; }}
            fn light(point: LitPoint, index: u32) -> Light {{
                return Light(vec3f(0.0, 0.0, 1.0), {} vec3f(0.0), 0.0);
            }}
            {NO_SURROUNDINGS}",
            each("var #: texture_2d<f32>;"),
            each("textureLoad(#, vec2u(0u), 0).rgb + "),
        );
        let resources = names.map(|name| (name, HookResource::from(&texture)));
        hook(&gpu, &source, &resources[..count]).map(|hook| dark().with_hook(hook))
    };
    let (mut wall, mut canvas, map) = (wall(&gpu), Canvas::new(&gpu, [2; 2]), roof_shadow(&gpu, 4));
    assert_near(red_in(&mut canvas, &mut wall, &with(6).unwrap())[0], 0.75, 0.005);
    let beside = with(2).unwrap().with_sun_shadow(map.clone());
    assert_near(red_in(&mut canvas, &mut wall, &beside)[0], 0.25, 0.005);
    assert_refused(with(7), &["7 sampled textures", "room for 6"]);
    assert_refused(
        update_lit(&gpu, with(3).unwrap().with_sun_shadow(map)),
        &["shadow maps", "room for 2"],
    );
}
