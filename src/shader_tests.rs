//! What naga can tell of the shaders without a GPU: that they agree with Rust, and translate for every API.

use std::collections::BTreeSet;

use naga::back::{hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo};
use naga::{AddressSpace, Handle, Module, Type, TypeInner};

use crate::gpu::{Source, Twin};
use crate::{render, shaders, sim};

fn twins() -> impl Iterator<Item = &'static Twin> {
    sim::layout::TWINS.iter().chain(sim::contacts::layout::TWINS).chain(render::layout::TWINS)
}

fn validated(source: &Source, features: wgpu::Features) -> (Module, ModuleInfo) {
    let text = source.text(features);
    let module = naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    let wide = if features.contains(wgpu::Features::SHADER_INT64) {
        Capabilities::SHADER_INT64
    } else {
        Capabilities::empty()
    };
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), wide);
    let info = validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    (module, info)
}

fn modules() -> impl Iterator<Item = Module> {
    shaders::all().map(|source| validated(source, wgpu::Features::empty()).0)
}

/// How the twins spell a WGSL type.
fn rust_name(module: &Module, ty: Handle<Type>) -> String {
    use naga::ScalarKind::{Float, Sint};
    let names = |scalar: naga::Scalar| match scalar.kind {
        Float => ("f32", "Vec2"),
        Sint => ("i32", "IVec2"),
        _ => ("u32", "UVec2"),
    };
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => names(scalar).0.into(),
        TypeInner::Vector { size: naga::VectorSize::Bi, scalar } => names(scalar).1.into(),
        TypeInner::Vector { size: naga::VectorSize::Quad, scalar } => format!("[{}; 2]", names(scalar).1),
        TypeInner::Array { base, size: naga::ArraySize::Constant(len), .. } => {
            format!("[{}; {len}]", rust_name(module, base))
        }
        _ => module.types[ty].name.clone().unwrap_or_default(),
    }
}

fn compare(module: &Module, ty: Handle<Type>, seen: &mut BTreeSet<&'static str>) {
    match &module.types[ty].inner {
        TypeInner::Array { base, .. } => compare(module, *base, seen),
        // A struct that ends in an array of any length is only a header before it.
        TypeInner::Struct { members, .. } if module.types[ty].inner.is_dynamically_sized(&module.types) => {
            members.iter().for_each(|member| compare(module, member.ty, seen));
        }
        TypeInner::Struct { members, span } => {
            let name = rust_name(module, ty);
            let twin = twins().find(|twin| twin.name == name).unwrap_or_else(|| panic!("{name} has no twin in Rust"));
            let in_wgsl = members
                .iter()
                .map(|member| (member.name.clone().unwrap(), member.offset as usize, rust_name(module, member.ty)));
            let fields = twin.fields.iter().filter(|(field, ..)| !field.starts_with('_'));
            let in_rust = fields.map(|&(field, offset, ty)| (field.to_string(), offset, ty.to_string()));
            assert_eq!(
                in_rust.collect::<Vec<_>>(),
                in_wgsl.filter(|(field, ..)| !field.starts_with('_')).collect::<Vec<_>>(),
                "the fields of {name}"
            );
            assert_eq!(twin.size, *span as usize, "the size of {name}");
            seen.insert(twin.name);
            members.iter().for_each(|member| compare(module, member.ty, seen));
        }
        _ => {}
    }
}

#[test]
fn every_struct_in_a_buffer_has_the_same_layout_in_rust_and_wgsl() {
    let mut seen = BTreeSet::new();
    for module in modules() {
        for (_, variable) in module.global_variables.iter() {
            if matches!(variable.space, AddressSpace::Uniform | AddressSpace::Storage { .. }) {
                compare(&module, variable.ty, &mut seen);
            }
        }
    }
    assert_eq!(seen, twins().map(|twin| twin.name).collect());
}

#[test]
fn constants_have_the_same_value_in_rust_and_wgsl() {
    use crate::scene::{Shape, TICKS_PER_SECOND};
    let shared = [
        ("CHUNK_BITS", sim::layout::CHUNK_BITS.to_string()),
        ("TURNS", sim::layout::TURNS.to_string()),
        ("INDEX_BITS", sim::contacts::layout::INDEX_BITS.to_string()),
        ("SLOTS", sim::contacts::layout::SLOTS.to_string()),
        ("MAX_LEVELS", sim::contacts::layout::MAX_LEVELS.to_string()),
        ("PLACE_BITS", sim::contacts::layout::PLACE_BITS.to_string()),
        ("COUNTED_ROUNDS", sim::contacts::layout::COUNTED_ROUNDS.to_string()),
        ("OVERLAP_TURNS", sim::contacts::layout::OVERLAP_TURNS.to_string()),
        ("PEER_MASS_RATIO", format!("{:?}", sim::contacts::layout::PEER_MASS_RATIO)),
        ("SEGMENT_BITS", sim::contacts::layout::SEGMENTS.ilog2().to_string()),
        ("SEGMENT_WORDS", sim::contacts::layout::SEGMENT_WORDS.to_string()),
        ("MAX_SUBSTEP_TRAVEL", sim::contacts::layout::MAX_SUBSTEP_TRAVEL.to_string()),
        ("LEG_SHARE", sim::contacts::layout::LEG_SHARE.to_string()),
        ("COARSENESS", sim::layout::COARSENESS.to_string()),
        ("SOLID", format!("1u << {}", sim::layout::SOLID.ilog2())),
        ("TRIPS_SHIFT", sim::layout::TRIPS_SHIFT.to_string()),
        ("AIRBORNE", format!("{:#x}", sim::layout::AIRBORNE)),
        ("TICK", format!("1.0 / {TICKS_PER_SECOND}.0")),
        ("CIRCLE", (Shape::Circle as u8).to_string()),
        ("SQUARE", (Shape::Square as u8).to_string()),
        ("TRIANGLE", (Shape::Triangle as u8).to_string()),
    ];
    let wgsl: String = shaders::all().map(|source| source.text(wgpu::Features::empty())).collect();
    for (name, value) in shared {
        let (_, rest) = wgsl.split_once(&format!("const {name} = ")).unwrap();
        assert_eq!(rest.split(';').next().unwrap().trim_end_matches('u'), value, "{name}");
    }
}

/// Direct3D's older compiler, FXC, refuses one.
#[test]
fn no_shader_stores_to_a_vector_component_that_is_chosen_as_it_runs() {
    for source in shaders::all() {
        let (module, info) = validated(source, wgpu::Features::empty());
        let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
        let entries = module.entry_points.iter().zip(0..).map(|(it, at)| (&it.function, info.get_entry_point(at)));
        for (function, types) in functions.chain(entries) {
            // Every such store goes through a pointer to the component, and no shader needs one for a load either.
            for (_, expression) in function.expressions.iter() {
                let naga::Expression::Access { base, .. } = *expression else { continue };
                let pointee = types[base].ty.inner_with(&module.types).pointer_base_type();
                let is_vector =
                    pointee.is_some_and(|ty| matches!(ty.inner_with(&module.types), TypeInner::Vector { .. }));
                assert!(!is_vector, "in {:?}", function.name);
            }
        }
    }
}

/// Tint is stricter than naga, for instance about brackets and about uniform control flow.
#[test]
#[ignore = "needs Chromium; scripts/test-others runs it"]
fn every_shader_compiles_in_chromium() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let texts: Vec<String> = shaders::all().map(|source| source.text(wgpu::Features::empty())).collect();
    let page = format!(
        r#"<meta charset="utf-8">
        <script>setTimeout(() => console.log("shaders: done, out of time"), 300000)</script>
        <script type="module">
        let compiled = 0;
        try {{
            const device = await (await navigator.gpu.requestAdapter()).requestDevice();
            for (const code of {}) {{
                const {{ messages }} = await device.createShaderModule({{ code }}).getCompilationInfo();
                for (const {{ message, lineNum }} of messages) {{
                    console.log(`shaders: ${{message.split("\n")[0]}}, in ${{code.split("\n")[lineNum - 1]}}`);
                }}
                compiled += messages.length == 0;
            }}
        }} catch (error) {{
            console.log(`shaders: ${{error}}`);
        }}
        console.log(`shaders: done, ${{compiled}} compiled`);
        </script>"#,
        serde_json::json!(texts)
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("page.html"), page).unwrap();
    let flags = "--headless --enable-logging=stderr --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --enable-unsafe-webgpu --enable-features=Vulkan \
        --use-vulkan=swiftshader --use-webgpu-adapter=swiftshader --use-angle=swiftshader";
    let mut browser = Command::new("chromium")
        .args(flags.split_whitespace())
        .args(std::env::var("CHROMIUM_FLAGS").unwrap_or_default().split_whitespace())
        .arg(format!("--user-data-dir={}", folder.path().display()))
        .arg(folder.path().join("page.html"))
        .stderr(Stdio::piped())
        .spawn()
        .expect("chromium on the PATH");
    let mut said = Vec::new();
    for line in BufReader::new(browser.stderr.take().unwrap()).lines().map_while(Result::ok) {
        said.extend(line.split_once("shaders: ").map(|(_, words)| words.to_string()));
        if line.contains("shaders: done") {
            break;
        }
    }
    browser.kill().and_then(|()| browser.wait()).unwrap();
    assert!(said.iter().any(|line| line.starts_with(&format!("done, {} compiled", texts.len()))), "{said:#?}");
}

/// Mesa 22's Vulkan driver overruns its stack when a shader branches on a fourth.
#[test]
fn no_shader_has_more_than_three_uniform_buffers() {
    for module in modules() {
        let uniforms = module.global_variables.iter().filter(|(_, variable)| variable.space == AddressSpace::Uniform);
        let names: Vec<_> = uniforms.map(|(_, variable)| &variable.name).collect();
        assert!(names.len() <= 3, "{names:?}");
    }
}

#[test]
fn every_entry_point_translates_to_msl_hlsl_and_spir_v() {
    for (source, features) in
        shaders::all().flat_map(|source| [(source, wgpu::Features::empty()), (source, wgpu::Features::SHADER_INT64)])
    {
        let (module, info) = validated(source, features);
        let names = module.overrides.iter().filter_map(|(_, constant)| constant.name.clone());
        let constants = names.map(|name| (name, 1.0)).collect();
        for entry in &module.entry_points {
            let (name, only) = (&entry.name, Some((entry.stage, entry.name.as_str())));
            let (module, info) = pipeline_constants::process_overrides(&module, &info, only, &constants).unwrap();

            let options = msl::Options { lang_version: (2, 3), ..Default::default() };
            let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).expect(name);
            let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
            let direct = hlsl::Writer::new(&mut String::new(), &options, &Default::default())
                .write(&module, &info, None)
                .expect(name);
            let words = spv::write_vec(&module, &info, &Default::default(), None).expect(name);
            assert!(
                matches!((&metal.entry_point_names[..], &direct.entry_point_names[..]), ([Ok(_)], [Ok(_)])),
                "{name}"
            );
            assert_eq!(words[0], 0x0723_0203, "{name}");
        }
    }
}
