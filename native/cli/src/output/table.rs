//! Columns of text.

use unicode_width::UnicodeWidthStr;

use super::escape;

/// A longer cell pushes the rest of its own row aside. It is not cut, since an id is there to be copied.
const WIDEST_COLUMN: usize = 48;

#[derive(Default)]
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn row<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = T>) {
        self.rows.push(cells.into_iter().map(|cell| escape(cell.as_ref()).into_owned()).collect());
    }

    /// Adds a label with its value, if there is one.
    pub fn fact(&mut self, label: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.row([label, &value.to_string()]);
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let width = |column: usize| {
            let widths = self.rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width());
            widths.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..columns).map(width).collect();
        self.rows.iter().map(move |row| {
            let padded =
                |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + 2);
            row.iter().zip(&widths).map(padded).collect::<String>().trim_end().to_owned()
        })
    }
}
