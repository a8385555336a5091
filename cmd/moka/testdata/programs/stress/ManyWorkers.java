// flags: -Xms256m -Xmx256m -Xmn12m -XX:ParallelGCThreads=32 -XX:+ExplicitGCInvokesConcurrent -XX:+UseSerialGC
// Covers many workers on many stacks that share young objects, and System.gc() from several threads at once while the
// others run. What died before a call is gone when it returns. HotSpot promises that only with a collector other than G1.
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class ManyWorkers {
    record Tree(Tree left, Tree right, int value) {
        static Tree of(int depth, int value) {
            return depth == 0 ? null : new Tree(of(depth - 1, 2 * value), of(depth - 1, 2 * value + 1), value);
        }

        void check(int depth) {
            if (depth == 1) return;
            if (left.value != 2 * value || right.value != 2 * value + 1) throw new AssertionError("tree " + value + " is damaged");
            left.check(depth - 1);
            right.check(depth - 1);
        }
    }

    static final int THREADS = 128, ROUNDS = 3, FRAMES = 30, DEPTH = 4;
    static final AtomicReferenceArray<Tree> TABLE = new AtomicReferenceArray<>(40_000);
    static final AtomicInteger cleared = new AtomicInteger(), kept = new AtomicInteger();
    static volatile Tree latest = Tree.of(DEPTH, 1);

    /** Each frame holds a tree that it has taken from the table, and one that other stacks may hold too. */
    static void descend(int frames, SplittableRandom random, Callable<?> atBottom) throws Exception {
        Tree shared = latest, fresh = Tree.of(DEPTH, random.nextInt(1000));
        latest = fresh;
        Tree taken = TABLE.getAndSet(random.nextInt(TABLE.length()), fresh);
        if (frames == 0) atBottom.call();
        else descend(frames - 1, random, atBottom);
        shared.check(DEPTH);
        taken.check(DEPTH);
    }

    static void collect() {
        Object[] held = {new Object(), new Object()};
        WeakReference<Object> doomed = new WeakReference<>(held[0]), alive = new WeakReference<>(held[1]);
        System.gc(); // makes them old
        held[0] = null;
        System.gc();
        if (doomed.refersTo(null)) cleared.incrementAndGet();
        if (alive.refersTo(held[1])) kept.incrementAndGet();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < TABLE.length(); i++) TABLE.set(i, Tree.of(DEPTH, i));
        CyclicBarrier allDeep = new CyclicBarrier(THREADS);
        List<Future<?>> results = new ArrayList<>();
        try (ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
            for (int i = 0; i < THREADS; i++) {
                SplittableRandom random = new SplittableRandom(i);
                boolean collects = i % 32 == 0;
                results.add(pool.submit(() -> {
                    for (int round = 0; round < ROUNDS; round++) {
                        descend(FRAMES, random, () -> {
                            allDeep.await();
                            if (collects) collect();
                            for (int k = 0; k < 5; k++) descend(FRAMES, random, () -> null);
                            return allDeep.await();
                        });
                    }
                    return null;
                }));
            }
        }
        for (Future<?> result : results) result.get();
        for (int i = 0; i < TABLE.length(); i++) TABLE.get(i).check(DEPTH);
        System.out.println("cleared " + cleared + ", kept " + kept);
    }
}
