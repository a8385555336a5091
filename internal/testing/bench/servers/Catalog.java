import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The application that every server runs: it looks up a page of items, and writes that as JSON. */
final class Catalog {
    record Item(int id, String name, long cents, List<String> tags, LongAdder views) {}

    static final String CONTENT_TYPE = "application/json";

    private static final Map<Integer, Item> ITEMS = new ConcurrentHashMap<>();

    static {
        for (int id = 0; id < 1000; id++) {
            var tags = List.of("aisle-" + id % 17, id % 2 == 0 ? "new" : "used");
            ITEMS.put(id, new Item(id, "Item number " + id, 199 + 37L * id, tags, new LongAdder()));
        }
    }

    static byte[] page(String from, String count) {
        int first = Integer.parseInt(from);
        int end = first + Integer.parseInt(count);
        var json = new StringBuilder("[");
        for (int id = first; id < end; id++) {
            Item item = ITEMS.get(id);
            item.views().increment();
            json.append(id == first ? "" : ",")
                .append("{\"id\":").append(item.id())
                .append(",\"name\":\"").append(item.name())
                .append("\",\"cents\":").append(item.cents())
                .append(",\"tags\":[\"").append(String.join("\",\"", item.tags()))
                .append("\"]}");
        }
        return json.append(']').toString().getBytes(StandardCharsets.UTF_8);
    }
}
