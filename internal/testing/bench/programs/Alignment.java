// kind: numeric
// Dynamic programming on two-dimensional arrays: edit distance, common subsequences, a knapsack and matrix chains.
public class Alignment extends Harness {
    final String left = strand(5), right = strand(6);
    final int[] sizes = new int[220];

    Alignment() {
        Rng rng = new Rng(7);
        for (int i = 0; i < sizes.length; i++) sizes[i] = 5 + rng.nextInt(60);
    }

    static String strand(int stream) {
        Rng rng = new Rng(stream);
        StringBuilder bases = new StringBuilder();
        for (int i = 0; i < 900; i++) bases.append("ACGT".charAt(rng.nextInt(4)));
        return bases.toString();
    }

    static int editDistance(String a, String b) {
        int[][] d = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) d[i][0] = i;
        for (int j = 0; j <= b.length(); j++) d[0][j] = j;
        for (int i = 1; i <= a.length(); i++) {
            for (int j = 1; j <= b.length(); j++) {
                int cost = a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1;
                d[i][j] = Math.min(Math.min(d[i - 1][j] + 1, d[i][j - 1] + 1), d[i - 1][j - 1] + cost);
            }
        }
        return d[a.length()][b.length()];
    }

    static int commonSubsequence(char[] a, char[] b) {
        int[][] d = new int[a.length + 1][b.length + 1];
        for (int i = 1; i <= a.length; i++) {
            for (int j = 1; j <= b.length; j++) {
                if (a[i - 1] == b[j - 1]) d[i][j] = d[i - 1][j - 1] + 1;
                else d[i][j] = Math.max(d[i - 1][j], d[i][j - 1]);
            }
        }
        return d[a.length][b.length];
    }

    long knapsack(int capacity) {
        long[][] best = new long[sizes.length][capacity + 1];
        for (int item = 1; item < sizes.length; item++) {
            for (int room = 0; room <= capacity; room++) {
                best[item][room] = best[item - 1][room];
                if (sizes[item] <= room) best[item][room] = Math.max(best[item][room], best[item - 1][room - sizes[item]] + sizes[item - 1]);
            }
        }
        return best[sizes.length - 1][capacity];
    }

    long chain() {
        int n = sizes.length - 1;
        long[][] cost = new long[n][n];
        for (int span = 1; span < n; span++) {
            for (int i = 0, j = span; j < n; i++, j++) {
                cost[i][j] = Long.MAX_VALUE;
                for (int k = i; k < j; k++) {
                    long candidate = cost[i][k] + cost[k + 1][j] + (long) sizes[i] * sizes[k + 1] * sizes[j + 1];
                    if (candidate < cost[i][j]) cost[i][j] = candidate;
                }
            }
        }
        return cost[0][n - 1];
    }

    @Override long iteration() {
        return mix(mix(mix(editDistance(left, right), commonSubsequence(left.toCharArray(), right.toCharArray())), knapsack(3000)), chain());
    }

    public static void main(String[] args) throws Exception { new Alignment().run(args); }
}
