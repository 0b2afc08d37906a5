use std::fmt;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use prefetch_index::prefetch_index;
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
    /// A hash table with linear probing: a power of two of slots, at most three quarters full. A general
    /// table cannot be prefetched, and takes two trips to memory where this takes one.
    slots: Vec<Slot>,
    hasher: RandomState,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: Key,
    id: u32,
}

/// A name that is ready to be looked up.
pub(crate) struct Probe<'a> {
    name: &'a str,
    key: Key,
    hash: u32,
}

/// A name's length and up to eleven of its bytes. It settles most look-ups with no visit to the name itself.
/// No name has the default key, which marks a free slot.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Key([u32; 3]);

impl Key {
    /// The longest name that its key holds whole.
    const WHOLE: usize = 11;

    #[inline]
    fn of(name: &str) -> Self {
        let bytes = name.as_bytes();
        let length = bytes.len().min(254) as u32 + 1;
        let four = |at: usize| bytes[at..].first_chunk().map_or(0, |&four| u32::from_le_bytes(four));
        let one = |at: usize| bytes.get(at).map_or(0, |&byte| u32::from(byte));
        // The parts overlap, so that each is one load whatever the length.
        match bytes.len().checked_sub(4) {
            Some(last) => Self([four(0), four(last.min(4)) << 8 | length, four(last)]),
            None => Self([one(0), one(bytes.len() / 2) << 8 | length, one(bytes.len().wrapping_sub(1))]),
        }
    }

    #[inline]
    fn is_whole(self) -> bool {
        usize::from(self.0[1] as u8) <= Self::WHOLE + 1
    }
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
        self.find(&self.probe(name)).ok()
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
        self.make_room(self.len() + 1);
        let probe = self.probe(name);
        self.find(&probe).unwrap_or_else(|free| {
            let id = self.len() as u32;
            self.slots[free] = Slot { key: probe.key, id };
            self.names.push(name);
            id
        })
    }

    /// Hashes `name` and sends for its slot. Many of these in a row wait for memory together.
    #[inline(always)]
    pub(crate) fn probe<'a>(&self, name: &'a str) -> Probe<'a> {
        let key = Key::of(name);
        let [a, b, c] = key.0;
        let hash = if key.is_whole() { self.hasher.hash_one((a, b, c)) } else { self.hasher.hash_one(name) };
        prefetch_index(&self.slots, self.wrap(hash as usize));
        Probe { name, key, hash: hash as u32 }
    }

    /// The name's id, or else the free slot that it would take.
    #[inline(always)]
    pub(crate) fn find(&self, probe: &Probe) -> Result<u32, usize> {
        let mut at = self.wrap(probe.hash as usize);
        while let Some(&Slot { key, id }) = self.slots.get(at) {
            if key == probe.key && (key.is_whole() || self.name(id) == probe.name) {
                return Ok(id);
            } else if key == Key::default() {
                break;
            }
            at = self.wrap(at + 1);
        }
        Err(at)
    }

    #[inline]
    fn wrap(&self, slot: usize) -> usize {
        slot & self.slots.len().wrapping_sub(1)
    }

    /// Makes the table large enough for so many `names`. The emptier it is, the sooner a look-up fails.
    #[inline]
    pub(crate) fn make_room(&mut self, names: usize) {
        if names > self.slots.len() / 4 * 3 {
            self.index((names * 4).div_ceil(3).next_power_of_two().max(4));
        }
    }

    /// Makes a new table of the names, which are distinct.
    fn index(&mut self, slots: usize) {
        const AT_ONCE: usize = 64;
        self.slots = vec![Slot::default(); slots];
        let mut probes = Vec::with_capacity(AT_ONCE);
        for first in (0..self.len()).step_by(AT_ONCE) {
            for id in (first..self.len()).take(AT_ONCE) {
                probes.push(self.probe(self.names.get(id)));
            }
            for (id, probe) in (first as u32..).zip(probes.drain(..)) {
                if let Err(free) = self.find(&probe) {
                    self.slots[free] = Slot { key: probe.key, id };
                }
            }
        }
    }

    /// A vocabulary of names that are known to be distinct.
    pub(crate) fn of_distinct<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut vocabulary = Self::new();
        names.for_each(|name| vocabulary.names.push(name));
        vocabulary.names.shrink_to_fit();
        vocabulary.make_room(vocabulary.len());
        vocabulary
    }
}

impl<S: AsRef<str>> FromIterator<S> for Vocabulary {
    /// A name that repeats keeps its first id.
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut vocabulary = Self::new();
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
