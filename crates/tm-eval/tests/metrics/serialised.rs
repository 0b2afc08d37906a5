//! Results come back from JSON as they were, and go under the command line's names.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json, to_value};
use tm_eval::{Confusion, Estimator, Perplexity, Windows, agreement, coherence, window_coherence};

#[track_caller]
pub fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(result: &T) -> Value {
    let value = to_value(result).unwrap();
    assert_eq!(&from_value::<T>(value.clone()).unwrap(), result);
    value
}

#[test]
fn perplexity() {
    for estimator in
        [Estimator::Exact, Estimator::LeftToRight { particles: 7 }, Estimator::Other("AIS".into())]
    {
        let mut perplexity = Perplexity::new(estimator.clone());
        assert_eq!(round_trip(&perplexity)["perplexity"], Value::Null);
        perplexity.add(-3.0, 3, 1).unwrap();
        let mut value = round_trip(&perplexity);
        assert_eq!(value["perplexity"], 1.0_f64.exp());
        assert_eq!(value["estimator"], estimator.to_string());
        value["log_likelihood"] = json!(5.0);
        assert!(from_value::<Perplexity>(value).is_err());
    }
}

#[test]
fn confusion() {
    let value = round_trip(&Confusion::new(&[1, 1, 2, 2], &[1, 3, 2, 2]).unwrap());
    assert_eq!(
        (&value["accuracy"], &value["confusion"]["1"]),
        (&json!(0.75), &json!({"1": 1, "2": 0, "3": 1}))
    );
    assert_eq!(value["intervals"]["accuracy"][1], 1.0);
    for counts in [json!({}), json!({"1": {"1": 0}}), json!({"1": {"1": u64::MAX, "2": 1}})] {
        assert!(from_value::<Confusion<u8>>(json!({ "confusion": counts })).is_err());
    }
}

#[test]
fn topics() {
    let (topics, documents) = ([vec![0, 1], vec![]], [[0, 1], [1, 2]]);
    assert_eq!(round_trip(&coherence(&topics, documents).unwrap())["topics"][1]["pairs"], 0);
    assert!(round_trip(&window_coherence(&topics, documents, Windows::default()).unwrap())["c_v"].is_f64());
    assert_eq!(round_trip(&agreement(&topics, &topics).unwrap())["mean"], 1.0);
}
