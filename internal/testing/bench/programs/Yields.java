// Ten virtual threads take turns by Thread.yield, each under some frames that return only at the end.
abstract class Yields extends Harness {
    static final int THREADS = 10;
    static final int TURNS = 8000;

    final int depth;

    Yields(int depth) { this.depth = depth; }

    static long descend(int depth, Rng rng) {
        if (depth > 0) return mix(descend(depth - 1, rng), depth);
        long sum = 0;
        for (int i = 0; i < TURNS; i++) {
            sum += rng.nextInt();
            Thread.yield();
        }
        return sum;
    }

    long iteration() throws InterruptedException {
        long[] results = new long[THREADS];
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int index = i;
            threads[i] = Thread.startVirtualThread(() -> results[index] = descend(depth, new Rng(index)));
        }
        long sum = 0;
        for (int i = 0; i < THREADS; i++) {
            threads[i].join();
            sum = mix(sum, results[i]);
        }
        return sum;
    }
}
