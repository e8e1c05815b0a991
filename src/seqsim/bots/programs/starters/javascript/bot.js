// A bot for all of seqsim's games. It reads a line of JSON, and answers with one.
// Standard output is for answers alone: print anything else with console.error.
const readline = require("node:readline");

const FREE = -2;
const DIRECTIONS = [[0, 1], [1, 0], [1, 1], [1, -1]];

// What a cell is worth to a side: more, the longer the rows of chips that it joins.
function worth(chips, [row, column], side) {
  let total = 0;
  for (const [down, across] of DIRECTIONS) {
    let joined = 0;
    for (const way of [1, -1]) {
      for (let step = way; ; step += way) {
        const chip = chips[row + step * down]?.[column + step * across];
        if (chip !== side && chip !== FREE) break;
        joined++;
      }
    }
    total += joined * joined;
  }
  return total;
}

function score(view, move, parameters) {
  if (!move.cell) return move.do === "take" ? 1 : 0; // A take has no cell, nor has ten-card.
  const next = (view.side + 1) % view.sides;
  const { chips, side } = view;
  return worth(chips, move.cell, side) + parameters.caution * worth(chips, move.cell, next);
}

let parameters;
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") {
    parameters = message.parameters;
    console.log(JSON.stringify({ ready: true }));
  } else if (message.type === "turn") {
    const scores = message.moves.map((move) => score(message.view, move, parameters));
    console.log(JSON.stringify({ id: message.id, move: scores.indexOf(Math.max(...scores)) }));
  }
});
