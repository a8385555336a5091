// kind: numeric
// Sorts the suffixes of a text by doubling with counting sorts, and finds their common prefixes.
import java.util.Arrays;

public class SuffixArray extends Harness {
    final int[] text = new int[110_000];

    SuffixArray() {
        Rng rng = new Rng(4);
        for (int i = 0; i < text.length - 1; i++) text[i] = i > 50 && rng.nextInt(10) > 0 ? text[i - 37] : 1 + rng.nextInt(20);
    }

    static void sortBy(int[] rank, int classes, int[] from, int[] to) {
        int[] starts = new int[classes + 1];
        for (int r : rank) starts[r + 1]++;
        for (int c = 0; c < classes; c++) starts[c + 1] += starts[c];
        for (int suffix : from) to[starts[rank[suffix]]++] = suffix;
    }

    @Override long iteration() {
        int n = text.length, classes = 21;
        int[] rank = text.clone(), next = new int[n], order = new int[n], shifted = new int[n];
        Arrays.setAll(shifted, i -> i);
        sortBy(rank, classes, shifted, order);
        for (int width = 1; classes < n; width *= 2) {
            for (int i = 0; i < n; i++) shifted[i] = order[i] >= width ? order[i] - width : order[i] - width + n;
            sortBy(rank, classes, shifted, order);
            classes = 1;
            next[order[0]] = 0;
            for (int i = 1; i < n; i++) {
                int a = order[i - 1], b = order[i];
                if (rank[a] != rank[b] || rank[(a + width) % n] != rank[(b + width) % n]) classes++;
                next[b] = classes - 1;
            }
            int[] old = rank;
            rank = next;
            next = old;
        }
        long hash = 0;
        for (int i = 0, common = 0; i < n - 1; i++) {
            int j = order[rank[i] - 1];
            while (text[i + common] == text[j + common]) common++;
            hash = hash * 31 + common;
            common = Math.max(0, common - 1);
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new SuffixArray().run(args); }
}
