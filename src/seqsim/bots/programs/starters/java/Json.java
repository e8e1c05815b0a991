import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A value in one of seqsim's messages. A key or an index that is not there gives null. */
final class Json {
    private static final Json NULL = new Json(null);
    private final Object value;

    private Json(Object value) { this.value = value; }

    static Json parse(String line) { return new Parser(line).value(); }

    boolean isNull() { return value == null; }
    boolean isTrue() { return Boolean.TRUE.equals(value); }
    double number() { return (Double) value; }
    int whole() { return (int) number(); }
    String text() { return (String) value; }
    int size() { return value instanceof List ? ((List<?>) value).size() : 0; }

    Json at(int index) {
        return 0 <= index && index < size() ? (Json) ((List<?>) value).get(index) : NULL;
    }

    Json get(String key) {
        Object found = value instanceof Map ? ((Map<?, ?>) value).get(key) : null;
        return found == null ? NULL : (Json) found;
    }

    /** It trusts its input to be sound. */
    private static final class Parser {
        private final String line;
        private int place;

        Parser(String line) { this.line = line; }

        Json value() {
            if (skips('"')) return new Json(text());
            if (skips('[')) {
                List<Json> items = new ArrayList<>();
                while (!skips(']')) items.add(value());
                return new Json(items);
            }
            if (skips('{')) {
                Map<String, Json> entries = new HashMap<>();
                while (!skips('}')) entries.put(value().text(), value());
                return new Json(entries);
            }
            int start = place;
            while (",]} ".indexOf(line.charAt(place)) < 0) place++;
            String word = line.substring(start, place);
            if (word.equals("true") || word.equals("false")) return new Json(word.equals("true"));
            return word.equals("null") ? NULL : new Json(Double.parseDouble(word));
        }

        /** Passes any separators, and then this sign if it is next. */
        private boolean skips(char sign) {
            while (",: ".indexOf(line.charAt(place)) >= 0) place++;
            if (line.charAt(place) != sign) return false;
            place++;
            return true;
        }

        private String text() {
            StringBuilder text = new StringBuilder();
            for (char next; (next = line.charAt(place++)) != '"'; ) {
                text.append(next == '\\' ? escaped() : next);
            }
            return text.toString();
        }

        private char escaped() {
            char letter = line.charAt(place++);
            if (letter == 'u') return (char) Integer.parseInt(line.substring(place, place += 4), 16);
            int known = "bfnrt".indexOf(letter);
            return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
        }
    }
}
