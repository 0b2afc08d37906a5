//! What a run that starts from a trained model takes over from it, and what it adds.

mod fading;
mod themes;
mod vocabulary;

pub(super) use fading::Inheritance;
pub(super) use themes::find_themes;
pub(crate) use vocabulary::Unlearned;
pub(super) use vocabulary::Vocabularies;
