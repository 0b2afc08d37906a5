//! A post's author, who is an account.

use std::borrow::Cow;

use super::header::Header;
use crate::read::names::{ACCOUNT_IDS, ACCOUNT_NAMES, PERSONS, fold, is_missing};

/// The columns with an account's name or id, in the object that the user chose or else in any usual place. Only if
/// there is none, those with a name for display.
pub(super) fn columns(header: &Header, chosen: Option<&str>) -> Vec<usize> {
    let within = |outers: &[&str], names: &[&str]| -> Vec<_> {
        let paths = names.iter().flat_map(|name| outers.iter().map(move |outer| [*outer, name].concat()));
        paths.flat_map(|path| header.around(&[&path])).collect()
    };
    let (persons, row): (_, &[_]) =
        if chosen.is_some() { (chosen.as_slice(), &[]) } else { (&PERSONS[..], &[""]) };
    let names = [within(&[persons, row].concat(), &ACCOUNT_NAMES), within(persons, &[""])];
    let accounts =
        [names, [within(persons, &ACCOUNT_IDS), within(row, &["did", "fromid"])]].concat().concat();
    if accounts.is_empty() { within(persons, &["name", ".name"]) } else { accounts }
}

/// The account in an author's cell, which may be a whole profile as JSON or Python writes it.
pub(super) fn account(cell: Cow<'_, str>) -> Option<String> {
    if let Some(profile) = cell.strip_prefix('{') {
        let entries = profile.split(',').filter_map(|entry| entry.split_once(':'));
        let value = |key: &&str| {
            Some(entries.clone().find(|(name, _)| name.ends_with(['\'', '"']) && fold(name) == *key)?.1)
        };
        let values = ACCOUNT_NAMES.iter().chain(&ACCOUNT_IDS).filter_map(value);
        return values
            .map(|value| value.trim_matches([' ', '\'', '"', '{', '}']))
            .find_map(|name| account(name.into()));
    }
    let is_placeholder = is_missing(&cell) || matches!(&*cell, "[deleted]" | "handle.invalid");
    (!is_placeholder).then(|| cell.into_owned())
}
