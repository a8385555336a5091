// Covers hot methods that remember only an answer about an object: that must not keep the object reachable.
// The output is that of HotSpot with -Xint: its optimising compiler keeps some of these objects.
import java.lang.ref.*;
import java.util.Arrays;

public class RememberedAnswers {
    static Object session, other = new Object();
    static WeakReference<Object> watch;
    static int score;

    static void open() {
        session = new int[8];
        watch = new WeakReference<>(session);
    }

    static boolean closeAndCollect(boolean verify) {
        session = null;
        if (verify) System.gc();
        return watch.refersTo(null);
    }

    static boolean wasPresent(boolean verify, int round) {
        boolean present = watch.get() != null;
        boolean cleared = closeAndCollect(verify);
        if (present) score++;
        return cleared;
    }

    static boolean wasAbsent(boolean verify, int round) {
        boolean absent = session == null;
        boolean cleared = closeAndCollect(verify);
        if (!absent) score++;
        return cleared;
    }

    static boolean wasTheOther(boolean verify, int round) {
        int price = session == other ? 5 : 7;
        boolean cleared = closeAndCollect(verify);
        score += price == 5 ? round : 3;
        return cleared;
    }

    static boolean wasAnArray(boolean verify, int round) {
        boolean array = session instanceof int[];
        boolean cleared = closeAndCollect(verify);
        if (!array) score++;
        return cleared;
    }

    static boolean wasPresentInLoop(boolean verify, int round) {
        boolean present = session != null, cleared = false;
        for (int i = 0; i < 2 + round % 11; i++) {
            cleared = closeAndCollect(verify);
            if (present) score += i;
        }
        return cleared;
    }

    interface Case { boolean run(boolean verify, int round); }

    public static void main(String[] args) {
        Case[] cases = {
            RememberedAnswers::wasPresent, RememberedAnswers::wasAbsent, RememberedAnswers::wasTheOther,
            RememberedAnswers::wasAnArray, RememberedAnswers::wasPresentInLoop,
        };
        for (int round = 0; round <= 30_000; round++) {
            boolean verify = round % 15_000 == 0 || round == 1000 || round == 3000;
            boolean[] cleared = new boolean[cases.length];
            for (int i = 0; i < cases.length; i++) {
                open();
                // Both answers are common, so that no compiler bets on one.
                if (!verify && round % 3 == 1) session = round % 2 == 0 ? null : other;
                if (!verify && round % 3 == 1) watch.clear();
                cleared[i] = cases[i].run(verify, round);
            }
            if (verify) System.out.println(round + " " + Arrays.toString(cleared));
        }
    }
}
