//! JSON that is parsed only as far as it is looked at.
//!
//! Most of an exported tweet is of no use here, and skipping it is several times faster than building a tree. Numbers
//! also keep their digits this way.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::read::columns::Kind;

/// The fewest digits of a string that is taken for an id.
const LONG_ID: usize = 15;
/// The most bytes of a value with a mark of its type, however it is indented.
const MAX_MARKED: usize = 256;

/// The source of one valid JSON value.
#[derive(Clone, Copy)]
pub(super) struct Value<'a>(pub &'a str);

impl<'a> Value<'a> {
    pub fn object(self) -> Option<Object<'a>> {
        self.0.starts_with('{').then(|| serde_json::from_str(self.0).ok())?
    }

    /// The items of an array. Any other value is its own only item.
    pub fn items(self) -> Vec<Self> {
        match self.0.starts_with('[').then(|| serde_json::from_str::<Vec<&RawValue>>(self.0)) {
            Some(Ok(items)) => items.into_iter().map(|item| Self(item.get())).collect(),
            _ => vec![self],
        }
    }

    pub fn kind(self) -> Kind {
        // An id is in quotes if it has too many digits for a number.
        let is_id = || {
            self.0.len() >= LONG_ID + 2 && self.0.trim_matches('"').bytes().all(|byte| byte.is_ascii_digit())
        };
        match self.0.bytes().next() {
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::List,
            Some(b'"' | b'n') if !is_id() => Kind::Text,
            _ => Kind::Number,
        }
    }

    /// The value inside MongoDB's mark of a type, such as `{"$numberLong": "7"}`. Any other value stays as it is.
    fn without_type(self) -> Self {
        const TYPES: [&str; 6] =
            ["$oid", "$date", "$numberLong", "$numberInt", "$numberDouble", "$numberDecimal"];
        let may_be_marked = self.0.len() <= MAX_MARKED
            && self.0.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with("\"$"));
        match may_be_marked.then(|| self.object()).flatten().as_ref().map(|object| &object.0[..]) {
            Some([(key, inner)]) if TYPES.contains(&&**key) => *inner,
            _ => self,
        }
    }

    /// The value as a table's cell would hold it: a string's content, nothing for null, and else the source.
    pub fn text(self) -> Cow<'a, str> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(content) if memchr::memchr(b'\\', content.as_bytes()).is_none() => content.into(),
            Some(content) => serde_json::from_str::<Lossy<'_>>(self.0).map_or(content.into(), |text| text.0),
            None if self.0 == "null" => "".into(),
            None => self.0.into(),
        }
    }
}

/// An object's keys and unparsed values, in the order written.
#[derive(Default)]
pub(super) struct Object<'a>(pub Vec<(Cow<'a, str>, Value<'a>)>);

impl<'a> Object<'a> {
    /// The value of exactly this key, unless it is null.
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.0.iter().find(|(name, value)| name == key && value.0 != "null").map(|&(_, value)| value)
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::with_capacity(8)))
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((Value(key.get()).text(), Value(value.get()).without_type()));
        }
        Ok(self)
    }
}

/// A string that may hold half of a surrogate pair, as a tweet cut off inside an emoji does. serde_json refuses
/// that as a string, but gives it as bytes.
struct Lossy<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Lossy<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Lossy("".into()))
    }
}

impl Visitor<'_> for Lossy<'_> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        // The strict check is several times faster, and nearly always passes.
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
        Ok(Self(text.into_owned().into()))
    }
}
