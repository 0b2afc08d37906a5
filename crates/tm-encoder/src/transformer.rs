//! BERT's encoder (Devlin et al. 2019), of which RoBERTa's and MPNet's are variants.

use rten_gemm::GemmExecutor;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use crate::Error;
use crate::config::Config;
use crate::layers::{Attention, LayerNorm, Linear};
use crate::weights::{Table, Weights};

pub(crate) struct Transformer {
    gemm: GemmExecutor,
    weights: Weights,
    tokens: Table,
    /// What is added to the token at each place of a text: its position's embedding, and the first segment's.
    places: Vec<f32>,
    norm: LayerNorm,
    attention: Attention,
    layers: Vec<Layer>,
}

struct Layer {
    query_key_value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

impl Transformer {
    pub(crate) fn read(Config { folder, network, .. }: &Config) -> Result<Self, Error> {
        let (weights, gemm) = (Weights::read(&folder.join("model.safetensors"))?, GemmExecutor::new());
        let (width, inner, heads) =
            (network.hidden_size, network.intermediate_size, network.num_attention_heads);
        let mut places = weights.matrix(
            "embeddings.position_embeddings.weight",
            network.max_position_embeddings,
            width,
        )?;
        places.drain(..network.first_position() * width);

        let (relative_bias, projections, attention_output, attention_norm) = if network.model_type == "mpnet"
        {
            let bias = weights.matrix("encoder.relative_attention_bias.weight", Attention::BUCKETS, heads)?;
            (Some(bias), ["attn.q", "attn.k", "attn.v"], "attention.attn.o", "attention")
        } else {
            let segment = weights.matrix("embeddings.token_type_embeddings.weight", 1, width)?;
            places.iter_mut().zip(segment.iter().cycle()).for_each(|(place, segment)| *place += segment);
            (None, ["self.query", "self.key", "self.value"], "attention.output.dense", "attention.output")
        };
        let norm = |name: &str| LayerNorm::read(&weights, name, width, network.layer_norm_eps);
        let layer = |number| {
            let name = |part: &str| format!("encoder.layer.{number}.{part}");
            let linear = |part, shape| Linear::read(&weights, &gemm, &[name(part)], shape);
            let projections = projections.map(|part| name(&format!("attention.{part}")));
            Ok(Layer {
                query_key_value: Linear::read(&weights, &gemm, &projections, [width, width])?,
                attention_output: linear(attention_output, [width, width])?,
                attention_norm: norm(&name(attention_norm))?,
                intermediate: linear("intermediate.dense", [width, inner])?,
                output: linear("output.dense", [inner, width])?,
                output_norm: norm(&name("output"))?,
            })
        };
        Ok(Self {
            layers: (0..network.num_hidden_layers).map(layer).collect::<Result<_, Error>>()?,
            norm: norm("embeddings")?,
            tokens: weights.table("embeddings.word_embeddings.weight", 1, width)?,
            attention: Attention { width, heads, relative_bias },
            places,
            weights,
            gemm,
        })
    }

    /// The last layer's row for each token of each text. The texts lie end to end, so no time goes to padding.
    pub(crate) fn states(&self, texts: &[Vec<u32>]) -> Result<Vec<f32>, Error> {
        let (gemm, width) = (&self.gemm, self.attention.width);
        let mut states = self.embed(texts)?;
        let mut attended = vec![0.0; states.len()];
        for layer in &self.layers {
            let (projected, mut start) = (layer.query_key_value.apply(gemm, &states), 0);
            for text in texts.iter().filter(|text| !text.is_empty()) {
                let end = start + text.len() * width;
                self.attention.apply(gemm, &projected[3 * start..3 * end], &mut attended[start..end]);
                start = end;
            }
            layer.attention_output.add_to(gemm, &attended, &mut states);
            layer.attention_norm.apply(&mut states);

            let mut inner = layer.intermediate.apply(gemm, &states);
            Gelu {}.map_mut(&mut inner);
            layer.output.add_to(gemm, &inner, &mut states);
            layer.output_norm.apply(&mut states);
        }
        Ok(states)
    }

    fn embed(&self, texts: &[Vec<u32>]) -> Result<Vec<f32>, Error> {
        let mut states = Vec::new();
        for (&token, place) in
            texts.iter().flat_map(|text| text.iter().zip(self.places.chunks(self.attention.width)))
        {
            let token = token as usize;
            if token >= self.tokens.rows() {
                return Err(Error::Tokenizer(format!("the weights have no token {token}").into()));
            }
            let embedding = self.weights.values(&self.tokens, token..token + 1);
            states.extend(embedding.iter().zip(place).map(|(token, place)| token + place));
        }
        self.norm.apply(&mut states);
        Ok(states)
    }
}
