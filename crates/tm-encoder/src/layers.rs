//! The parts of a transformer, on RTen's kernels. Activations are rows of one slice, a row for each token.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::{Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::Error;
use crate::weights::Weights;

const FITS: &str = "every tensor's shape is checked as it is read";

type Matrix<'a> = NdTensorView<'a, f32, 2>;

fn view(values: &[f32], shape: [usize; 2], strides: [usize; 2]) -> Matrix<'_> {
    Matrix::from_slice_with_strides(shape, values, strides).expect(FITS)
}

fn multiply(gemm: &GemmExecutor, product: &mut [f32], a: Matrix<'_>, b: Matrix<'_>, alpha: f32) {
    let options = GemmOptions { alpha, beta: 0.0, ..Default::default() };
    gemm.gemm(product, GemmInputA::Unpacked(a), GemmInputB::Unpacked(b), options).expect(FITS);
}

pub(crate) struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    /// One layer whose outputs are those of all the `names`, side by side.
    pub(crate) fn read(
        weights: &Weights,
        gemm: &GemmExecutor,
        names: &[String],
        [inputs, outputs]: [usize; 2],
    ) -> Result<Self, Error> {
        let (mut weight, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weight.extend(weights.matrix(&format!("{name}.weight"), outputs, inputs)?);
            bias.extend(weights.matrix(&format!("{name}.bias"), 1, outputs)?);
        }
        Ok(Self { weight: gemm.prepack_b(view(&weight, [inputs, bias.len()], [1, inputs])), bias, inputs })
    }

    pub(crate) fn apply(&self, gemm: &GemmExecutor, input: &[f32]) -> Vec<f32> {
        let mut output = vec![0.0; input.len() / self.inputs * self.bias.len()];
        self.add_to(gemm, input, &mut output);
        output
    }

    /// With the layer's input as its `output`, this is a residual connection.
    pub(crate) fn add_to(&self, gemm: &GemmExecutor, input: &[f32], output: &mut [f32]) {
        let input =
            GemmInputA::Unpacked(view(input, [input.len() / self.inputs, self.inputs], [self.inputs, 1]));
        let options =
            GemmOptions { beta: 1.0, bias: Some(BiasVector::Row(&self.bias)), ..Default::default() };
        gemm.gemm(output, input, GemmInputB::Packed(&self.weight), options).expect(FITS);
    }
}

pub(crate) struct LayerNorm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub(crate) fn read(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Result<Self, Error> {
        let read = |part| weights.matrix(&format!("{name}.LayerNorm.{part}"), 1, width);
        Ok(Self { weight: read("weight")?, bias: read("bias")?, epsilon })
    }

    pub(crate) fn apply(&self, states: &mut [f32]) {
        for row in states.chunks_mut(self.weight.len()) {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + self.epsilon).sqrt(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

/// Scaled dot-product attention within one text.
pub(crate) struct Attention {
    pub(crate) width: usize,
    pub(crate) heads: usize,
    /// MPNet's term for each head in each [`bucket`] of distances.
    pub(crate) relative_bias: Option<Vec<f32>>,
}

impl Attention {
    pub(crate) const BUCKETS: usize = 32;

    /// A row of `projected` is a token's query, key and value.
    pub(crate) fn apply(&self, gemm: &GemmExecutor, projected: &[f32], output: &mut [f32]) {
        let (tokens, size, stride) = (output.len() / self.width, self.width / self.heads, 3 * self.width);
        let (mut scores, mut mixed) = (vec![0.0; tokens * tokens], vec![0.0; tokens * size]);
        for head in 0..self.heads {
            let [queries, keys, values] = [0, 1, 2].map(|part| &projected[part * self.width + head * size..]);
            let (queries, keys) =
                (view(queries, [tokens, size], [stride, 1]), view(keys, [size, tokens], [1, stride]));
            multiply(gemm, &mut scores, queries, keys, 1.0 / (size as f32).sqrt());
            for (query, scores) in scores.chunks_mut(tokens).enumerate() {
                if let Some(bias) = &self.relative_bias {
                    let bias = |key| bias[bucket(query, key) * self.heads + head];
                    scores.iter_mut().enumerate().for_each(|(key, score)| *score += bias(key));
                }
                Softmax::new_mut(scores).dispatch();
            }
            let values = view(values, [tokens, size], [stride, 1]);
            multiply(gemm, &mut mixed, view(&scores, [tokens, tokens], [tokens, 1]), values, 1.0);
            for (row, mixed) in output.chunks_mut(self.width).zip(mixed.chunks(size)) {
                row[head * size..][..size].copy_from_slice(mixed);
            }
        }
    }
}

/// Each direction has a bucket for each distance under 8, and then eight that each reach √2 times as far.
fn bucket(query: usize, key: usize) -> usize {
    let distance = query.abs_diff(key);
    let place = if distance < 8 { distance } else { (2 + (distance * distance).ilog2() as usize).min(15) };
    place + usize::from(key > query) * Attention::BUCKETS / 2
}
