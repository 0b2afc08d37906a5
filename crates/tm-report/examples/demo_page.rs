//! Writes the page for the demo sample to `demo.html`.

use tm_corpus::{Corpus, sample};
use tm_models::Mstm;
use tm_report::{PageOptions, Report};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let posts = || sample::generate(10_000, 0);
    let model = Mstm::params(sample::TOPICS).fit(&Corpus::from_texts(posts())?)?;
    let options = PageOptions::default().title("A synthetic sample");
    Report::builder(&model).read(posts())?.save_page("demo.html", &options)?;
    Ok(())
}
