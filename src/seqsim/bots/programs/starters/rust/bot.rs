//! A bot for all of seqsim's games. It reads a line of JSON, and answers with one.
//! Standard output is for answers alone: print anything else with `eprintln!`.
mod json;

use json::Json;

const FREE: i64 = -2;
const DIRECTIONS: [(i64, i64); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// What a cell is worth to a side: more, the longer the rows of chips that it joins.
fn worth(chips: &Json, cell: &Json, side: i64) -> f64 {
    let (row, column) = (cell.at(0).whole(), cell.at(1).whole());
    let joined = |down: i64, across: i64| {
        (1..)
            .map(|step| chips.at(row + step * down).at(column + step * across))
            .take_while(|chip| !chip.is_null() && [side, FREE].contains(&chip.whole()))
            .count()
    };
    DIRECTIONS
        .iter()
        .map(|&(down, across)| (joined(down, across) + joined(-down, -across)).pow(2) as f64)
        .sum()
}

fn score(view: &Json, choice: &Json, parameters: &Json) -> f64 {
    let (cell, chips) = (choice.get("cell"), view.get("chips"));
    if cell.is_null() {
        // A take has no cell, nor has ten-card.
        return if choice.get("do").text() == "take" { 1.0 } else { 0.0 };
    }
    let side = view.get("side").whole();
    let next = (side + 1) % view.get("sides").whole();
    worth(chips, cell, side) + parameters.get("caution").number() * worth(chips, cell, next)
}

fn choose(view: &Json, moves: &[Json], parameters: &Json) -> usize {
    let scores: Vec<f64> = moves.iter().map(|choice| score(view, choice, parameters)).collect();
    (0..scores.len()).fold(0, |best, index| if scores[index] > scores[best] { index } else { best })
}

fn main() {
    let mut parameters = Json::Null;
    for line in std::io::stdin().lines() {
        let message = Json::parse(&line.unwrap());
        // `println!` flushes at the end of each line.
        if message.get("type").text() == "hello" {
            parameters = message.get("parameters").clone();
            println!(r#"{{"ready": true}}"#);
        } else if message.get("type").text() == "turn" {
            let best = choose(message.get("view"), message.get("moves").items(), &parameters);
            println!(r#"{{"id": {}, "move": {best}}}"#, message.get("id").whole());
        }
    }
}
