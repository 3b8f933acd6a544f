//! Writing a scene as TOML, with only the keys that differ from their defaults.

mod entries;
mod merge;
#[cfg(test)]
mod tests;
mod values;

use std::collections::{HashMap, HashSet};

use toml_edit::DocumentMut;
use toml_parser::lexer::TokenKind;

use self::values::{meaning, meaning_of_item};
use super::{Images, Scene, SceneFile, paths};

/// The text of a scene file. It is `old`, the file that it replaces, with as few changes as it takes, and it has all of
/// that file's comments. The scene must have no `copies`, which a file cannot express.
pub fn to_toml(file: &SceneFile, old: &str) -> String {
    // The opening comments stay on top, whatever becomes of the table below them.
    let opening = old.split_inclusive('\n').take_while(|line| line.trim().is_empty() || line.starts_with('#'));
    let (opening, rest) = old.split_at(opening.filter(|line| line.ends_with('\n')).map(str::len).sum());
    let afresh = |file: &SceneFile| fill(DocumentMut::new(), file);
    let fresh = afresh(file);
    // TOML has many forms, and the old one is kept only if the result reads back as the same scene.
    let is_faithful = |text: &String| SceneFile::parse("", text, &[]).is_ok_and(|read| afresh(&read) == fresh);
    let merged = rest.parse().ok().map(|document| fill(document, file)).filter(is_faithful);
    let body = merged.unwrap_or(fresh);
    with_comments_of(old, format!("{opening}{}", body.trim_start_matches('\n')))
}

fn fill(mut document: DocumentMut, SceneFile { scene, imports }: &SceneFile) -> String {
    let Scene { world, balls, copies: _, swarms, emitters, sinks, obstacles, player, images } = scene;
    let lists = [
        ("ball", balls.iter().enumerate().map(|(id, ball)| entries::ball(id, ball, world, images)).collect()),
        ("import", imports.iter().map(|import| entries::import(import, images)).collect()),
        ("swarm", swarms.iter().map(|swarm| entries::swarm(swarm, world, images)).collect()),
        ("emitter", emitters.iter().map(|emitter| entries::emitter(emitter, world, images)).collect()),
        ("sink", sinks.iter().map(entries::sink).collect()),
        ("obstacle", obstacle_entries(&document, obstacles, images)),
    ];
    merge::set_table(&mut document, "world", Some(entries::world(world, images)));
    merge::set_table(&mut document, "player", player.as_ref().map(|player| entries::player(player, images)));
    lists.iter().for_each(|(name, list)| merge::set_list(&mut document, name, list));
    document.to_string().replace(&format!("\"{}\"", world.seed), &world.seed.to_string())
}

/// Joined segments become a path, unless the document already lists one of them by itself.
fn obstacle_entries(document: &DocumentMut, obstacles: &[super::Obstacle], images: &Images) -> Vec<entries::Entry> {
    let old = merge::tables(document, "obstacle");
    let listed: HashSet<_> = old.iter().filter_map(|table| table.get("segment")).map(meaning_of_item).collect();
    let entries_of = |run: &[_]| {
        let apart: Vec<_> = run.chunks(1).map(|single| entries::obstacle(single, images)).collect();
        let is_listed = apart.iter().any(|entry| listed.contains(&meaning(&entry.0[0].value)));
        if is_listed { apart } else { vec![entries::obstacle(run, images)] }
    };
    obstacles.chunk_by(paths::continues).flat_map(entries_of).collect()
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| text[token.span().start()..token.span().end()].trim_end())
}

/// Adds at the end those comments of `old` that went with what they stood beside.
fn with_comments_of(old: &str, new: String) -> String {
    let mut kept = HashMap::new();
    comments(&new).for_each(|comment| *kept.entry(comment).or_insert(0) += 1);
    let lost = comments(old).filter(|&comment| {
        let left = kept.entry(comment).or_insert(0);
        *left -= 1;
        *left < 0
    });
    let lost: Vec<_> = lost.collect();
    if lost.is_empty() { new } else { format!("{new}\n{}\n", lost.join("\n")) }
}
