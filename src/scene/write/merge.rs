//! Changing a TOML document as little as it takes to hold new entries.

use std::collections::HashMap;

use toml_edit::{Decor, DocumentMut, Item, RawString, Value};

use super::entries::Entry;
use super::values::{meaning, meaning_of_item};

/// A new list that is longer than this gets a line for each entry, rather than a header.
const MAX_HEADED_ENTRIES: usize = 12;
const NEW_LINE: &str = "\n    ";

/// Makes the table `name` hold `entry`, or removes it.
pub fn set_table(document: &mut DocumentMut, name: &str, entry: Option<Entry>) {
    match (document.get_mut(name), entry) {
        (Some(old), Some(entry)) => update(old, &entry),
        (None, Some(entry)) => document[name] = entry.to_table().into_table().into(),
        (_, None) => _ = document.remove(name),
    }
}

/// The tables of the list `name`. A single table counts as a list of one.
pub fn tables(document: &DocumentMut, name: &str) -> Vec<Item> {
    match document.get(name) {
        Some(Item::ArrayOfTables(list)) => list.iter().cloned().map(Item::Table).collect(),
        Some(Item::Value(Value::Array(list))) => list.iter().cloned().map(Item::Value).collect(),
        single => single.into_iter().cloned().collect(),
    }
}

/// Makes the list `name` hold `entries`. Those that were there before keep their place, spelling and comments.
pub fn set_list(document: &mut DocumentMut, name: &str, entries: &[Entry]) {
    if entries.is_empty() {
        document.remove(name);
        return;
    }
    let old = tables(document, name);
    let is_inline = document.get(name).map_or(entries.len() > MAX_HEADED_ENTRIES, Item::is_value);
    let mut ending =
        document.get(name).and_then(Item::as_array).map_or("\n", |list| text(Some(list.trailing()))).to_owned();
    let (mut items, mut passed) = (Vec::new(), 0);
    for (entry, partner) in entries.iter().zip(partners(&old, entries)) {
        let mut item = match partner {
            Some(index) => old[index].clone(),
            None if is_inline => Value::from(entry.to_table()).decorated(NEW_LINE, "").into(),
            None => entry.to_table().into_table().into(),
        };
        update(&mut item, entry);
        if passed == old.len() && ending.contains('#') {
            // It is about the entry that used to be the last.
            put_above(&mut item, &std::mem::replace(&mut ending, "\n".into()));
        }
        if let Some(index) = partner {
            // A comment above a removed entry often heads a group, so the next entry inherits it.
            old[passed..index].iter().rev().for_each(|removed| put_above(&mut item, prefix(removed)));
            passed = index + 1;
        }
        items.push(item);
    }
    document[name] = if is_inline {
        let mut list = document.get(name).and_then(Item::as_array).cloned().unwrap_or_default();
        list.clear();
        items.into_iter().flat_map(Item::into_value).for_each(|value| list.push_formatted(value));
        list.set_trailing_comma(ending.contains('\n'));
        list.set_trailing(ending);
        list.into()
    } else {
        Item::ArrayOfTables(items.into_iter().flat_map(Item::into_table).collect())
    };
}

/// For each entry, the index of the old table that it came from, if any. The indices rise.
fn partners(old: &[Item], entries: &[Entry]) -> Vec<Option<usize>> {
    let mut places: HashMap<_, Vec<usize>> = HashMap::new();
    let mut names: Vec<_> = entries.iter().map(|entry| entry.0[0].name).collect();
    names.sort_unstable();
    names.dedup();
    for (index, table) in old.iter().enumerate() {
        for (name, value) in names.iter().filter_map(|&name| Some((name, table.get(name)?))) {
            places.entry((name, meaning_of_item(value))).or_default().push(index);
        }
    }
    let mut next = 0;
    let unmoved = entries.iter().map(|Entry(keys)| {
        let alike = places.get(&(keys[0].name, meaning(&keys[0].value)))?;
        alike.get(alike.partition_point(|&index| index < next)).copied().inspect(|index| next = index + 1)
    });
    let mut partners: Vec<_> = unmoved.collect();
    // An entry that has moved takes an old table of its kind from between the same unmoved ones.
    let (mut next, mut anchors) = (0, partners.clone().into_iter().flatten().peekable());
    for (partner, Entry(keys)) in partners.iter_mut().zip(entries) {
        *partner = match partner {
            Some(_) => anchors.next(),
            None => {
                (next..anchors.peek().copied().unwrap_or(old.len())).find(|&at| old[at].get(keys[0].name).is_some())
            }
        };
        next = partner.map_or(next, |index| index + 1);
    }
    partners
}

/// Changes the keys of `item` that differ from those of `entry`.
fn update(item: &mut Item, Entry(keys): &Entry) {
    let Some(table) = item.as_table_like_mut() else { return };
    let names = table.iter().map(|(name, _)| name.to_owned());
    let stale: Vec<_> = names.filter(|name| keys.iter().all(|key| key.name != name)).collect();
    let mut has_new_shape = !stale.is_empty();
    stale.iter().for_each(|name| _ = table.remove(name));
    for key in keys {
        match table.get_mut(key.name) {
            Some(old) if meaning_of_item(old) == meaning(&key.value) => {}
            Some(Item::Value(old)) => {
                let decor = old.decor().clone();
                *old = key.value.clone();
                *old.decor_mut() = decor;
            }
            None if key.is_default => {}
            _ => {
                table.remove(key.name);
                table.insert(key.name, key.value.clone().into());
                has_new_shape = true;
            }
        }
    }
    if let Some(inline) = item.as_inline_table_mut().filter(|_| has_new_shape) {
        inline.fmt();
    }
}

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// The space and the comments before an entry.
fn prefix(item: &Item) -> &str {
    let decor = item.as_table().map(|table| table.decor()).or(item.as_value().map(Value::decor));
    text(decor.and_then(Decor::prefix))
}

/// Adds `lines` before an entry, if they hold a comment.
fn put_above(item: &mut Item, lines: &str) {
    if !lines.contains('#') {
        return;
    }
    let (lines, own) = (lines.trim_end(), prefix(item).trim_start().to_owned());
    match item {
        Item::Table(table) => table.decor_mut().set_prefix(format!("{lines}\n{own}")),
        Item::Value(value) => value.decor_mut().set_prefix(format!("{lines}{NEW_LINE}{own}")),
        Item::ArrayOfTables(_) | Item::None => {}
    }
}
