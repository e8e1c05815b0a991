//! Reads seqsim's messages, which it trusts to be sound.

/// A key or an index that is not there gives `Null`. Text keeps its escapes, such as `\u00e9`.
#[derive(Clone, Debug)]
pub enum Json {
    Null,
    Number(f64), // 1 for true, and 0 for false.
    Text(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn parse(mut line: &str) -> Json {
        read(&mut line)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Json::Null)
    }

    pub fn number(&self) -> f64 {
        if let Json::Number(number) = self { *number } else { panic!("{self:?} is no number") }
    }

    pub fn whole(&self) -> i64 {
        self.number() as i64
    }

    pub fn text(&self) -> &str {
        if let Json::Text(text) = self { text } else { panic!("{self:?} is no text") }
    }

    pub fn items(&self) -> &[Json] {
        if let Json::Array(items) = self { items } else { &[] }
    }

    pub fn at(&self, index: i64) -> &Json {
        self.items().get(index as usize).unwrap_or(&Json::Null)
    }

    pub fn get(&self, key: &str) -> &Json {
        let entries = if let Json::Object(entries) = self { entries } else { return &Json::Null };
        entries.iter().find(|entry| entry.0 == key).map_or(&Json::Null, |entry| &entry.1)
    }
}

/// Passes any separators, and then this sign if it is next.
fn skips(rest: &mut &str, sign: char) -> bool {
    *rest = rest.trim_start_matches([',', ':', ' ']);
    rest.strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn read_text(rest: &mut &str) -> String {
    let mut end = 0;
    while rest.as_bytes()[end] != b'"' {
        end += if rest.as_bytes()[end] == b'\\' { 2 } else { 1 };
    }
    let text = rest[..end].to_string();
    *rest = &rest[end + 1..];
    text
}

fn read(rest: &mut &str) -> Json {
    if skips(rest, '"') {
        Json::Text(read_text(rest))
    } else if skips(rest, '[') {
        let mut items = Vec::new();
        while !skips(rest, ']') {
            items.push(read(rest));
        }
        Json::Array(items)
    } else if skips(rest, '{') {
        let mut entries = Vec::new();
        while skips(rest, '"') {
            entries.push((read_text(rest), read(rest)));
        }
        skips(rest, '}');
        Json::Object(entries)
    } else {
        let (word, after) = rest.split_at(rest.find([',', ']', '}', ' ']).unwrap());
        *rest = after;
        match word {
            "null" => Json::Null,
            "true" => Json::Number(1.0),
            "false" => Json::Number(0.0),
            _ => Json::Number(word.parse().unwrap()),
        }
    }
}
