import java.util.Arrays;

// Loops whose loads see their own stores in ways that are easily missed.
public class VectorDependences {
    // The sums may be one of the rows, and not the last.
    static void addRows(int[] sums, int[][] rows) {
        for (int i = 0; i < sums.length; i++) {
            for (int j = 0; j < 11; j++) sums[i] += rows[j][i];
        }
    }

    // The load sees a store that the same round then undoes.
    static int peek(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            a[i] = i + 7;
            sum += a[3];
            a[i] = 1;
        }
        return sum;
    }

    public static void main(String[] args) {
        int[][] rows = new int[11][70];
        long hash = 0, peeked = 0;
        for (int round = 0; round < 1000; round++) {
            for (int j = 0; j < rows.length; j++) Arrays.fill(rows[j], round + j);
            int[] sums = round % 4 == 3 ? rows[round % rows.length] : new int[70];
            addRows(sums, rows);
            hash = hash * 31 + Arrays.hashCode(sums);
            Arrays.fill(sums, 1);
            peeked += peek(sums);
        }
        System.out.println(hash + " " + peeked);
    }
}
