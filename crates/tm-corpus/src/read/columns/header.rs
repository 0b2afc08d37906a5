//! Finds a row's columns by their folded names, near its text.

use std::collections::HashMap;

use super::Kind;
use crate::read::names::{ENVELOPES, fold};

pub(super) struct Header {
    positions: HashMap<String, usize>,
    /// The objects that the text lies in, innermost first: `object.content` has `object` and the empty name.
    pub scopes: Vec<String>,
    /// The text's name within the first of them.
    pub leaf: String,
}

impl Header {
    pub fn new(names: &[String], kinds: &[Kind], text: &str) -> Self {
        let mut positions = HashMap::with_capacity(names.len());
        for (at, name) in names.iter().enumerate().filter(|&(at, _)| kinds[at] != Kind::Object) {
            // `user.name` is for display, and `username` is the account.
            let key = name.strip_suffix(".name").filter(|outer| *outer != "screen");
            let first =
                positions.entry(key.map_or_else(|| fold(name), |outer| fold(outer) + ".name")).or_insert(at);
            // A database's own `_id` gives way to the post's `id`.
            if names[*first].starts_with('_') {
                *first = at;
            }
        }
        let outers = text.rmatch_indices(['.', '/']).take(8).map(|(end, _)| fold(&text[..end]));
        let leaf = fold(text.rsplit(['.', '/']).next().unwrap_or(text));
        Self { positions, scopes: outers.chain([String::new()]).collect(), leaf }
    }

    pub fn at(&self, scope: &str, name: &str) -> Option<usize> {
        self.positions.get(&[scope, name].concat()).copied()
    }

    pub fn beside(&self, name: &str) -> Option<usize> {
        self.at(&self.scopes[0], name)
    }

    /// The columns of these names beside the text, and beside each object that it lies in.
    pub fn around(&self, names: &[&str]) -> Vec<usize> {
        names.iter().flat_map(|name| self.scopes.iter().filter_map(|scope| self.at(scope, name))).collect()
    }

    /// The columns of this name that are the post's own, however a table was flattened: `status_visibility` too.
    pub fn own(&self, leaf: &str) -> Vec<usize> {
        let text = [&*self.scopes[0], &self.leaf].concat();
        let is_own = |outer: &str| text.starts_with(outer) || ENVELOPES.contains(&outer);
        let own = self.positions.iter().filter(|(name, _)| name.strip_suffix(leaf).is_some_and(is_own));
        own.map(|(_, &at)| at).collect()
    }
}
