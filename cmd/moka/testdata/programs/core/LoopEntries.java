// Loops that are entered by on-stack replacement from inside other loops, locks and handlers.
public class LoopEntries {
    static final int TRIPS = 150_000;
    final Object lock = new Object();
    long total;

    static long nested(int[] steps, long seed) {
        double scale = 1;
        for (int outer = 0; outer < 3; outer++) {
            float bias = outer;
            for (int middle = 0; middle < 2; middle++) {
                if (outer == 1 && middle == 0) continue;
                for (int i = 0; i < TRIPS; i++) seed = seed * 31 + steps[i % steps.length] + (long) bias;
                scale *= 1.5;
            }
        }
        return seed + (long) scale;
    }

    synchronized long locked() {
        for (int outer = 0; outer < 3; outer++) {
            Object local = new Object();
            synchronized (lock) {
                synchronized (local) {
                    for (int i = 0; i < TRIPS; i++) total += i ^ outer;
                    if (!Thread.holdsLock(local) || !Thread.holdsLock(this)) return -1;
                }
            }
        }
        return total;
    }

    static synchronized void throwing(int[] counts) {
        for (int i = 0; ; i++) counts[i / (2 * TRIPS)]++;
    }

    static long handled() {
        long sum = 0;
        int caught = 0;
        for (int i = 0; i < 2 * TRIPS; i++) {
            try {
                sum += 1000 / (i % 5000);
            } catch (ArithmeticException e) {
                for (int j = 0; j < 3000; j++) sum += j & caught;
                caught++;
            } finally {
                sum++;
            }
        }
        return sum + caught;
    }

    // The loop runs with a value on the operand stack.
    static int pending(int k) {
        return k + switch (k) {
            case 0 -> 0;
            default -> {
                int r = 0;
                for (int i = 0; i < TRIPS; i++) r += i % k;
                yield r;
            }
        };
    }

    static int flags(boolean[] seen, byte[] bytes) {
        boolean[] s = seen.clone();
        byte[] b = bytes.clone();
        for (int i = 0; i < 2 * TRIPS; i++) {
            s[i & 3] = !s[(i + 1) & 3];
            b[i & 3] += (byte) i;
        }
        return (s[0] ? 1000 : 0) + b[1] + b[3];
    }

    public static void main(String[] args) {
        System.out.println(nested(new int[] { 1, 2, 3 }, 7));
        LoopEntries e = new LoopEntries();
        System.out.println(e.locked() + " " + Thread.holdsLock(e) + " " + Thread.holdsLock(e.lock));
        int[] counts = new int[1];
        try {
            throwing(counts);
        } catch (ArrayIndexOutOfBoundsException expected) {
            System.out.println(counts[0] + " " + Thread.holdsLock(LoopEntries.class));
        }
        System.out.println(handled());
        System.out.println(pending(7) + pending(9));
        System.out.println(flags(new boolean[4], new byte[4]));
    }
}
