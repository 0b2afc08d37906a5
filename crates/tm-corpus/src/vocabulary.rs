use std::fmt;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::strings::Strings;

/// Distinct names, numbered from 0 in the order in which they were added. It is saved as a list of strings.
///
/// ```
/// let mut vocabulary: tm_corpus::Vocabulary = ["cat", "dog"].into_iter().collect();
/// assert_eq!(vocabulary.id("dog"), Some(1));
/// assert_eq!(vocabulary.intern("axolotl"), 2);
/// assert_eq!(vocabulary.name(2), "axolotl");
/// ```
#[derive(Clone, Default)]
pub struct Vocabulary {
    names: Strings,
    ids: HashTable<u32>,
    hasher: RandomState,
}

impl Vocabulary {
    /// An empty vocabulary.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of names.
    #[inline]
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether it has no names.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The id of `name`, if it has one.
    #[inline]
    pub fn id(&self, name: &str) -> Option<u32> {
        self.ids.find(self.hasher.hash_one(name), |&id| self.name(id) == name).copied()
    }

    /// The name with this id, or the empty string if there is none.
    #[inline]
    pub fn name(&self, id: u32) -> &str {
        self.names.get(id as usize)
    }

    /// The names in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.names.iter()
    }

    /// The id of `name`, which is added at the end if it is new.
    pub fn intern(&mut self, name: &str) -> u32 {
        self.id(name).unwrap_or_else(|| {
            let Self { names, ids, hasher } = self;
            let id = names.len() as u32;
            names.push(name);
            ids.insert_unique(hasher.hash_one(name), id, |&id| hasher.hash_one(names.get(id as usize)));
            id
        })
    }
}

impl<S: AsRef<str>> FromIterator<S> for Vocabulary {
    /// A name that repeats keeps its first id.
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let names = names.into_iter();
        let mut vocabulary = Self { ids: HashTable::with_capacity(names.size_hint().0), ..Self::default() };
        for name in names {
            vocabulary.intern(name.as_ref());
        }
        vocabulary.names.shrink_to_fit();
        vocabulary
    }
}

impl PartialEq for Vocabulary {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
    }
}

impl Eq for Vocabulary {}

impl fmt::Debug for Vocabulary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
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
