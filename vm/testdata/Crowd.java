/** Computes for long with no need of Go, and between times takes each of the ways out of generated code. */
public class Crowd {
    static volatile boolean stop;
    static volatile int rounds;

    static long mix(long x, int times) {
        for (int i = 0; i < times; i++) x = x * 6364136223846793005L + 1;
        return x;
    }

    static int descend(int depth) { return descend(depth + 1) + 1; }

    static String round(int n) {
        int[] kept = {n};
        long mixed = mix(n, 300_000);
        String caught = "";
        try {
            caught += n % 7 == 0 ? descend(0) : kept[n % 2] / (n % 3);
        } catch (StackOverflowError | ArithmeticException | ArrayIndexOutOfBoundsException e) {
            caught = e.getClass().getName();
        }
        synchronized (Crowd.class) {
            rounds++;
        }
        return mixed + caught + new byte[1 << 16].length + kept[0];
    }

    /** Returns how many rounds gave another result than the first time. */
    static int work() {
        String[] first = new String[42];
        int wrong = 0;
        for (int n = 0; !stop; n = (n + 1) % first.length) {
            String result = round(n);
            if (first[n] == null) first[n] = result;
            if (!result.equals(first[n])) wrong++;
        }
        return wrong;
    }

    static long forever() {
        for (long x = 0; ; ) x = mix(x, 1000);
    }

    static int rounds() { return rounds; }

    static void stop() { stop = true; }
}
