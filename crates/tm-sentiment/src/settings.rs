//! The grammar words of a language.

use serde::{Deserialize, Serialize};
use tm_corpus::Language;

use crate::cue::Role;

/// The words that change the weight of their neighbours. The defaults are English, and a list that is left
/// at its default gives way to the built-in one of each post's language, if there is one.
///
/// ```
/// let words = |list: &str| list.split(' ').map(String::from).collect();
/// let spanish = tm_sentiment::Settings {
///     negators: words("no nunca jamás ni sin"),
///     intensifiers: words("muy tan súper"),
///     contrasts: words("pero sino"),
/// };
/// assert_ne!(spanish, Default::default());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Words that turn the next two words of their sentence around, such as `not`.
    pub negators: Vec<String>,
    /// Words that strengthen the next term, such as `very`.
    pub intensifiers: Vec<String>,
    /// Words such as `but`: what comes before the first of them counts half.
    pub contrasts: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let words = |list: &str| list.split(' ').map(String::from).collect::<Vec<_>>();
        let mut negators = words(
            "no not never none nor neither nothing nobody nowhere without cannot hardly barely rarely seldom",
        );
        for verb in
            "ai are ca could did does do had has have is must need should was were wo would".split(' ')
        {
            negators.extend([format!("{verb}n't"), format!("{verb}nt")]);
        }
        Self {
            negators,
            intensifiers: words(
                "so soo sooo very really too most such super extremely totally absolutely completely incredibly \
                 utterly truly deeply highly especially fucking freaking",
            ),
            contrasts: words("but however"),
        }
    }
}

/// The words on a `line` of a language's section in `grammar.txt`, if it has a section.
fn built_in(language: Language, line: &str) -> Option<Vec<String>> {
    let mut sections = include_str!("grammar.txt").split("\n[");
    let section = sections.find_map(|section| section.strip_prefix(language.code()))?;
    let words = section.lines().find_map(|text| text.strip_prefix(line)).unwrap_or_default();
    Some(words.split_whitespace().map(String::from).collect())
}

impl Settings {
    /// These settings for the posts of `language`.
    pub(crate) fn in_language(&self, language: Language) -> Self {
        let english = Self::default();
        let choose = |given: &Vec<String>, english, line| {
            built_in(language, line).filter(|_| *given == english).unwrap_or_else(|| given.clone())
        };
        Self {
            negators: choose(&self.negators, english.negators, "not "),
            intensifiers: choose(&self.intensifiers, english.intensifiers, "very "),
            contrasts: choose(&self.contrasts, english.contrasts, "but "),
        }
    }

    /// The negators of `language` that follow their word, unless the caller has given negators.
    pub(crate) fn trailing_negators(&self, language: Language) -> Vec<String> {
        built_in(language, "after ").filter(|_| self.negators == Self::default().negators).unwrap_or_default()
    }

    /// Each word with its role. A contraction also comes as tokenizers and keyboards break it: `do n't`, `don t`.
    pub(crate) fn roles(&self) -> impl Iterator<Item = (String, Role)> {
        let stems = self.negators.iter().filter_map(|negator| negator.strip_suffix("n't"));
        let broken = stems.flat_map(|stem| [format!("{stem} n't"), format!("{stem}n t")]);
        let with_role =
            |words: &[String], role| words.iter().map(|word| (word.clone(), role)).collect::<Vec<_>>();
        let lists = [
            with_role(&self.contrasts, Role::Contrast),
            with_role(&self.intensifiers, Role::Intensifier),
            with_role(&self.negators, Role::Negator),
        ];
        lists.into_iter().flatten().chain(broken.map(|negator| (negator, Role::Negator)))
    }
}
