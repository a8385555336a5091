import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

// The frame of the programs that run short of memory once they are compiled. Which allocation fails depends on the VM,
// so nothing that is computed meanwhile counts. What counts is who gets the error, and that no object is damaged.
abstract class HeapFrame extends Frame {
    static final class Cargo implements Cloneable {
        final Object link;
        long value, check;
        Cargo(Object link, long value) { this.link = link; this.value = value; check = ~value; }

        Cargo copy() {
            try {
                return (Cargo) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    // The programs keep objects in a chain or on the shelf, and the last of those that they throw away.
    static Object hoard, last;
    static final Object[] shelf = new Object[1 << 15];
    static int shelved;
    // The loops walk along the marks, and let an object out where one is set.
    static byte[] marks;
    // How many finally blocks are yet to run.
    static int depth;

    private static Object[] ballast;
    private static int relieved, strays;

    HeapFrame(int ticks, int length, int seed) {
        super(ticks, length, seed);
        dropAll();
        depth = relieved = strays = 0;
        marks = new byte[9 + seed % 16];
        for (int i = seed % 3; i < marks.length; i += 3 + seed % 4) marks[i] = 1;
    }

    // The number of marks in a last call that keeps nothing, or zero if the program is to fill the heap instead.
    int flood() { return 0; }

    static boolean isSqueezed() { return ballast != null; }

    // What a handler around an allocation does. The bystander first has a turn with the heap full.
    static void relieve() {
        Bystander.meet();
        relieved++;
        ballast = null;
    }

    // What a handler around no allocation does.
    static void stray() {
        strays++;
        ballast = null;
    }

    void finish() {
        long before = sum;
        Bystander.meet();
        boolean escaped = false;
        try {
            if (flood() > 0) pour();
            else squeeze();
        } catch (OutOfMemoryError e) {
            escaped = true;
        }
        ballast = null;
        boolean intact = isIntact(hoard) & isIntact(last);
        for (Object x : shelf) intact &= isIntact(x);
        dropAll();
        Bystander.meet();

        var faults = new StringBuilder();
        if (escaped) faults.append(" an OutOfMemoryError skipped its handler;");
        if (strays > 0) faults.append(" an OutOfMemoryError came from code that allocates nothing;");
        if (Bystander.takeErrors() > 0) faults.append(" an OutOfMemoryError struck a thread that allocates nothing;");
        if (flood() > 0 && relieved > 0) faults.append(" garbage filled the heap;");
        if (depth != 0 || Thread.holdsLock(root)) faults.append(" a finally block or an unlock was skipped;");
        if (!intact) faults.append(" an object is damaged;");
        if (!faults.isEmpty()) throw new AssertionError(faults);
        sum = before;
    }

    // Fills all but a little of the heap, and calls the program until it has filled the rest.
    private void squeeze() {
        try {
            while (true) ballast = new Object[] { ballast, new byte[128 << 10] };
        } catch (OutOfMemoryError e) {
            for (int i = 0; i < 2; i++) ballast = (Object[]) ballast[0];
        }
        for (int i = 0; i < 200_000 && ballast != null; i++) {
            step(i, i, 0);
            if (i % 256 == 0) Bystander.nudge();
        }
    }

    // Has one call let out every object that it makes, which may be many times what the heap holds.
    private void pour() {
        marks = new byte[flood()];
        Arrays.fill(marks, (byte) 1);
        Bystander.nudge();
        step(0, 0, 0);
    }

    private static void dropAll() {
        hoard = last = marks = null;
        Arrays.fill(shelf, null);
    }

    private static boolean isIntact(Object x) {
        while (true) {
            if (x instanceof Cargo c && c.check == ~c.value) x = c.link;
            else if (x instanceof Object[] a && isIntact(a[1])) x = a[0];
            else return x == null || x instanceof Long || x instanceof long[] a && a[0] == ~a[a.length - 1];
        }
    }

    // A thread that allocates nothing, and so must never run out of memory.
    private static final class Bystander extends Thread {
        private static final Bystander THREAD = new Bystander();
        private static volatile int turns, errors, total;

        private Bystander() {
            setDaemon(true);
        }

        static {
            THREAD.start();
        }

        public void run() {
            while (true) {
                try {
                    int x = 0;
                    for (int i = 0; i < 300; i++) x = x * 31 + turns;
                    total = x;
                    turns++;
                    LockSupport.park();
                } catch (OutOfMemoryError e) {
                    errors++;
                }
            }
        }

        static void nudge() { LockSupport.unpark(THREAD); }

        // Returns once the thread has run.
        static void meet() {
            for (int seen = turns + errors; turns + errors == seen; Thread.yield()) nudge();
        }

        static int takeErrors() {
            int seen = errors;
            errors = 0;
            return seen;
        }
    }
}
