// Covers virtual threads that run with their older frames still frozen: what returns or is thrown into those,
// and all that looks at them.
// flags: -Djdk.virtualThreadScheduler.parallelism=2
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class PartlyThawed {
    /** More frames than ever thaw at once. */
    static final int DEEP = 300;

    static <T> FutureTask<T> start(Callable<T> task) {
        FutureTask<T> result = new FutureTask<>(task);
        Thread.startVirtualThread(result);
        return result;
    }

    /** Runs a task above many frozen frames, each of which checks its own values afterwards. */
    static <T> T above(int depth, Callable<T> task) throws Exception {
        if (depth == 0) {
            Thread.yield();
            return task.call();
        }
        int[] mine = {depth};
        T result = above(depth - 1, task);
        if (mine[0] != depth) throw new AssertionError(mine[0] + " at " + depth);
        return result;
    }

    static long countAbove(StackTraceElement[] trace) {
        return Arrays.stream(trace).filter(e -> e.getMethodName().equals("above")).count();
    }

    static final class Escape extends RuntimeException {
        int frames;
        Escape(int frames) { super(null, null, false, false); this.frames = frames; }
    }

    /** Climbs, falls and yields at random, so that the barrier meets each kind of frame, result and exception. */
    static final class Walk {
        final Object[] locks = {new Object(), new Object(), new Object()};
        long state, sum;
        int steps = 5000;

        Walk(int seed) { state = seed; }

        int next(int bound) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            return (int) ((state >>> 33) % bound);
        }

        void step(int depth) {
            boolean climbing = steps % 500 > 350;
            while (steps > 0 && (depth == 0 || next(100) < (climbing ? 97 : 35))) {
                steps--;
                if (next(6) == 0) Thread.yield();
                switch (next(8)) {
                    case 0 -> sum += depth + ints(depth + 1);
                    case 1 -> sum ^= state + longs(depth + 1, state);
                    case 2 -> sum += (long) (depth * 0.5f + floats(depth + 1, 1.25f));
                    case 3 -> sum += (long) (depth * 0.25 + doubles(depth + 1, depth * 1e10));
                    case 4 -> sum += objects(depth + 1, new long[] {state})[1];
                    case 5 -> holding(depth + 1, locks[next(locks.length)]);
                    case 6 -> sum += synchronizedly(depth + 1) ? 3 : 5;
                    default -> catching(depth + 1);
                }
                climbing = steps % 500 > 350;
            }
            if (next(6) == 0) Thread.yield();
            if (depth > 0 && next(60) == 0) throw new Escape(next(5));
        }

        int ints(int depth) { step(depth); return -depth; }
        long longs(int depth, long kept) { step(depth); return kept * 31; }
        float floats(int depth, float kept) { step(depth); return kept * depth; }
        double doubles(int depth, double kept) { step(depth); return kept / 3; }
        long[] objects(int depth, long[] kept) { step(depth); return new long[] {depth, kept[0] >> 7}; }
        synchronized boolean synchronizedly(int depth) { step(depth); return Thread.holdsLock(this); }

        void holding(int depth, Object lock) {
            synchronized (lock) {
                try { step(depth); } finally { sum = sum * 3 + (Thread.holdsLock(lock) ? 1 : 2); }
            }
        }

        void catching(int depth) {
            try { step(depth); } catch (Escape e) { sum = sum * 7 + depth; if (e.frames-- > 0) throw e; }
        }

        String run() {
            while (steps > 0) try { step(0); } catch (Escape e) { sum++; }
            return sum + " " + (Thread.holdsLock(this) || Arrays.stream(locks).anyMatch(Thread::holdsLock));
        }
    }

    static void walks() throws Exception {
        List<Future<String>> walks = new ArrayList<>();
        for (int seed = 1; seed <= 4; seed++) walks.add(start(new Walk(seed)::run));
        for (Future<String> walk : walks) System.out.println("walk " + walk.get());
    }

    static void ownTraces() throws Exception {
        Callable<String> traces = () -> "own trace " + countAbove(new Throwable().getStackTrace()) + ", walked "
                + StackWalker.getInstance().walk(all -> all.filter(f -> f.getMethodName().equals("above")).count());
        System.out.println(start(() -> above(DEEP, traces)).get());
    }

    static volatile Thread spinner;

    static void tracesFromOutside() throws Exception {
        Future<?> done = start(() -> above(DEEP, () -> {
            spinner = Thread.currentThread();
            while (spinner != null) Thread.onSpinWait();
            LockSupport.park();
            return null;
        }));
        while (spinner == null) Thread.sleep(1);
        Thread thread = spinner;
        System.gc();
        System.out.println("running " + countAbove(thread.getStackTrace()));
        spinner = null;
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.out.println("parked " + countAbove(thread.getStackTrace()));
        LockSupport.unpark(thread);
        done.get();
    }

    static void collections() throws Exception {
        System.out.println(start(() -> {
            Object held = new Object();
            Reference<Object> weak = new WeakReference<>(held);
            Reference<Object> left = above(DEEP, () -> {
                Object brief = new Object();
                return above(DEEP, () -> { Reference.reachabilityFence(brief); return new WeakReference<>(brief); });
            });
            String seen = above(DEEP, () -> {
                System.gc();
                return "held " + !weak.refersTo(null) + ", left " + !left.refersTo(null);
            });
            Reference.reachabilityFence(held);
            return seen;
        }).get());
    }

    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { int sides() { return 4; } }
    static Shape shape = new Shape();

    static double measure(int depth, Callable<?> task) throws Exception {
        if (depth > 0) return measure(depth - 1, task) + shape.sides() * 0.5;
        task.call();
        return 0;
    }

    /** The frozen frames assume that Shape has no subclass, and their own thread loads one. */
    static void invalidation() throws Exception {
        for (int i = 0; i < 1500; i++) measure(12, () -> null);
        System.out.println("after invalidation " + start(() -> measure(DEEP, () -> {
            Thread.yield();
            shape = (Shape) Class.forName("PartlyThawed$Square").getDeclaredConstructor().newInstance();
            System.gc(); // which frees retired code, unless a frozen frame runs it
            Thread.yield();
            for (int i = 0; i < 1500; i++) measure(12, () -> null);
            return null;
        })).get());
    }

    /** Yields so often that only this frame thaws, whichever code its loop is in by then. */
    static double loop() {
        double sum = 0;
        for (int i = 0; i < 150_000; i++) {
            sum += i & 3;
            if (i % 128 == 0) Thread.yield();
        }
        return sum;
    }

    static final ScopedValue<String> NAME = ScopedValue.newInstance();

    static int sink(int depth, boolean binding) {
        try {
            if (depth % 512 == 0 && depth < 2048) Thread.yield();
            return binding ? ScopedValue.where(NAME, "inner").call(() -> sink(depth + 1, true)) : sink(depth + 1, false);
        } catch (StackOverflowError e) {
            return depth;
        }
    }

    /** After an overflow the JDK looks for the bindings in the frames. */
    static void overflow() throws Exception {
        Callable<String> overflows = () -> "overflowed " + (sink(0, false) > 500) + " " + NAME.get()
                + " " + (sink(0, true) > 100) + " " + NAME.get();
        System.out.println(start(() -> ScopedValue.where(NAME, "outer").call(() -> above(DEEP, overflows))).get());
    }

    static int turn;

    static void monitors() throws Exception {
        Object shared = new Object();
        List<Future<Boolean>> ring = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            int me = i;
            Object own = new Object();
            ring.add(start(() -> {
                synchronized (own) {
                    return above(DEEP, () -> {
                        for (int n = 0; n < 40; n++) synchronized (shared) {
                            while (turn % 3 != me) shared.wait();
                            above(n, () -> turn++);
                            shared.notifyAll();
                        }
                        return Thread.holdsLock(own) && !Thread.holdsLock(shared);
                    });
                }
            }));
        }
        for (Future<Boolean> member : ring) System.out.print(member.get() + " ");
        System.out.println("turns " + turn);
    }

    public static void main(String[] args) throws Exception {
        walks();
        ownTraces();
        tracesFromOutside();
        collections();
        invalidation();
        System.out.println("loop " + start(() -> above(DEEP, () -> 1 + loop())).get());
        overflow();
        monitors();
    }
}
