mod index;

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use self::index::{Index, Probe};
use crate::strings::Strings;

/// Distinct names, numbered from 0 in the order in which they were added. It is saved as a list of strings.
///
/// Clones share their memory until one of them is changed. The first look-up by name may build a hash table.
///
/// ```
/// let mut vocabulary: tm_corpus::Vocabulary = ["cat", "dog"].into_iter().collect();
/// assert_eq!(vocabulary.id("dog"), Some(1));
/// assert_eq!(vocabulary.intern("axolotl"), 2);
/// assert_eq!(vocabulary.name(2), "axolotl");
///
/// let before = vocabulary.clone();
/// vocabulary.retain(|id| id != 0);
/// assert_eq!((vocabulary.id("dog"), before.id("dog")), (Some(0), Some(1)));
/// ```
#[derive(Clone, Default)]
pub struct Vocabulary(Arc<Shared>);

#[derive(Clone, Default)]
struct Shared {
    names: Strings,
    /// Made at the first look-up. It is most of the memory, and training goes by ids alone.
    index: OnceLock<Index>,
}

impl Vocabulary {
    /// An empty vocabulary.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of names.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.names.len()
    }

    /// Whether it has no names.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The id of `name`, if it has one.
    #[inline]
    pub fn id(&self, name: &str) -> Option<u32> {
        self.find(&self.probe(name))
    }

    /// The name with this id, or the empty string if there is none.
    #[inline]
    pub fn name(&self, id: u32) -> &str {
        self.0.names.get(id as usize)
    }

    /// The names in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.names.iter()
    }

    /// The id of `name`, which is added at the end if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> u32 {
        let probe = self.probe(name);
        self.find(&probe).unwrap_or_else(|| {
            let id = self.len() as u32;
            let Shared { names, index } = Arc::make_mut(&mut self.0);
            if let Some(index) = index.get_mut() {
                index.make_room(names.len() + 1, names);
                index.insert(&probe, id, names);
            }
            names.push(name);
            id
        })
    }

    /// Keeps the names whose ids `keep` accepts, and numbers them afresh in the same order.
    pub fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        let mut kept = Strings::default();
        (0..self.len() as u32).filter(|&id| keep(id)).for_each(|id| kept.push(self.name(id)));
        *self = Self::of_distinct(kept);
    }

    #[inline(always)]
    fn index(&self) -> &Index {
        self.0.index.get_or_init(|| Index::of(&self.0.names))
    }

    /// The first half of a look-up. Many of these in a row wait for memory together.
    #[inline(always)]
    pub(crate) fn probe<'a>(&self, name: &'a str) -> Probe<'a> {
        self.index().probe(name)
    }

    /// The second half.
    #[inline(always)]
    pub(crate) fn find(&self, probe: &Probe) -> Option<u32> {
        self.index().find(probe, &self.0.names).ok()
    }

    /// This vocabulary with an emptier table, which says sooner that a name is not there.
    pub(crate) fn sparse(self) -> Self {
        let (names, mut index) = (self.into_strings(), Index::default());
        index.make_room(4 * names.len(), &names);
        Self(Arc::new(Shared { names, index: index.into() }))
    }

    /// A vocabulary of names that are known to be distinct.
    pub(crate) fn of_distinct(mut names: Strings) -> Self {
        names.shrink_to_fit();
        Self(Arc::new(Shared { names, index: OnceLock::new() }))
    }

    pub(crate) fn strings(&self) -> &Strings {
        &self.0.names
    }

    /// The names without the table that finds them.
    pub(crate) fn into_strings(self) -> Strings {
        Arc::unwrap_or_clone(self.0).names
    }
}

impl<S: AsRef<str>> Extend<S> for Vocabulary {
    /// A name that repeats keeps its first id.
    fn extend<I: IntoIterator<Item = S>>(&mut self, names: I) {
        names.into_iter().for_each(|name| _ = self.intern(name.as_ref()));
    }
}

impl<S: AsRef<str>> FromIterator<S> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut vocabulary = Self::new();
        vocabulary.extend(names);
        vocabulary
    }
}

impl PartialEq for Vocabulary {
    fn eq(&self, other: &Self) -> bool {
        self.0.names == other.0.names
    }
}

impl Eq for Vocabulary {}

impl fmt::Debug for Vocabulary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let mut list = f.debug_list();
        list.entries(self.iter().take(SHOWN));
        if self.len() > SHOWN {
            list.entry(&format_args!("and {} more", self.len() - SHOWN));
        }
        list.finish()
    }
}

impl Serialize for Vocabulary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(DistinctNames)
    }
}

struct DistinctNames;

impl<'de> de::Visitor<'de> for DistinctNames {
    type Value = Vocabulary;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of distinct names")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut names: A) -> Result<Vocabulary, A::Error> {
        let mut vocabulary = Vocabulary::new();
        while let Some(name) = names.next_element::<String>()? {
            let next_id = vocabulary.len();
            if vocabulary.intern(&name) as usize != next_id {
                return Err(de::Error::custom(format_args!("the vocabulary has {name:?} twice")));
            }
        }
        Ok(vocabulary)
    }
}
