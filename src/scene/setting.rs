//! Overrides of single keys, applied to a scene file before it is read, so that defaults follow them.

use std::rc::Rc;
use std::str::FromStr;

use super::document::{Node, Value};
use super::parse::SECTIONS;
use super::unknown;
use crate::{Error, Result};

/// One override: `gravity=[0,900]`, `ceiling=open`, `swarm.retention=0.5` for every swarm, or `ball.0.mass=2`.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The key, with its section and index where it has them.
    pub path: String,
    /// A TOML value, or a bare word.
    pub value: String,
    /// What messages call this override.
    pub origin: String,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (path, value) = text.split_once('=').ok_or("write KEY=VALUE, such as ceiling=open or ball.0.mass=2")?;
        Ok(Self { path: path.trim().into(), value: value.trim().into(), origin: format!("--set {text}") })
    }
}

impl Setting {
    pub(super) fn apply(&self, root: &mut Node) -> Result<()> {
        let refuse = |problem: String| Error::at(&self.origin, problem);
        let place: Rc<str> = self.origin.as_str().into();
        let (section, index, key) = match self.path.split('.').collect::<Vec<_>>()[..] {
            [key] => ("world", None, key),
            [section, key] => (section, None, key),
            [section, index, key] => (section, Some(index), key),
            _ => return Err(refuse("write KEY, SECTION.KEY or SECTION.INDEX.KEY".into())),
        };
        if !SECTIONS.contains(&section) {
            return Err(refuse(unknown("section", section, SECTIONS)));
        }

        let Value::Table(sections) = &mut root.value else { return Err(root.expected("a table of keys")) };
        if section == "world" && !sections.iter().any(|node| &*node.key == section) {
            sections.push(Node { key: section.into(), place: place.clone(), value: Value::Table(Vec::new()) });
        }
        let mut tables = match sections.iter_mut().find(|node| &*node.key == section) {
            Some(Node { value: Value::List(tables), .. }) => &mut tables[..],
            Some(table) => std::slice::from_mut(table),
            None => &mut [],
        };
        if tables.is_empty() {
            return Err(refuse(format!("the scene has no [[{section}]] to change")));
        }
        if let Some(index) = index {
            let last = tables.len() - 1;
            let chosen = index.parse().ok().and_then(|index: usize| tables.get_mut(index..=index));
            tables = chosen.ok_or_else(|| refuse(format!("there is no {section} {index}; use 0 to {last}")))?;
        }

        let value = Node::parse_value(key, &self.value, place);
        for table in tables {
            let Value::Table(entries) = &mut table.value else { return Err(table.expected("a table of keys")) };
            entries.retain(|entry| entry.key != value.key);
            entries.push(value.clone());
        }
        Ok(())
    }
}
