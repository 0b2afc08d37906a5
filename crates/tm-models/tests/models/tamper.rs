//! Files whose contents were changed and whose checksum was then made right, so that they reach the parser.
//! The fuzz target `model_files` shares this module.

use tm_corpus::{Corpus, Lexicon, Post};
use tm_models::{Checkpoint, Family, Model, Params};

const HEADER_BYTES: usize = 24;

/// A small run of each family, with the files that it saves.
pub struct Originals {
    corpus: Corpus,
    runs: Vec<(Params, [Vec<u8>; 2])>,
}

impl Originals {
    pub fn new() -> Self {
        // No stop words and a short lexicon, so that most bytes are the model's own.
        let posts =
            ["good rain #wet", "bad train", "rain train #rail"].map(|text| Post::from(text).by(&text[..1]));
        let cleanup = tm_corpus::Cleanup::pretokenized();
        let corpus = Corpus::builder().cleanup(cleanup).min_count(1).build(posts).unwrap();
        let lexicon = Lexicon::from_pairs([("good", 2.0), ("bad", -2.0)]).unwrap();
        let run = |family: &Family, params: Params| {
            let params =
                if family.has_sentiment() { params.lexicon(lexicon.clone()) } else { params }.sweeps(12);
            let (mut trainer, [mut model, mut checkpoint]) =
                (params.start(&corpus).unwrap(), [vec![], vec![]]);
            (0..10).for_each(|_| _ = trainer.step().unwrap());
            trainer.checkpoint().write_to(&mut checkpoint).unwrap();
            trainer.finish().unwrap().write_to(&mut model).unwrap();
            (params, [model, checkpoint])
        };
        let runs = Family::ALL
            .iter()
            .flat_map(|family| [run(family, family.paper(2)), run(family, family.params(2))]);
        let runs = runs.collect();
        Self { corpus, runs }
    }

    /// Sets bytes of one of the files, loads it, and uses what loads. Says whether it did load.
    pub fn try_edited(&self, file: usize, edits: impl IntoIterator<Item = (usize, u8)>) -> bool {
        let ((params, files), is_checkpoint) = (&self.runs[file / 2 % self.runs.len()], file % 2 == 1);
        let mut bytes = files[file % 2].clone();
        let end = bytes.len() - 4;
        edits.into_iter().for_each(|(at, byte)| bytes[HEADER_BYTES + at % (end - HEADER_BYTES)] = byte);
        seal(&mut bytes);
        let model = if is_checkpoint {
            Checkpoint::read_from(&bytes[..]).and_then(|checkpoint| {
                let mut trainer = params.resume(&self.corpus, checkpoint)?;
                (0..20).try_for_each(|_| trainer.step().map(drop))?;
                assert_eq!(trainer.step()?, None, "a run of 12 sweeps goes on");
                trainer.finish()
            })
        } else {
            Model::read_from(&bytes[..])
        };
        model.map(|model| self.exercise(&model)).is_ok()
    }

    fn exercise(&self, model: &Model) {
        let inference = model.infer_post(&Post::from("good rain not bad #wet").by("g"));
        let sentiments = inference.sentiment.iter().flat_map(|sentiment| &sentiment.probabilities);
        assert!(
            inference.distribution.iter().chain(sentiments).all(|value| value.is_finite()),
            "{inference:?}"
        );
        assert!(model.topics().iter().all(|topic| topic.share.is_finite()));
        assert!(model.placements().flatten().all(|placement| placement.topic < model.topic_count()));
        assert!(model.phi(0).is_some_and(|phi| phi.sum().is_finite()));
        assert!(!model.likelihood(&self.corpus).is_ok_and(|found| found.log_likelihood.is_nan()));
        _ = model.updating(0.5).sweeps(2).fit(&self.corpus);
    }
}

/// Makes the checksum right.
pub fn seal(file: &mut [u8]) {
    let (contents, checksum) = file.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(contents).to_le_bytes();
}
