//! A TOML tree in which every value remembers where it came from: a line of a file, or an option.

use std::fmt::Display;
use std::rc::Rc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::limits::Flaw;
use super::{Named, unknown};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(super) enum Value {
    Integer(i128),
    Float(f64),
    Boolean(bool),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    /// The value's key. An item of a list has the list's key.
    pub key: Rc<str>,
    /// Where the value came from, as messages show it.
    pub place: Rc<str>,
    pub value: Value,
}

impl Node {
    /// Parses a whole file, which messages call `name`.
    pub fn parse_file(name: &str, text: &str) -> Result<Self> {
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let place =
            |offset: usize| format!("{name}, line {}", line_ends.partition_point(|&end| end < offset) + 1).into();
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            Error::at(place(offset), format_args!("not valid TOML: {}", error.message()))
        })?;
        Ok(Self::convert("".into(), Spanned::new(0..0, DeValue::Table(table.into_inner())), &place))
    }

    /// Parses one value as typed in an option, where a word needs no quotes.
    pub fn parse_value(key: &str, text: &str, place: Rc<str>) -> Self {
        match DeValue::parse(text) {
            Ok(value) => Self::convert(key.into(), value, &|_| place.clone()),
            Err(_) => Self { key: key.into(), place, value: Value::Text(text.into()) },
        }
    }

    fn convert(key: Rc<str>, parsed: Spanned<DeValue>, place_at: &dyn Fn(usize) -> Rc<str>) -> Self {
        let place = place_at(parsed.span().start);
        let value = match parsed.into_inner() {
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                .map_or(Value::Float(f64::INFINITY), Value::Integer),
            DeValue::Float(number) => Value::Float(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Value::Boolean(flag),
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => {
                Value::List(items.into_iter().map(|item| Self::convert(key.clone(), item, place_at)).collect())
            }
            DeValue::Table(entries) => Value::Table(
                entries
                    .into_iter()
                    .map(|(key, item)| Self::convert(key.get_ref().as_ref().into(), item, place_at))
                    .collect(),
            ),
        };
        Self { key, place, value }
    }

    pub fn refuse(&self, problem: impl Display) -> Error {
        Error::at(&self.place, format_args!("`{}`: {problem}", self.key))
    }

    pub fn expected(&self, what: &str) -> Error {
        Error::at(&self.place, format_args!("`{}` must be {what}", self.key))
    }

    pub fn number(&self) -> Result<f64> {
        match self.value {
            Value::Integer(number) => Ok(number as f64),
            Value::Float(number) => Ok(number),
            _ => Err(self.expected("a number, without quotes")),
        }
    }

    pub fn float(&self) -> Result<f32> {
        Ok(self.number()? as f32)
    }

    pub fn whole(&self) -> Result<u64> {
        let number = match self.value {
            Value::Integer(number) => Some(number),
            Value::Float(number) if number.fract() == 0.0 => Some(number as i128),
            _ => None,
        };
        number.and_then(|number| number.try_into().ok()).ok_or_else(|| self.expected("a whole number, 0 or more"))
    }

    pub fn boolean(&self) -> Result<bool> {
        match self.value {
            Value::Boolean(flag) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected("text, in quotes")),
        }
    }

    pub fn choice<T: Named>(&self) -> Result<T> {
        T::from_name(self.text()?).map_err(|problem| self.refuse(problem))
    }

    /// Reads a list of exactly `N` items. `form` describes the expected list in the error message.
    pub fn array<T: Copy + Default, const N: usize>(&self, form: &str, read: fn(&Self) -> Result<T>) -> Result<[T; N]> {
        let Value::List(items) = &self.value else { return Err(self.expected(form)) };
        items.iter().map(read).collect::<Result<Vec<T>>>()?.try_into().map_err(|_| self.expected(form))
    }

    /// The items of a list, or else the value as the only item.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Reads the value as a table, and refuses any key that is not in `keys`.
    pub fn table(&self, keys: &[&str]) -> Result<Table<'_>> {
        let Value::Table(entries) = &self.value else { return Err(self.expected("a table of keys")) };
        match entries.iter().find(|entry| !keys.contains(&&*entry.key)) {
            Some(stray) => Err(Error::at(&stray.place, unknown("key", &stray.key, keys.iter().copied()))),
            None => Ok(Table { node: self, entries }),
        }
    }
}

pub(super) struct Table<'a> {
    node: &'a Node,
    entries: &'a [Node],
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.entries.iter().find(|entry| &*entry.key == key)
    }

    pub fn require(&self, key: &str, example: &str) -> Result<&'a Node> {
        self.get(key)
            .ok_or_else(|| self.node.refuse(format_args!("`{key}` is missing; add a line such as {key} = {example}")))
    }

    pub fn read_or<T>(&self, key: &str, read: impl Fn(&Node) -> Result<T>, default: T) -> Result<T> {
        self.get(key).map_or(Ok(default), read)
    }

    /// Turns a flaw into an error that points at its key, or at the table if the key was left to its default.
    pub fn locate(&self, flaw: Flaw) -> Error {
        Error::at(&self.get(flaw.key).unwrap_or(self.node).place, flaw)
    }
}
