// A bot for all of seqsim's games. It reads a line of JSON, and answers with one.
// Standard output is for answers alone: print anything else to std::cerr.
#include <algorithm>
#include <iostream>

#include "json.hpp"

const int FREE = -2;
const int DIRECTIONS[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

// What a cell is worth to a side: more, the longer the rows of chips that it joins.
int worth(const Json& chips, const Json& cell, int side) {
    int row = cell[0].whole(), column = cell[1].whole(), total = 0;
    for (auto [down, across] : DIRECTIONS) {
        int joined = 0;
        for (int way : {1, -1}) {
            for (int step = way;; step += way) {
                const Json& chip = chips[row + step * down][column + step * across];
                if (chip.is_null || (chip.whole() != side && chip.whole() != FREE)) break;
                joined++;
            }
        }
        total += joined * joined;
    }
    return total;
}

double score(const Json& view, const Json& move, const Json& parameters) {
    const Json &cell = move["cell"], &chips = view["chips"];
    if (cell.is_null) return move["do"].text == "take" ? 1 : 0;  // A take has no cell, nor has ten-card.
    int side = view["side"].whole(), next = (side + 1) % view["sides"].whole();
    return worth(chips, cell, side) + parameters["caution"].number * worth(chips, cell, next);
}

int main() {
    std::ios::sync_with_stdio(false);
    Json parameters;
    for (std::string line; std::getline(std::cin, line);) {
        Json message = Json::parse(line);
        if (message["type"].text == "hello") {
            parameters = message["parameters"];
            std::cout << "{\"ready\": true}" << std::endl;  // std::endl flushes.
        } else if (message["type"].text == "turn") {
            std::vector<double> scores;
            for (const Json& move : message["moves"].items) {
                scores.push_back(score(message["view"], move, parameters));
            }
            auto best = std::max_element(scores.begin(), scores.end()) - scores.begin();
            std::cout << "{\"id\": " << message["id"].whole() << ", \"move\": " << best << "}"
                      << std::endl;
        }
    }
}
