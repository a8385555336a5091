// kind: objects
// Shortest paths with a priority queue, breadth-first levels and union-find, on lists of edge objects.
import java.util.*;

public class GraphSearch extends Harness {
    static final int NODES = 12_000;

    record Edge(int to, int weight) {}

    record Visit(int node, long distance) implements Comparable<Visit> {
        @Override public int compareTo(Visit other) { return Long.compare(distance, other.distance); }
    }

    final List<List<Edge>> edges = new ArrayList<>();

    GraphSearch() {
        Rng rng = new Rng(3);
        for (int from = 0; from < NODES; from++) {
            List<Edge> out = new ArrayList<>();
            for (int n = 2 + rng.nextInt(6); n > 0; n--) out.add(new Edge(rng.nextInt(NODES), 1 + rng.nextInt(100)));
            edges.add(out);
        }
    }

    long dijkstra(int source) {
        long[] best = new long[NODES];
        Arrays.fill(best, Long.MAX_VALUE);
        PriorityQueue<Visit> queue = new PriorityQueue<>();
        queue.add(new Visit(source, best[source] = 0));
        long sum = 0;
        for (Visit v; (v = queue.poll()) != null; ) {
            if (v.distance() > best[v.node()]) continue;
            sum += v.distance();
            for (Edge e : edges.get(v.node())) {
                long distance = v.distance() + e.weight();
                if (distance < best[e.to()]) queue.add(new Visit(e.to(), best[e.to()] = distance));
            }
        }
        return sum;
    }

    long levels(int source) {
        BitSet seen = new BitSet();
        Deque<Integer> queue = new ArrayDeque<>(List.of(source));
        long hash = 0;
        while (!queue.isEmpty()) {
            int node = queue.poll();
            hash = hash * 31 + node;
            for (Edge e : edges.get(node)) {
                if (!seen.get(e.to())) {
                    seen.set(e.to());
                    queue.add(e.to());
                }
            }
        }
        return hash;
    }

    static int find(int[] parent, int x) { return parent[x] == x ? x : (parent[x] = find(parent, parent[x])); }

    int components(int maxWeight) {
        int[] parent = new int[NODES];
        Arrays.setAll(parent, i -> i);
        int count = NODES;
        for (int from = 0; from < NODES; from++) {
            for (Edge e : edges.get(from)) {
                if (e.weight() > maxWeight) continue;
                int a = find(parent, from), b = find(parent, e.to());
                if (a != b) count--;
                parent[Math.max(a, b)] = Math.min(a, b);
            }
        }
        return count;
    }

    @Override long iteration() {
        long hash = 0;
        for (int i = 0; i < 4; i++) hash = mix(mix(mix(hash, dijkstra(i)), levels(i)), components(10 + 15 * i));
        return hash;
    }

    public static void main(String[] args) throws Exception { new GraphSearch().run(args); }
}
