//! Overrides of single keys. They are applied to the TOML tree before it becomes a scene, so that defaults which depend
//! on a key use its new value.

use std::str::FromStr;

use super::document::{Node, Value};
use super::keys::{SECTIONS, WORLD_KEYS};
use super::unknown;
use crate::{Error, Result};

/// The most steps in a path, which matches the nesting limit of a scene file.
const MAX_DEPTH: usize = 80;

/// One override: `gravity=[0,900]`, `swarm.retention=0.5` for every swarm, or `obstacle.0.patrol.speed=200`.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The keys and indices that lead to the value, with dots between. A key of the world needs no section.
    pub path: String,
    /// A TOML value, or a bare word.
    pub value: String,
    /// What messages call this override.
    pub origin: String,
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (path, value) = text
            .split_once('=')
            .ok_or_else(|| Error::Input("write KEY=VALUE, such as ceiling=open or ball.0.mass=2".into()))?;
        Ok(Self { path: path.trim().into(), value: value.trim().into(), origin: text.into() })
    }
}

impl Setting {
    /// The `[world]` key that this setting changes, if any.
    pub(crate) fn world_key(&self) -> Option<&str> {
        match self.steps().ok()?[..] {
            ["world", key, ..] => Some(key),
            _ => None,
        }
    }

    /// Splits the path into steps from the top of the scene file, adding `world` where it was left out.
    fn steps(&self) -> Result<Vec<&str>> {
        let mut steps: Vec<&str> = self.path.split('.').collect();
        if steps.len() > MAX_DEPTH || steps.contains(&"") {
            return Err(self.refuse("write keys and indices with dots between, such as obstacle.0.patrol.speed"));
        } else if WORLD_KEYS.contains(&steps[0]) {
            steps.insert(0, "world");
        } else if !SECTIONS.contains(&steps[0]) {
            return Err(self.refuse(unknown("key", steps[0], WORLD_KEYS.into_iter().chain(SECTIONS))));
        }
        Ok(steps)
    }

    fn refuse(&self, problem: impl std::fmt::Display) -> Error {
        Error::at(&self.origin, problem)
    }

    pub(super) fn apply(&self, root: &mut Node) -> Result<()> {
        let steps = self.steps()?;
        if let [section, _, ..] = steps[..]
            && section != "world"
            && entry(root, section).is_none_or(|node| node.items().is_empty())
        {
            let heading = if section == "player" { "[player]".into() } else { format!("[[{section}]]") };
            return Err(self.refuse(format_args!("the scene has no {heading} to change")));
        }
        self.set(root, &steps, 0)
    }

    /// Follows `steps` down from `node` and sets the value there. `depth` is the number of keys above `node`.
    fn set(&self, node: &mut Node, steps: &[&str], depth: usize) -> Result<()> {
        let (key, place) = (node.key.clone(), self.origin.as_str().into());
        let [step, rest @ ..] = steps else {
            *node = Node::parse_value(&key, &self.value, place);
            return Ok(());
        };
        if depth > 1 {
            // A flaw inside a key's value is reported at the key, so the key must point to this override.
            node.place = place;
        }
        match (&mut node.value, index(step)) {
            (Value::List(items), Some(index)) => {
                let last = items.len().saturating_sub(1);
                let missing = || self.refuse(format_args!("there is no {key} {index}; use 0 to {last}"));
                self.set(items.get_mut(index).ok_or_else(missing)?, rest, depth)
            }
            (Value::List(items), None) if matches!(items[..], [Node { value: Value::Table(_), .. }, ..]) => {
                // `obstacle.patrol.speed` must change the existing patrols, not give one to every obstacle.
                let has_step = |item: &Node| entry(item, step).is_some();
                let takes_all = rest.is_empty() || !items.iter().any(has_step);
                items
                    .iter_mut()
                    .filter(|item| takes_all || has_step(item))
                    .try_for_each(|item| self.set(item, steps, depth))
            }
            (Value::List(_), None) => {
                Err(self.refuse(format_args!("`{key}` is a list; name an item, such as {key}.0")))
            }
            // A section that is written as one table counts as a list of one.
            (Value::Table(_), Some(0)) if depth == 1 => self.set(node, rest, depth),
            (Value::Table(_), Some(index)) => {
                Err(self.refuse(format_args!("there is no {key} {index}; leave the number out")))
            }
            (Value::Table(entries), None) => {
                let at = entries.iter().position(|entry| &*entry.key == *step).unwrap_or(entries.len());
                if at == entries.len() {
                    if depth > 0 && rest.first().is_some_and(|next| index(next).is_some()) {
                        return Err(
                            self.refuse(format_args!("the scene gives no `{step}` to change a part of; set all of it"))
                        );
                    }
                    entries.push(Node {
                        key: (*step).into(),
                        place: self.origin.as_str().into(),
                        value: Value::Table(Vec::new()),
                    });
                }
                self.set(&mut entries[at], rest, depth + 1)
            }
            _ => Err(self.refuse(format_args!("`{key}` is a single value, with no `{step}` in it; set all of it"))),
        }
    }
}

fn index(step: &str) -> Option<usize> {
    step.parse().ok()
}

fn entry<'a>(table: &'a Node, key: &str) -> Option<&'a Node> {
    let Value::Table(entries) = &table.value else { return None };
    entries.iter().find(|entry| &*entry.key == key)
}
