//! The files in `shaders/`, and the linker that joins them into WGSL modules. Nothing here needs a GPU.
//!
//! WGSL has no imports, so the files use these additions to it:
//!
//! | Line | Meaning |
//! | --- | --- |
//! | `#import state/world` | that file becomes part of the module, once |
//! | `#expects visit` | the file calls a function that another file of the module must define |
//! | `#writes motions radii` | the module may write these buffers, which are declared as `read` |
//! | `const SLOTS = #host;` | the value comes from [`constants`] |
//! | `var<uniform> world: World;` | the host binds the buffer by this name, so it needs no group or number |

pub mod constants;
#[cfg(test)]
mod tests;

use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// A buffer that a module uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    pub name: &'static str,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Uniform,
    Read,
    Write,
}

/// A file, linked with all that it imports.
#[derive(Clone, Debug)]
pub struct Module {
    pub wgsl: String,
    /// In the order of their numbers, in group 0.
    pub bindings: Vec<Binding>,
}

impl Module {
    /// The `path` is within `shaders/`, without the extension. With `has_int64`, a `Pair` is one 64-bit integer.
    pub fn link(path: &str, has_int64: bool) -> Self {
        let mut files = Vec::new();
        gather(path, has_int64, &mut files);
        let lines = || files.iter().flat_map(|file| file.lines());
        let written: Vec<_> = files.iter().flat_map(|file| arguments(file, "#writes")).collect();
        let (mut buffers, mut code) = (Vec::new(), String::new());
        for line in lines().filter(|line| !line.starts_with('#')) {
            match (declared_buffer(line), line.strip_circumfix("const ", " = #host;")) {
                (Some(buffer), _) => buffers.push(buffer),
                (_, Some(name)) => code += &format!("const {name} = {};\n", constants::in_wgsl(name)),
                _ => code.extend([without_comment(line), "\n"]),
            }
        }

        // A stage may bind only eight storage buffers, so those that the module never names are left out.
        buffers.retain(|(binding, _)| names_in(&code).any(|name| name == binding.name));
        buffers.sort_by_key(|(binding, _)| binding.access != Access::Uniform);
        let mut bindings = Vec::new();
        for (number, (Binding { name, access }, type_name)) in buffers.into_iter().enumerate() {
            let access = if written.contains(&name) { Access::Write } else { access };
            code += &format!("@group(0) @binding({number}) var<{}> {name}: {type_name}\n", access.address_space());
            bindings.push(Binding { name, access });
        }
        Self { wgsl: code, bindings }
    }

    /// Whether it declares an `override` constant of this name.
    pub fn has_override(&self, name: &str) -> bool {
        self.wgsl.contains(&format!("\noverride {name} "))
    }
}

impl Access {
    fn address_space(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Read => "storage, read",
            Self::Write => "storage, read_write",
        }
    }
}

fn text_of(path: &str) -> &'static str {
    let text = FILES.get_file(format!("{path}.wgsl")).and_then(|file| file.contents_utf8());
    text.unwrap_or_else(|| panic!("there is no shaders/{path}.wgsl"))
}

/// Adds the text of a file to `files`, after those of its imports.
fn gather(path: &str, has_int64: bool, files: &mut Vec<&'static str>) {
    let text = text_of(if has_int64 && path == "common/pair" { "common/pair_software" } else { path });
    if !files.contains(&text) {
        arguments(text, "#import").for_each(|import| gather(import, has_int64, files));
        files.push(text);
    }
}

/// The words that follow each use of a directive.
fn arguments(text: &'static str, directive: &str) -> impl Iterator<Item = &'static str> {
    text.lines().filter_map(move |line| line.strip_prefix(directive)).flat_map(str::split_whitespace)
}

/// The buffer that a line declares, with its type.
fn declared_buffer(line: &'static str) -> Option<(Binding, &'static str)> {
    let (space, rest) = line.strip_prefix("var<")?.split_once("> ")?;
    let access = [Access::Uniform, Access::Read, Access::Write].into_iter().find(|it| it.address_space() == space)?;
    rest.split_once(": ").map(|(name, type_name)| (Binding { name, access }, type_name))
}

fn without_comment(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code)
}

/// The identifiers that some code refers to. Members after a dot and declarations before a colon do not count.
fn names_in(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split(|c: char| !(c.is_alphanumeric() || "_.:".contains(c)));
    paths.filter_map(|path| path.split('.').next()).filter(|name| !name.is_empty() && !name.ends_with(':'))
}
