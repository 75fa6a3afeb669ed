use super::*;

const KERNEL: &str = "@compute @workgroup_size(1) fn main()";

/// The text of each variant of the first file, which is `a/entry`. The others are `a/b` and the
/// lighting.
fn linked(sources: &[&str]) -> Result<Vec<String>, String> {
    let files = ["shaders/a/entry.wesl", "shaders/a/b.wesl", "shaders/view/lighting.wesl"];
    let package = Package::parse(files.into_iter().zip(sources.iter().copied()))?;
    let variants = package.variants(&package.modules["a::entry"])?;
    Ok(variants.iter().map(|variant| variant.parts.concat()).collect())
}

#[track_caller]
fn assert_refused(sources: &[&str], words: &[&str]) {
    let message = linked(sources).unwrap_err();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn a_shader_holds_what_it_reaches_and_nothing_that_merely_shares_a_name() {
    let library = "
        struct Pair { member: f32 }
        const member = 1; const argument = 1; const later = 1; const position = 1;
        const early = 1; const OUTER = 1; const CASE = 1;
        // fn commented() {}
        fn used(@builtin(position) argument: Pair) {
            let early = early + argument.member;
            { let OUTER = 2; }
            var later = OUTER;
            switch later { case CASE: {} default: {} }
        }";
    let entry = format!("import super::b::used; {KERNEL} {{ used(); }}");
    let files = [("shaders/a/entry.wesl", &*entry), ("shaders/a/b.wesl", library)];
    let package = Package::parse(files.into_iter()).unwrap();
    let [assembly] = &package.variants(&package.modules["a::entry"]).unwrap()[..] else { panic!() };
    let names: Vec<_> = assembly.items.iter().map(|(_, name)| *name).collect();
    assert_eq!(names, ["Pair", "early", "OUTER", "CASE", "used", "main"]);
}

#[test]
fn each_mistake_in_an_import_is_refused_by_name() {
    let library = "import package::view::lighting::lamp; fn f() { g(); lamp(); } fn g() {}";
    for (imports, body, words) in [
        ("import super::b::f;", "f(); g();", ["entry.wesl uses `g`", "not import"]),
        ("", "g();", ["entry.wesl uses `g`", "b.wesl"]),
        ("import super::b::{f, g};", "f();", ["entry.wesl imports `g`", "never uses"]),
        ("import super::b::h;", "h();", ["entry.wesl imports `h`", "b.wesl"]),
        ("import super::b::lamp;", "lamp();", ["entry.wesl imports `lamp`", "b.wesl"]),
        ("import super::d::f;", "f();", ["entry.wesl imports `f`", "`a::d`"]),
        ("import super::b::f; fn g() {}", "f();", ["the `g` of both", "b.wesl"]),
        ("\nimport super::b::f as g;", "g();", ["entry.wesl:2", "write `import"]),
        ("@if(a || b) const c = 1;", "", ["entry.wesl:1", "one feature"]),
        ("@group(0) @binding(0) var s: sampler;", "", ["entry.wesl:1", "`@group`"]),
        ("", "{", ["entry.wesl:1", "never ends"]),
    ] {
        assert_refused(
            &[&format!("{imports} {KERNEL} {{ {body} }}"), library, "fn lamp() {}"],
            &words,
        );
    }
}

#[test]
fn a_feature_gives_a_variant_only_to_the_shaders_that_it_changes() {
    let library = "@if(wide) const N = 4; @if(!wide) const N = 2; @if(other) const M = 0;";
    let variants =
        linked(&[&format!("import super::b::N; {KERNEL} {{ _ = N; }}"), library]).unwrap();
    let [plain, wide] = &variants[..] else { panic!("{variants:?}") };
    assert!(plain.contains("N = 2") && wide.contains("N = 4") && !wide.contains("@if"));
}

#[test]
fn a_module_can_call_what_its_entry_declares_or_publishes() {
    let library = "import entry::{own, lamp}; fn f() { own(); lamp(); }";
    let entry = |mark| {
        format!(
            "import super::b::f; {mark} import package::view::lighting::lamp;
                 fn own() {{ lamp(); }} {KERNEL} {{ f(); }}"
        )
    };
    assert!(linked(&[&entry("@publish"), library, "fn lamp() {}"]).unwrap()[0].contains("fn lamp"));
    assert_refused(&[&entry(""), library, "fn lamp() {}"], &["b.wesl imports `lamp`"]);
}

#[test]
fn a_kernel_has_three_groups_and_a_draw_only_one() {
    let lighting = "var unused: sampler; var<private> scratch: f32; var sky: sampler;";
    for (stage, places) in [
        ("@compute", [(0, 0), (1, 0), (1, 1), (2, 1)]),
        ("@vertex", [(0, 0), (0, 1), (0, 2), (0, 3)]),
    ] {
        let entry = format!(
            "import package::view::lighting::sky;
            var<uniform> a: SomeParams; var<uniform> b: Style; var c: sampler;
            {stage} fn main() {{ _ = sky; }}"
        );
        let text = &linked(&[&entry, "", lighting]).unwrap()[0];
        for ((group, binding), name) in
            places.into_iter().zip(["<uniform> a", "<uniform> b", " c", " sky"])
        {
            assert!(
                text.contains(&format!("@group({group}) @binding({binding}) var{name}")),
                "{text}"
            );
        }
    }
}

#[test]
fn the_fourth_uniform_is_a_table_or_a_copy_of_the_third() {
    for (stage, more, wanted) in [
        ("@compute", "", &["a", "b"][..]),
        ("@compute", "fn f() { _ = sun; }", &["a", "b", "b"]),
        ("@compute", "var<uniform> a_table: T; fn f() { _ = sun; }", &["a", "b", "a_table"]),
        ("@vertex", "", &["a", "b", "c"]),
        ("@vertex", "fn f() { _ = sun; }", &["a", "b", "c", "c", "sun"]),
        ("@vertex", "var<uniform> a_table: T;", &["a", "b", "c", "a_table"]),
    ] {
        let entry = format!(
            "import package::view::lighting::sun; @if(off) fn off() {{ _ = sun; }} {more}
            var<uniform> a: A; var<uniform> b: B; var<uniform> c: SomeParams; {stage} fn main() {{}}"
        );
        let lighting = "var<uniform> sun: Sun;";
        let files = [("shaders/a/entry.wesl", &*entry), ("shaders/view/lighting.wesl", lighting)];
        let package = Package::parse(files.into_iter()).unwrap();
        let assembly = &package.variants(&package.modules["a::entry"]).unwrap()[0];
        let names: Vec<_> = assembly.resources.iter().map(|(name, _)| *name).collect();
        assert_eq!(names, wanted, "{stage} {more}");
    }
}

#[test]
fn each_kind_of_resource_gets_its_binding_type() {
    for (declaration, usage, words) in [
        ("<uniform> r: Style", "r", ["Uniform", "Buffer"]),
        ("<storage> r: u32", "r", ["read_only: true", "Buffer"]),
        ("<storage, read_write> r: u32", "r", ["read_only: false", "Buffer"]),
        (" r: sampler_comparison", "r", ["Sampler", "Comparison"]),
        (" r: texture_2d<f32>", "textureLoad(r, a.r)", ["filterable: false", "D2 "]),
        (" r: texture_2d_array<f32>", "textureGather(0, r)", ["filterable: true", "D2Array"]),
        (" r: texture_cube<f32>", "helper(r)", ["filterable: true", "Cube"]),
        (" r: texture_multisampled_2d<u32>", "r", ["Uint", "multisampled: true"]),
        (" r: texture_depth_2d_array", "r", ["Depth,", "D2Array"]),
        (
            " r: texture_storage_3d<rgba8unorm, write>",
            "r",
            ["WriteOnly", "Rgba8Unorm, view_dimension: TextureViewDimension::D3"],
        ),
    ] {
        let source = format!("var{declaration}; {KERNEL} {{ _ = {usage}; }}");
        let package = Package::parse([("shaders/a/entry.wesl", &*source)].into_iter()).unwrap();
        let (_, kind) = &package.variants(&package.modules["a::entry"]).unwrap()[0].resources[0];
        assert!(words.iter().all(|word| kind.contains(word)), "{declaration}: {kind}");
    }
    assert_refused(&[&format!("var r: texture_external; {KERNEL} {{}}")], &["`r` cannot be bound"]);
    let two = format!("var<uniform> a: AParams; var<uniform> b: BParams; {KERNEL} {{}}");
    assert_refused(&[&two], &["besides `AParams`"]);
}

#[test]
fn a_marked_loop_becomes_a_block_for_each_turn() {
    let inner = "@unroll for (var j = 0; j < 2; j++) { f(i, j); }";
    let outer = format!("@unroll for (var i = 1u; i < END; i++) {{ {inner} }}");
    let entry = format!("import super::b::END; {KERNEL} {{ // @unroll\n {outer} loop {{}} }}");
    let text = linked(&[&entry, "const END: u32 = 3u;"]).unwrap().remove(0);
    let inner = "{ let j: i32 = 0; f(i, j); } { let j: i32 = 1; f(i, j); }";
    let outer = format!("{{ let i: u32 = 1; {inner} }} {{ let i: u32 = 2; {inner} }}");
    assert!(text.contains(&format!("{outer} loop {{}} }}")), "{text}");
}

#[test]
fn a_marked_loop_whose_turns_are_not_plain_is_refused() {
    for marked in [
        "for (var i = 0; i < count; i++) {}",
        "for (var i = 0; i <= 2; i++) {}",
        "for (var i = 0; i < 2; count++) {}",
        "for (var i = 0; i < 2; i++) { if i == count { break; } }",
        "for (var i = 0; i < 2; i++) { continue; }",
        "loop {}",
    ] {
        let entry = format!("{KERNEL} {{ var count = 1; loop {{ @unroll {marked} }} }}");
        assert_refused(&[&entry], &["entry.wesl", "`@unroll` goes before"]);
    }
}
