// kind: library
// Counts and groups events in hash maps and sets with boxed and record keys.
import java.util.*;

public class BoxedMaps extends Harness {
    record Cell(int row, int column) {}

    final int[] events = new int[130_000];

    BoxedMaps() {
        Rng rng = new Rng(1);
        for (int i = 0; i < events.length; i++) events[i] = rng.nextInt(1 + rng.nextInt(20_000));
    }

    @Override long iteration() {
        Map<Integer, Integer> counts = new HashMap<>();
        Map<Long, List<Integer>> groups = new HashMap<>();
        Map<Cell, Double> heat = new LinkedHashMap<>();
        Set<Integer> open = new HashSet<>();
        for (int i = 0; i < events.length; i++) {
            int event = events[i];
            counts.merge(event, 1, Integer::sum);
            groups.computeIfAbsent(event / 16 * 1_000_003L, k -> new ArrayList<>()).add(i & 1023);
            Cell cell = new Cell(event % 61, event % 53);
            heat.put(cell, heat.getOrDefault(cell, 0.0) * 0.5 + 1);
            if (!open.add(event)) open.remove(event);
        }
        long hash = open.size();
        for (Map.Entry<Integer, Integer> e : counts.entrySet()) hash += mix(e.getKey(), e.getValue());
        for (List<Integer> group : groups.values()) {
            for (int member : group) hash += member;
        }
        for (double value : heat.values()) hash = mixDouble(hash, value);
        return hash;
    }

    public static void main(String[] args) throws Exception { new BoxedMaps().run(args); }
}
