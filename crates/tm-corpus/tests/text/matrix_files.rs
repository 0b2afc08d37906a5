//! UCI bag-of-words and Matrix Market files.

use std::error::Error;
use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::NamedTempFile;
use tm_corpus::{Corpus, CorpusError};

use crate::ids::documents;

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

fn uci(bytes: impl AsRef<[u8]>) -> Result<Corpus, CorpusError> {
    Corpus::from_uci(file(bytes), None)
}

fn named(vocabulary: &str) -> Result<Corpus, CorpusError> {
    Corpus::from_uci(file(UCI), Some(file(vocabulary).path()))
}

fn market(rest: &str) -> Result<Corpus, CorpusError> {
    Corpus::from_matrix_market(file(format!("%%MatrixMarket matrix {rest}")), None)
}

const UCI: &str = "3\n2\n3\n1 1 2\n1 2 1\n3 1 1\n";

#[test]
fn every_form_gives_the_same_corpus() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(UCI.as_bytes()).unwrap();
    let forms = [
        uci(UCI),
        uci(gzip.finish().unwrap()),
        uci("\u{FEFF}3    \r\n2\r\n3\r\n\r\n3\t1\t1\r\n1 2 1\r\n1 1 2"),
        market("coordinate integer general\n% a comment\n\n3 2 3\n1 1 2\n3 1 1\n1 2 1\n"),
        market("Coordinate REAL General\n3 2 4   \n1 1 2.0e+00\n1 2 1.\n2 2 0\n3 1 1\n"),
        market("coordinate pattern general\n3 2 4\n1 1\n1 1\n1 2\n3 1\n"),
        market("array integer general\n3 2\n2\n0\n1\n1\n0\n0\n"),
    ];
    for corpus in forms {
        assert_eq!(corpus.unwrap(), Corpus::from_ids([vec![0, 0, 1], vec![], vec![0]], 1..=2).unwrap());
    }
}

#[test]
fn a_symmetric_matrix_is_mirrored() {
    for rest in ["coordinate integer symmetric\n2 2 2\n1 1 1\n2 1 2", "array real symmetric\n2 2\n1\n2\n0"] {
        assert_eq!(documents(&market(rest).unwrap()), [vec![0, 1, 1], vec![0, 0]]);
    }
}

#[test]
fn a_vocabulary_names_the_words_line_by_line() {
    assert!(named("% off\r\n#tag\r\nunused\r\n\r\n").unwrap().words().iter().eq(["% off", "#tag", "unused"]));
}

#[test]
fn refusals_name_the_line_and_the_cause() {
    let cases = [
        (uci(""), "line 1: expected the number of documents, but the file ends"),
        (uci("1 1 2"), "line 1: expected the number of documents, found \"1 1 2\""),
        (uci("1\n99999999999\n0"), "line 2: 99999999999 words are over the limit"),
        (uci("1\n1\n2\n1 1 1\n"), "line 5: expected a document, a word and a count, but the file ends"),
        (uci("1\n1\n0\n1 1 1\n"), "line 4: there are more entries"),
        (uci("1\n1\n1\n1 0 1"), "line 4: the word must be from 1 to 1, not \"0\""),
        (uci("1\n1\n1\n1 1 0.5"), "line 4: a count must be a whole number"),
        (uci(format!("1\n1\n99\n{}", "1 1 2000000\n".repeat(99))), "line 37: the counts pass the limit"),
        (uci("1".repeat(70_000)), "line 1: the line is over the limit"),
        (uci(b"1\n\xff"), "line 2: the line is not UTF-8"),
        (market("coordinate complex general"), "line 1: `coordinate complex` is no matrix of counts"),
        (market("array real skew-symmetric"), "line 1: a matrix of counts is general or symmetric"),
        (market("array real symmetric\n%\n2 3"), "line 3: a symmetric matrix must be square"),
        (
            market("coordinate real symmetric\n2 2 1\n1 2 1"),
            "line 3: a symmetric matrix has no entries above",
        ),
        (named("a\n"), "line 2: the file ends after 1 of the matrix's 2 words"),
        (named("a\n\nb\n"), "line 2: a word is missing"),
        (named("a\nb\na\n"), "line 3: \"a\" is on line 1 too"),
    ];
    for (result, cause) in cases {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let missing = Corpus::from_uci("no/such/file", None).unwrap_err();
    assert!(missing.to_string().contains("no/such/file") && missing.source().is_some());
}

const FIELDS: [&str; 14] =
    ["", "0", "1", "2", "7", "-1", "1e3", "nan", "inf", "4294967297", "%", "\n", "é", "symmetric"];
const VALID: [&str; 4] = [
    UCI,
    "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 2\n2 1 1\n",
    "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n",
    "%%MatrixMarket matrix array integer general\n2 2\n1\n0\n3\n1\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3_000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_gives_a_sound_corpus_or_a_line_of_its_own(
        valid in prop::sample::select(&VALID[..]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&FIELDS[..])), 1..4),
    ) {
        let mut fields: Vec<_> = valid.split_inclusive([' ', '\n']).map(String::from).collect();
        for (at, new) in changes {
            let field = at.get_mut(&mut fields);
            field.replace_range(..field.len() - 1, new);
        }
        let text = fields.concat();
        match if valid == UCI { uci(&text) } else { Corpus::from_matrix_market(file(&text), None) } {
            Ok(corpus) => {
                prop_assert!(documents(&corpus).concat().iter().all(|&id| (id as usize) < corpus.words().len()));
            }
            Err(CorpusError::Malformed { line, .. }) => prop_assert!(line <= text.lines().count() as u64 + 1),
            Err(other) => prop_assert!(false, "{other}"),
        }
    }
}
