//! The counterpart of the paper's figure 1: Spearman's rho against the number of topics.

use std::fmt::{Error, Write};

use crate::paper::{BACKGROUNDS, TOPICS};

const PANEL_WIDTH: usize = 300;
const COLOURS: [&str; 3] = ["#0072b2", "#d55e00", "#009e73"];

/// A set's name, and for each background its rho at each of [`TOPICS`].
pub type Panel = (&'static str, Vec<Vec<f64>>);

pub fn svg(panels: &[Panel]) -> Result<String, Error> {
    let mut svg = String::new();
    let width = PANEL_WIDTH * panels.len();
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} 290" font-family="sans-serif" font-size="11" text-anchor="middle">"#
    )?;
    writeln!(svg, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    for (number, (name, curves)) in panels.iter().enumerate() {
        let left = (number * PANEL_WIDTH + 45) as f64;
        let x = |topics: usize| left + 235.0 * (topics as f64 / 2.0).ln() / 250_f64.ln();
        let y = |rho: f64| 205.0 - 250.0 * rho;
        writeln!(svg, r#"<text x="{:.0}" y="16" font-weight="bold">{name}: Spearman's ρ</text>"#, x(32))?;
        for rho in (-1..=7).map(|tenths| f64::from(tenths) / 10.0) {
            writeln!(svg, r##"<path d="M{left} {:.0}h235" stroke="#ddd"/>"##, y(rho))?;
            writeln!(svg, r#"<text x="{}" y="{:.0}">{rho:.1}</text>"#, left - 16.0, y(rho) + 4.0)?;
        }
        for topics in TOPICS {
            writeln!(svg, r#"<text x="{:.0}" y="245">{topics}</text>"#, x(topics))?;
        }
        writeln!(svg, r#"<text x="{:.0}" y="260">topics</text>"#, x(32))?;
        for (curve, colour) in curves.iter().zip(COLOURS) {
            let points: String =
                TOPICS.iter().zip(curve).map(|(&t, &rho)| format!("{:.1},{:.1} ", x(t), y(rho))).collect();
            writeln!(svg, r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#)?;
        }
    }
    for (number, ((name, _), colour)) in BACKGROUNDS.iter().zip(COLOURS).enumerate() {
        writeln!(
            svg,
            r#"<text x="{}" y="282" fill="{colour}">— {name}</text>"#,
            width / 2 + 130 * number - 130
        )?;
    }
    Ok(svg + "</svg>\n")
}
