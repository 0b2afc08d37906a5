//! The built-in function words, read from `function_words.txt`.

use super::Language;

/// A language's function words, as they are usually typed.
pub(super) struct List {
    pub(super) language: Language,
    pub(super) words: Vec<&'static str>,
}

/// The list of every language that has one, English first.
pub(super) fn all() -> Vec<List> {
    // Single letters and the stumps of links are English stop words, but no sign of English.
    let is_english = |word: &&str| word.len() > 1 && !word.starts_with("htt") || ["a", "i"].contains(word);
    let english = crate::cleanup::ENGLISH_STOP_WORDS.split_whitespace().filter(is_english).collect();
    let mut lists = vec![List { language: Language::ENGLISH, words: english }];
    lists.extend(include_str!("function_words.txt").split("\n[").skip(1).filter_map(list));
    lists
}

fn list(section: &'static str) -> Option<List> {
    let (heading, amendments) = section.split_once(']')?;
    let (code, source) = heading.split_once(' ').unwrap_or((heading, ""));
    let marked = |sign| amendments.lines().filter_map(move |line| line.strip_prefix(sign));
    let removed: Vec<_> = marked('-').flat_map(str::split_whitespace).collect();
    let mut words = stop_words::lookup(source).unwrap_or_default().to_vec();
    words.retain(|word| {
        word.starts_with(char::is_alphabetic) && !word.contains(' ') && !removed.contains(word)
    });
    words.extend(marked('+').flat_map(str::split_whitespace));
    Some(List { language: Language::from_code(code)?, words })
}

impl List {
    pub(super) fn is_latin(&self) -> bool {
        self.words.first().is_some_and(|word| super::post::is_latin(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_is_a_list_and_takes_out_only_what_the_crate_has() {
        for section in include_str!("function_words.txt").split("\n[").skip(1) {
            let heading = section.split(']').next().unwrap();
            assert!(list(section).is_some_and(|list| list.words.len() > 50), "{heading}");
            let source = heading.split_once(' ').map_or(&[][..], |(_, name)| stop_words::get(name));
            let removed = section.lines().filter_map(|line| line.strip_prefix('-'));
            for word in removed.flat_map(str::split_whitespace) {
                assert!(source.contains(&word), "{heading}: {word}");
            }
        }
        assert!(all().len() + super::super::Languages::MOST <= super::super::votes::MOST_CANDIDATES);
    }
}
