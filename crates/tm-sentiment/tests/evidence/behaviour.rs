//! The behavioural suite: sentences from `behaviour.txt` that any reader should get right.

use super::*;

/// The sentences that a template stands for.
fn sentences(template: &str) -> Vec<String> {
    let Some((before, rest)) = template.split_once('{') else { return vec![template.into()] };
    let (choices, after) = rest.split_once('}').unwrap();
    choices.split('|').flat_map(|choice| sentences(&format!("{before}{choice}{after}"))).collect()
}

/// Asserts that `evidence` reads 97% of the suite as it is labelled.
pub fn check_behaviour(evidence: &Evidence, name: &str) {
    let (mut expected, mut count, mut wrong) = (Sentiment::Neutral, 0, Vec::new());
    for line in
        include_str!("behaviour.txt").lines().filter(|line| !line.is_empty() && !line.starts_with(';'))
    {
        if let Some(heading) = line.strip_suffix(']') {
            expected = heading.rsplit(' ').next().unwrap().parse().unwrap();
            continue;
        }
        let sentences = sentences(line);
        count += sentences.len();
        wrong.extend(sentences.into_iter().filter(|text| sentiment(evidence, text) != expected));
    }
    println!("{name}: {} of {count} wrong", wrong.len());
    assert!(count > 400 && 100 * wrong.len() <= 3 * count, "{name}: {wrong:#?}");
}

#[test]
fn the_suite_passes_with_no_corpus_and_with_a_synthetic_one() {
    check_behaviour(&learn(&corpus([])).0, "no corpus");
    check_behaviour(&learn(&demo(3000, 1)).0, "the sample");
}
