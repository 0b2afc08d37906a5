//! Progress bars. They are drawn only if standard error is a terminal, and leave nothing behind.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tm_corpus::Corpus;
use tm_models::{Model, Params, Trainer};

/// A count of the rows that have been read.
pub fn counter() -> ProgressBar {
    ProgressBar::no_length()
        .with_style(style("{spinner} {human_pos} rows"))
        .with_finish(ProgressFinish::AndClear)
}

/// Trains a model to the end.
pub fn fit(params: &Params, corpus: &Corpus) -> Result<Model> {
    let (mut trainer, bar) = (params.start(corpus)?, SweepBar::new());
    while bar.step(&mut trainer)? {}
    Ok(trainer.finish()?)
}

/// The vectors of `texts`.
#[cfg(feature = "encoder")]
pub fn encode(encoder: &tm_encoder::Encoder, texts: &[&str]) -> Result<ndarray::Array2<f32>> {
    crate::output::note(format_args!("encoding {} texts", texts.len()));
    let style = style("{bar:20} {human_pos} of {human_len} texts, {eta} left");
    let bar = ProgressBar::new(texts.len() as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    Ok(encoder.encode_with(texts, |progress| bar.set_position(progress.done as u64))?)
}

/// A spinner while a run's length is unknown, and then a bar.
pub struct SweepBar(ProgressBar);

impl SweepBar {
    pub fn new() -> Self {
        let style = style("{spinner} sweep {pos}, {elapsed}{wide_msg}");
        Self(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
    }

    /// Makes a sweep and shows it, or says that the run is over.
    pub fn step(&self, trainer: &mut Trainer<'_>) -> Result<bool> {
        let Some(progress) = trainer.step()? else { return Ok(false) };
        self.0.set_position(progress.sweep);
        if let (None, Some(sweeps)) = (self.0.length(), trainer.planned_sweeps()) {
            self.0.set_style(style("{bar:20} sweep {pos} of {len}, {elapsed}{wide_msg}"));
            self.0.set_length(sweeps);
        }
        if let Some(log_likelihood) = progress.log_likelihood {
            self.0.set_message(format!(", log-likelihood {log_likelihood:.3}"));
        }
        Ok(true)
    }

    /// Takes the bar away while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }
}

fn style(template: &'static str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates in this file are valid")
}
