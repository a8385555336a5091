// kind: numeric
// Decides random formulas of three literals a clause, by unit propagation and backtracking over occurrence lists.
import java.util.*;

public class SatSolver extends Harness {
    static final int VARIABLES = 60, CLAUSES = 256;

    int[][] clauses, containing;
    final byte[] truth = new byte[2 * VARIABLES];
    final int[] trail = new int[VARIABLES];
    int assigned;
    long decisions;

    void set(int literal) {
        truth[literal] = 1;
        truth[literal ^ 1] = -1;
        trail[assigned++] = literal;
    }

    boolean propagate(int from) {
        for (int i = from; i < assigned; i++) {
            next:
            for (int c : containing[trail[i] ^ 1]) {
                int open = -1;
                for (int literal : clauses[c]) {
                    if (truth[literal] > 0 || truth[literal] == 0 && open >= 0) continue next;
                    if (truth[literal] == 0) open = literal;
                }
                if (open < 0) return false;
                set(open);
            }
        }
        return true;
    }

    boolean solve() {
        int best = -1;
        for (int literal = 0; literal < truth.length; literal++) {
            if (truth[literal] == 0 && (best < 0 || containing[literal].length > containing[best].length)) best = literal;
        }
        if (best < 0) return true;
        for (int side = 0, mark = assigned; side < 2; side++) {
            decisions++;
            set(best ^ side);
            if (propagate(mark) && solve()) return true;
            while (assigned > mark) truth[trail[--assigned]] = truth[trail[assigned] ^ 1] = 0;
        }
        return false;
    }

    @Override long iteration() {
        Rng rng = new Rng(8);
        long hash = decisions = 0;
        for (int formula = 0; formula < 60; formula++) {
            clauses = new int[CLAUSES][3];
            containing = new int[2 * VARIABLES][0];
            for (int c = 0; c < CLAUSES; c++) {
                for (int i = 0; i < 3; i++) {
                    int literal = clauses[c][i] = rng.nextInt(2 * VARIABLES), n = containing[literal].length;
                    (containing[literal] = Arrays.copyOf(containing[literal], n + 1))[n] = c;
                }
            }
            Arrays.fill(truth, (byte) 0);
            assigned = 0;
            hash = mix(hash, solve() ? decisions : -decisions);
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new SatSolver().run(args); }
}
