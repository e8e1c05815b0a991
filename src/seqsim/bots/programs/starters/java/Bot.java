import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/**
 * A bot for all of seqsim's games. It reads a line of JSON, and answers with one.
 * Standard output is for answers alone: print anything else to System.err.
 */
public class Bot {
    static final int FREE = -2;
    static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

    /** What a cell is worth to a side: more, the longer the rows of chips that it joins. */
    static int worth(Json chips, Json cell, int side) {
        int row = cell.at(0).whole(), column = cell.at(1).whole(), total = 0;
        for (int[] direction : DIRECTIONS) {
            int joined = 0;
            for (int way = -1; way <= 1; way += 2) {
                for (int step = way; ; step += way) {
                    Json chip = chips.at(row + step * direction[0]).at(column + step * direction[1]);
                    if (chip.isNull() || (chip.whole() != side && chip.whole() != FREE)) break;
                    joined++;
                }
            }
            total += joined * joined;
        }
        return total;
    }

    static double score(Json view, Json move, Json parameters) {
        Json cell = move.get("cell"), chips = view.get("chips");
        if (cell.isNull()) { // A take has no cell, nor has ten-card.
            return move.get("do").text().equals("take") ? 1 : 0;
        }
        int side = view.get("side").whole(), next = (side + 1) % view.get("sides").whole();
        double caution = parameters.get("caution").number();
        return worth(chips, cell, side) + caution * worth(chips, cell, next);
    }

    static int choose(Json view, Json moves, Json parameters) {
        int best = 0;
        double bestScore = Double.NEGATIVE_INFINITY;
        for (int index = 0; index < moves.size(); index++) {
            double score = score(view, moves.at(index), parameters);
            if (score > bestScore) {
                best = index;
                bestScore = score;
            }
        }
        return best;
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Json parameters = null;
        for (String line; (line = input.readLine()) != null; ) {
            Json message = Json.parse(line);
            if (message.get("type").text().equals("hello")) {
                parameters = message.get("parameters");
                System.out.println("{\"ready\": true}");
            } else if (message.get("type").text().equals("turn")) {
                int move = choose(message.get("view"), message.get("moves"), parameters);
                long id = (long) message.get("id").number();
                System.out.println("{\"id\": " + id + ", \"move\": " + move + "}");
            }
            System.out.flush();
        }
    }
}
