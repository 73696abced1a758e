//! Stored text comes from an application's users. It must not move the cursor, reorder a line or hide in one.

use std::{borrow::Cow, io};

use serde_json::ser::Formatter;

/// Control characters, and the invisible ones that steer or pad text. The report's script has the same list.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{AD}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFB}' | '\u{E0000}'..='\u{E007F}')
}

pub fn escape(text: &str) -> Cow<'_, str> {
    replace_hidden(text, |hidden, escaped| escaped.extend(hidden.escape_default()))
}

/// Compact JSON, in which hidden characters are escapes too.
pub struct JsonEscapes;

impl Formatter for JsonEscapes {
    fn write_string_fragment<W: ?Sized + io::Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        let text = replace_hidden(fragment, |hidden, escaped| match hidden {
            // Those in a string have been escaped, so these are the white space of a stored value.
            '\n' | '\r' | '\t' => escaped.push(' '),
            _ => escaped.extend(hidden.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        });
        writer.write_all(text.as_bytes())
    }

    fn write_raw_fragment<W: ?Sized + io::Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        self.write_string_fragment(writer, fragment)
    }
}

fn replace_hidden(text: &str, replace: impl Fn(char, &mut String)) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) { replace(character, &mut escaped) } else { escaped.push(character) }
    }
    escaped.into()
}
