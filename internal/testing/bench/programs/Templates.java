// kind: library
// Expands a text template for many records, escapes it as HTML, wraps its lines and encodes it.
import java.nio.charset.StandardCharsets;
import java.util.*;

public class Templates extends Harness {
    static final String TEMPLATE = "Dear {name}, your order <{id}> of {count} \"{item}\" ships to {city} & arrives in {days} days. Thank you, {name}!";
    static final List<String> NAMES = List.of("Zo\u00eb", "Ravi", "O'Neil", "\u738b\u82b3", "Amara"), ITEMS = List.of("nuts & bolts", "lamps", "5\" tiles");

    static String expand(String template, Map<String, Object> values) {
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (int open; (open = template.indexOf('{', done)) >= 0; ) {
            int close = template.indexOf('}', open);
            out.append(template, done, open).append(values.get(template.substring(open + 1, close)));
            done = close + 1;
        }
        return out.append(template.substring(done)).toString();
    }

    static String escape(String text) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            switch (text.charAt(i)) {
                case '<' -> out.append("&lt;");
                case '>' -> out.append("&gt;");
                case '&' -> out.append("&amp;");
                case '"' -> out.append("&quot;");
                default -> out.append(text.charAt(i));
            }
        }
        return out.toString();
    }

    static String wrap(String text, int width) {
        List<String> lines = new ArrayList<>();
        StringJoiner line = new StringJoiner(" ");
        for (String word : text.split(" ")) {
            if (line.length() + word.length() >= width) {
                lines.add(line.toString());
                line = new StringJoiner(" ");
            }
            line.add(word);
        }
        lines.add(line.toString());
        return String.join("\n", lines);
    }

    @Override long iteration() {
        Rng rng = new Rng(7);
        long hash = 0;
        for (int id = 0; id < 8000; id++) {
            Map<String, Object> values = Map.of("name", NAMES.get(rng.nextInt(5)), "id", id, "count", rng.nextInt(500),
                    "item", ITEMS.get(rng.nextInt(3)), "city", "Zone-" + rng.nextInt(40), "days", 1L + rng.nextInt(9));
            hash = mix(hash, Arrays.hashCode(wrap(escape(expand(TEMPLATE, values)), 40).getBytes(StandardCharsets.UTF_8)));
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new Templates().run(args); }
}
