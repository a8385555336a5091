import java.util.Arrays;

// A loop nest stores to an array that is also one of the rows that its inner loop reads, and not the last.
public class VectorRows {
    static void addRows(int[] sums, int[][] rows) {
        for (int i = 0; i < sums.length; i++) {
            for (int j = 0; j < 11; j++) sums[i] += rows[j][i];
        }
    }

    public static void main(String[] args) {
        int[][] rows = new int[11][70];
        long hash = 0;
        for (int round = 0; round < 1000; round++) {
            for (int j = 0; j < rows.length; j++) Arrays.fill(rows[j], round + j);
            int[] sums = round % 4 == 3 ? rows[round % rows.length] : new int[70];
            addRows(sums, rows);
            hash = hash * 31 + Arrays.hashCode(sums);
        }
        System.out.println(hash);
    }
}
