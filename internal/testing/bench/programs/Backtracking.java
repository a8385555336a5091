// kind: numeric
// Recursive searches: queens, a sudoku and a game tree with cut-offs.
public class Backtracking extends Harness {
    final String puzzle = "..9748...7.........2.1.9.....7...24..64.1.59..98...3.....8.3.2.........6...2759..";
    final int size = 9 + (int) (seed & 1);

    static boolean isSafe(int[] queens, int row, int column) {
        for (int r = 0; r < row; r++) {
            if (queens[r] == column || Math.abs(queens[r] - column) == row - r) return false;
        }
        return true;
    }

    static int place(int[] queens, int row) {
        if (row == queens.length) return 1;
        int solutions = 0;
        for (int column = 0; column < queens.length; column++) {
            if (isSafe(queens, row, column)) {
                queens[row] = column;
                solutions += place(queens, row + 1);
            }
        }
        return solutions;
    }

    static boolean fits(int[][] grid, int row, int column, int digit) {
        for (int i = 0; i < 9; i++) {
            if (grid[row][i] == digit || grid[i][column] == digit || grid[row / 3 * 3 + i / 3][column / 3 * 3 + i % 3] == digit) return false;
        }
        return true;
    }

    static boolean solve(int[][] grid, int cell) {
        if (cell == 81) return true;
        int row = cell / 9, column = cell % 9;
        if (grid[row][column] != 0) return solve(grid, cell + 1);
        for (int digit = 1; digit <= 9; digit++) {
            if (fits(grid, row, column, digit)) {
                grid[row][column] = digit;
                if (solve(grid, cell + 1)) return true;
            }
        }
        grid[row][column] = 0;
        return false;
    }

    static int negamax(long position, int depth, int alpha, int beta) {
        if (depth == 0) return (int) (position >> 54);
        for (int move = 0; move < 6 && alpha < beta; move++) {
            alpha = Math.max(alpha, -negamax(mix(position, move), depth - 1, -beta, -alpha));
        }
        return alpha;
    }

    @Override long iteration() {
        int[][] grid = new int[9][9];
        for (int i = 0; i < 81; i++) grid[i / 9][i % 9] = Math.max(0, puzzle.charAt(i) - '0');
        long hash = solve(grid, 0) ? java.util.Arrays.deepHashCode(grid) : 0;
        return mix(mix(hash, place(new int[size], 0)), negamax(seed, 9, -1000, 1000));
    }

    public static void main(String[] args) throws Exception { new Backtracking().run(args); }
}
