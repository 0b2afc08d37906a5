//! The hash table that finds a name's id.
//!
//! A general table cannot be prefetched, and takes two trips to memory where this one takes one.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;
use prefetch_index::prefetch_index;

use crate::strings::Strings;

/// Linear probing in a power of two of slots, at most three quarters full. The names themselves lie elsewhere.
#[derive(Clone, Default)]
pub(super) struct Index {
    slots: Vec<Slot>,
    hasher: DefaultHashBuilder,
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

/// A name's length and up to eleven of its bytes. It decides most look-ups with no visit to the name itself.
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

impl Index {
    /// An index of `names`, which are distinct.
    pub(super) fn of(names: &Strings) -> Self {
        let mut index = Self::default();
        index.make_room(names.len(), names);
        index
    }

    /// Hashes `name` and sends for its slot. Many of these in a row wait for memory together.
    #[inline(always)]
    pub(super) fn probe<'a>(&self, name: &'a str) -> Probe<'a> {
        let key = Key::of(name);
        let [a, b, c] = key.0;
        let hash = if key.is_whole() { self.hasher.hash_one((a, b, c)) } else { self.hasher.hash_one(name) };
        prefetch_index(&self.slots, self.wrap(hash as usize));
        Probe { name, key, hash: hash as u32 }
    }

    /// The name's id among `names`, or else the free slot that it would take.
    #[inline(always)]
    pub(super) fn find(&self, probe: &Probe, names: &Strings) -> Result<u32, usize> {
        let mut at = self.wrap(probe.hash as usize);
        while let Some(&Slot { key, id }) = self.slots.get(at) {
            if key == probe.key && (key.is_whole() || names.get(id as usize) == probe.name) {
                return Ok(id);
            } else if key == Key::default() {
                break;
            }
            at = self.wrap(at + 1);
        }
        Err(at)
    }

    /// Enters a name that is not there yet, and for which there is room.
    #[inline]
    pub(super) fn insert(&mut self, probe: &Probe, id: u32, names: &Strings) {
        if let Err(free) = self.find(probe, names) {
            self.slots[free] = Slot { key: probe.key, id };
        }
    }

    /// Makes the table of `names` large enough for `count` of them. The emptier it is, the sooner a look-up fails.
    #[inline]
    pub(super) fn make_room(&mut self, count: usize, names: &Strings) {
        if count > self.slots.len() / 4 * 3 {
            self.refill((count * 4).div_ceil(3).next_power_of_two().max(4), names);
        }
    }

    fn refill(&mut self, slots: usize, names: &Strings) {
        const AT_ONCE: usize = 64;
        // Growing the old table leaves the allocator no hole where it was.
        self.slots.clear();
        self.slots.resize(slots, Slot::default());
        let mut probes = Vec::with_capacity(AT_ONCE);
        for first in (0..names.len()).step_by(AT_ONCE) {
            probes.extend((first..names.len()).take(AT_ONCE).map(|id| self.probe(names.get(id))));
            for (id, probe) in (first as u32..).zip(probes.drain(..)) {
                self.insert(&probe, id, names);
            }
        }
    }

    #[inline]
    fn wrap(&self, slot: usize) -> usize {
        slot & self.slots.len().wrapping_sub(1)
    }
}
