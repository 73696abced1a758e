//! Progress on standard error. It shows only on a terminal, and leaves nothing behind.

use indicatif::{ProgressBar, ProgressStyle};

pub fn bar(work: &'static str, total: u64) -> ProgressBar {
    styled(ProgressBar::new(total), work, "{msg} [{bar:30}] {percent}%, {eta} left")
}

/// For work of unknown length.
pub fn counter(work: &'static str) -> ProgressBar {
    styled(ProgressBar::no_length(), work, "{msg}: {human_pos}")
}

pub fn over<'a, T>(work: &'static str, items: &'a [T]) -> impl Iterator<Item = &'a T> {
    bar(work, items.len() as u64).wrap_iter(items.iter())
}

fn styled(bar: ProgressBar, work: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style.progress_chars("=> ")).with_message(work)
}
