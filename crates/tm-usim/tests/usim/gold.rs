use tm_usim::{Error, Pair, Pairs, Rating, Usage, UsageModel};

fn pair(number: usize) -> Pair {
    Pair::new("bar", "0", number.to_string())
}

/// Each annotator's ratings of the pairs from 0 on. With `batches`, each five pairs are one.
fn rated(annotators: &[(&str, &[u8])], batches: bool) -> Pairs {
    let mut pairs = Pairs::default();
    for &(name, ratings) in annotators {
        for (number, &value) in ratings.iter().enumerate() {
            let batch = batches.then_some(["first", "second"][number / 5]);
            pairs.rate(pair(number), Rating { value: value.into(), annotator: Some(name), batch }).unwrap();
        }
    }
    pairs
}

#[test]
fn agreement_is_weighted_by_shared_pairs() {
    // a with b: 1 - 6 * 2 / (5 * 24) = 0.9 over five pairs. Each with c: -1 over three.
    let pairs = rated(&[("a", &[1, 2, 3, 4, 5]), ("b", &[1, 2, 3, 5, 4]), ("c", &[3, 2, 1])], false);
    assert!((pairs.agreement().unwrap().unwrap() - (0.9 * 5.0 - 6.0) / 11.0).abs() < 1e-12);
    assert_eq!(rated(&[("a", &[1, 2, 3])], false).agreement().unwrap(), None);
}

#[test]
fn outliers_go_by_the_papers_rules() {
    let truth: &[u8] = &[1, 1, 1, 1, 2, 3, 4, 5, 5, 5];
    let kept = |ratings: &[u8], batches| {
        let mut annotators = Vec::from(["a", "b", "c", "d", "e", "f", "g"].map(|name| (name, truth)));
        annotators.push(("tested", ratings));
        rated(&annotators, batches).without_outliers().unwrap().rating_count() - 70
    };
    assert_eq!(kept(truth, true), 10);
    assert_eq!(kept(&[5, 5, 5, 5, 4, 3, 2, 1, 1, 1], false), 0, "a negative correlation");
    assert_eq!(kept(&truth[..8], true), 5, "an incomplete batch");
    let one_plausible = [4, 4, 4, 5, 4, 3, 4, 5, 5, 5];
    assert_eq!(kept(&one_plausible, true), 5);
    assert_eq!(kept(&one_plausible, false), 10);
    assert_eq!(kept(&[3, 4, 4, 5, 4, 3, 4, 5, 5, 4], true), 10, "two in five are plausible");
}

/// Takes a text for an angle.
struct Angles;

impl UsageModel for Angles {
    fn vector(&self, usage: Usage) -> Result<Vec<f32>, Error> {
        let degrees: f32 = usage.text.parse().map_err(|_| Error::UnknownLemma(usage.lemma.into()))?;
        Ok(vec![degrees.to_radians().cos(), degrees.to_radians().sin()])
    }
}

#[test]
fn evaluation_ranks_overall_and_by_lemma() {
    let table = "Lemma;Text1;Text2;Rating\nup;0;10;6\nup;0;20;5\nUp;0;30;4,0\n\
                 down;0;40;1\ndown;0;50;2\ndown;0;60;3\ndown;0;x;3\ndown;0;70;\ndown;0;80;NA\ndown;0;90;NaN\n";
    let evaluation = Pairs::read(table.as_bytes(), &Default::default()).unwrap().evaluate(&Angles);
    let rho = |score: tm_usim::Score| score.spearman.unwrap().coefficient;
    assert_eq!([rho(evaluation.lemmas["up"]), rho(evaluation.lemmas["down"])], [1.0, -1.0]);
    assert!((rho(evaluation.overall) - (1.0 - 6.0 * 8.0 / 210.0)).abs() < 1e-12);
    assert_eq!((evaluation.overall.pairs, evaluation.skipped), (6, 1));
}

#[test]
fn a_bad_table_is_refused_with_its_cause() {
    for (table, cause) in [
        ("lemma,text1,text2,rating\nbar,a,b,1\nbar,a,c,high\n", "\"high\" in data row 2"),
        ("lemma,text1,text2,rating\nbar,a,b,inf\n", "\"inf\" in data row 1"),
        ("lemma,text1\nbar,a\n", "text2"),
    ] {
        let error = Pairs::read(table.as_bytes(), &Default::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_pair_with_an_empty_text_keeps_its_place() {
    let table = "lemma,text1,text2\nbar,,a bar\nbar,a bar,\n,a bar,a bar\n";
    assert_eq!(Pairs::read(table.as_bytes(), &Default::default()).unwrap().as_slice().len(), 3);
}
