//! What a model's JSON files say of it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::Error;

pub(crate) struct Config {
    /// Where the transformer's files are.
    pub(crate) folder: PathBuf,
    pub(crate) network: Network,
    pub(crate) max_tokens: usize,
    pub(crate) lowercases: bool,
    pub(crate) pooling: Pooling,
    pub(crate) normalizes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pooling {
    Mean,
    FirstToken,
}

/// `config.json`
#[derive(Deserialize)]
pub(crate) struct Network {
    pub(crate) model_type: String,
    pub(crate) hidden_size: usize,
    pub(crate) intermediate_size: usize,
    pub(crate) num_hidden_layers: usize,
    pub(crate) num_attention_heads: usize,
    pub(crate) max_position_embeddings: usize,
    pub(crate) layer_norm_eps: f32,
    hidden_act: String,
    position_embedding_type: Option<String>,
}

/// An entry of `modules.json`.
#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

impl Network {
    /// The position of a text's first token. The heirs of RoBERTa keep two for padding.
    pub(crate) fn first_position(&self) -> usize {
        if self.model_type == "bert" { 0 } else { 2 }
    }

    fn read(path: &Path) -> Result<Self, Error> {
        let fields: Value = read(path)?;
        // Another architecture has other fields, and their absence would be the wrong complaint.
        let kind = fields["model_type"].as_str().unwrap_or("none");
        supports(["bert", "roberta", "xlm-roberta", "mpnet"].contains(&kind), "the architecture", kind)?;
        let network = Self::deserialize(fields).map_err(|error| Error::file(path, error))?;
        supports(network.hidden_act == "gelu", "the activation", &network.hidden_act)?;
        let positions = network.position_embedding_type.as_deref().unwrap_or("absolute");
        supports(positions == "absolute", "the position embeddings", positions)?;
        let is_sound = network.hidden_size.min(network.intermediate_size) > 0
            && network.hidden_size.is_multiple_of(network.num_attention_heads)
            && network.max_position_embeddings > network.first_position() + 2;
        if is_sound { Ok(network) } else { Err(Error::file(path, "its sizes do not fit together")) }
    }
}

impl Config {
    /// A transformer with no `modules.json` has its tokens' mean taken, as in sentence-transformers.
    pub(crate) fn read(model: &Path) -> Result<Self, Error> {
        let (mut folder, mut pooling, mut normalizes) = (model.to_owned(), Pooling::Mean, false);
        for Module { path, class } in read_if_there::<Vec<_>>(&model.join("modules.json"))? {
            match class.rsplit('.').next() {
                Some("Transformer") => folder = model.join(path),
                Some("Pooling") => pooling = Pooling::read(&model.join(path).join("config.json"))?,
                Some("Normalize") => normalizes = true,
                _ => supports(false, "the module", &class)?,
            }
        }
        let network = Network::read(&folder.join("config.json"))?;
        let sentences: Value = read_if_there(&folder.join("sentence_bert_config.json"))?;
        let tokenizer: Value = read_if_there(&folder.join("tokenizer_config.json"))?;
        let limit = sentences["max_seq_length"].as_u64().or(tokenizer["model_max_length"].as_u64());
        let positions = network.max_position_embeddings - network.first_position();
        let max_tokens = limit.map_or(positions, |limit| (limit as usize).clamp(2, positions));
        let lowercases = sentences["do_lower_case"] == true;
        Ok(Self { folder, network, max_tokens, lowercases, pooling, normalizes })
    }
}

impl Pooling {
    /// Older models have a flag for each mode, and newer ones name it.
    fn read(path: &Path) -> Result<Self, Error> {
        let fields: Map<_, _> = read(path)?;
        let flagged = fields.iter().filter(|(_, is_on)| **is_on == true);
        let flagged = flagged.filter_map(|(name, _)| name.strip_prefix("pooling_mode_"));
        let modes: Vec<_> = flagged.chain(fields.get("pooling_mode").and_then(Value::as_str)).collect();
        match modes[..] {
            ["mean" | "mean_tokens"] => Ok(Self::Mean),
            ["cls" | "cls_token"] => Ok(Self::FirstToken),
            _ => Err(Error::Unsupported(format!("the pooling {modes:?}"))),
        }
    }
}

fn supports(is_supported: bool, what: &str, name: &str) -> Result<(), Error> {
    if is_supported { Ok(()) } else { Err(Error::Unsupported(format!("{what} {name:?}"))) }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let text = fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| Error::file(path, error))
}

fn read_if_there<T: DeserializeOwned + Default>(path: &Path) -> Result<T, Error> {
    if path.exists() { read(path) } else { Ok(T::default()) }
}
