//! What naga can tell of the shaders without a GPU: that they agree with Rust, and translate for every API.

use std::collections::BTreeSet;

use naga::back::{hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo};
use naga::{AddressSpace, Handle, Module, Type, TypeInner};

use super::{FILES, arguments, names_in, text_of, without_comment};
use crate::gpu::Twin;
use crate::{render, sim};

fn twins() -> impl Iterator<Item = &'static Twin> {
    sim::common::layout::TWINS.iter().chain(sim::contacts::layout::TWINS).chain(render::layout::TWINS)
}

fn paths() -> impl Iterator<Item = &'static str> {
    fn within(folder: &'static include_dir::Dir) -> Vec<&'static str> {
        let own = folder.files().filter_map(|file| file.path().to_str()?.strip_suffix(".wgsl"));
        own.chain(folder.dirs().flat_map(within)).collect()
    }
    within(&FILES).into_iter()
}

/// The files that make a module with entry points.
fn stages() -> impl Iterator<Item = &'static str> {
    let is_imported = |path: &str| paths().any(|other| arguments(text_of(other), "#import").any(|it| it == path));
    // The first has no entry point. The second has one, although the end of a step imports it too.
    paths().filter(move |&path| path != "common/pair_software" && (path.ends_with("/clear") || !is_imported(path)))
}

fn validated(path: &str, has_int64: bool) -> (Module, ModuleInfo) {
    let text = super::Module::link(path, has_int64).wgsl;
    let module = naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    let wide = if has_int64 { Capabilities::SHADER_INT64 } else { Capabilities::empty() };
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), wide);
    let info = validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    (module, info)
}

fn modules() -> impl Iterator<Item = Module> {
    stages().map(|path| validated(path, false).0)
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

/// The functions, types and constants that a file uses, and those that it declares.
fn used_and_declared(path: &str) -> [BTreeSet<&'static str>; 2] {
    let lines = || text_of(path).lines().filter(|line| !line.starts_with('#')).map(without_comment);
    let is_used = |line: &str, name: &str| name.starts_with(char::is_uppercase) || line.contains(&format!("{name}("));
    let used = lines().flat_map(|line| names_in(line).filter(move |name| is_used(line, name)));
    let keywords = ["fn ", "struct ", "alias ", "const ", "override "];
    let declared = lines().filter_map(|line| names_in(keywords.iter().find_map(|it| line.strip_prefix(it))?).next());
    [used.collect(), declared.collect()]
}

#[test]
fn a_file_imports_all_that_it_uses() {
    let ours: BTreeSet<_> = paths().flat_map(|path| used_and_declared(path)[1].clone()).collect();
    for path in paths() {
        let [used, mut known] = used_and_declared(path);
        known.extend(arguments(text_of(path), "#import").flat_map(|import| used_and_declared(import)[1].clone()));
        known.extend(arguments(text_of(path), "#expects"));
        let unknown: Vec<_> = used.intersection(&ours).filter(|name| !known.contains(*name)).collect();
        assert!(unknown.is_empty(), "{path} does not import {unknown:?}");
    }
}

#[test]
fn the_shaders_declare_every_field_of_the_store_with_its_size() {
    let (module, _) = validated("query/measure", false);
    for field in sim::Field::ALL {
        let mut variables = module.global_variables.iter().map(|(_, variable)| variable);
        let buffer = variables.find(|it| it.name.as_deref() == Some(field.buffer_name())).unwrap();
        let TypeInner::Array { stride, .. } = module.types[buffer.ty].inner else { panic!("{field:?} is no array") };
        assert_eq!(u64::from(stride), field.size_in_bytes(), "{field:?}");
    }
}

/// Direct3D's older compiler, FXC, refuses one.
#[test]
fn no_shader_stores_to_a_vector_component_that_is_chosen_as_it_runs() {
    for path in stages() {
        let (module, info) = validated(path, false);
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

    let texts: Vec<String> = stages().map(|path| super::Module::link(path, false).wgsl).collect();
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
    for (path, has_int64) in stages().flat_map(|path| [(path, false), (path, true)]) {
        let (module, info) = validated(path, has_int64);
        assert!(!module.entry_points.is_empty(), "nothing imports {path}, and it has no entry point");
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

/// WebGPU's default limit.
#[test]
fn no_shader_has_more_than_eight_storage_buffers() {
    for path in stages() {
        let bindings = super::Module::link(path, false).bindings;
        assert!(bindings.iter().filter(|it| it.access != super::Access::Uniform).count() <= 8, "{path}: {bindings:?}");
    }
}
