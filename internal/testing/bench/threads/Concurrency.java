// Prints the nanoseconds that one operation takes in each of many concurrent shapes, or in those that the arguments name.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

public class Concurrency {
    /** Returns how many operations it did. */
    interface Shape { long run() throws Exception; }
    interface Part { void run(int index) throws Exception; }

    static final Thread.Builder PLATFORM = Thread.ofPlatform(), VIRTUAL = Thread.ofVirtual();
    static final ExecutorService POOL = Executors.newFixedThreadPool(4, Thread.ofPlatform().daemon().factory());
    static final ThreadLocal<int[]> LOCAL = ThreadLocal.withInitial(() -> new int[1]);
    static final Counter[] COUNTERS = {new Counter(), new Counter(), new Counter(), new Counter()};
    static long sink;

    static final class Counter {
        long count;
        synchronized void increment() { count++; }
    }

    static final class Fibonacci extends RecursiveTask<Integer> {
        final int n;
        Fibonacci(int n) { this.n = n; }

        protected Integer compute() {
            if (n < 2) return n;
            ForkJoinTask<Integer> other = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + other.join();
        }
    }

    static long work(long x, int rounds) {
        for (int i = 0; i < rounds; i++) x = x * 6364136223846793005L + (x >>> 29);
        return x;
    }

    static long together(Thread.Builder builder, int count, int operationsOfEach, Part part) throws Exception {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            threads[i] = builder.start(() -> { try { part.run(index); } catch (Exception e) { throw new IllegalStateException(e); } });
        }
        for (Thread thread : threads) thread.join();
        return (long) count * operationsOfEach;
    }

    static long atDepth(int depth, Shape shape) throws Exception { return depth == 0 ? shape.run() : Math.max(depth, atDepth(depth - 1, shape)); }

    static long increments(Thread.Builder builder, int threads, int each) throws Exception {
        return together(builder, threads, each, _ -> { for (int i = 0; i < each; i++) COUNTERS[0].increment(); });
    }

    static long takeTurns(Thread.Builder builder) throws Exception {
        Counter turn = new Counter();
        return together(builder, 2, 1000, me -> {
            for (int i = 0; i < 1000; i++) synchronized (turn) {
                while (turn.count % 2 != me) turn.wait();
                turn.count++;
                turn.notify();
            }
        });
    }

    static long passOn(Thread.Builder builder, BlockingQueue<Integer> queue, int pairs, int each) throws Exception {
        return together(builder, 2 * pairs, each, me -> { for (int i = 0; i < each; i++) if (me % 2 == 0) queue.put(i); else queue.take(); }) / 2;
    }

    static long yields(int depth) throws Exception {
        return together(VIRTUAL, 10, 3000, _ -> atDepth(depth, () -> { for (int i = 0; i < 3000; i++) Thread.yield(); return 0; }));
    }

    static long startAndJoin(Thread.Builder builder) throws Exception {
        for (int i = 0; i < 500; i++) builder.start(() -> {}).join();
        return 500;
    }

    static Map<String, Shape> shapes() {
        Map<String, Shape> all = new LinkedHashMap<>();
        all.put("synchronized", () -> { for (int i = 0; i < 1_000_000; i++) COUNTERS[i & 3].increment(); return 1_000_000; });
        all.put("synchronized-2", () -> increments(PLATFORM, 2, 200_000));
        all.put("synchronized-8", () -> increments(PLATFORM, 8, 50_000));
        all.put("synchronized-work", () -> together(PLATFORM, 4, 10_000, _ -> {
            for (long i = 0; i < 10_000; i++) {
                long x = work(i, 400);
                synchronized (COUNTERS) { sink = work(sink + x, 100); }
            }
        }));
        all.put("reentrant-lock", () -> {
            Lock lock = new ReentrantLock();
            return together(PLATFORM, 4, 100_000, _ -> { for (int i = 0; i < 100_000; i++) { lock.lock(); sink++; lock.unlock(); } });
        });
        all.put("atomic", () -> {
            AtomicLong count = new AtomicLong();
            return together(PLATFORM, 2, 300_000, _ -> { for (int i = 0; i < 300_000; i++) count.incrementAndGet(); });
        });
        all.put("thread-local", () -> { for (int i = 0; i < 2_000_000; i++) LOCAL.get()[0]++; return 2_000_000; });
        all.put("wait-notify", () -> takeTurns(PLATFORM));
        all.put("array-queue", () -> passOn(PLATFORM, new ArrayBlockingQueue<>(64), 2, 10_000));
        all.put("linked-queue", () -> passOn(PLATFORM, new LinkedBlockingQueue<>(), 2, 30_000));
        all.put("hand-off", () -> passOn(PLATFORM, new SynchronousQueue<>(), 1, 5000));
        all.put("pool", () -> POOL.invokeAll(Collections.<Callable<Long>>nCopies(20_000, () -> work(1, 20))).size());
        all.put("pool-round-trip", () -> { for (int i = 0; i < 1000; i++) sink += POOL.submit(() -> 1).get(); return 1000; });
        all.put("fork-join", () -> ForkJoinPool.commonPool().submit(new Fibonacci(27)).get());
        all.put("parallel-stream", () -> { for (int i = 0; i < 100; i++) sink += LongStream.range(0, 10_000).parallel().map(x -> work(x, 3)).sum(); return 100; });
        all.put("futures", () -> {
            CompletableFuture.allOf(IntStream.range(0, 5000).mapToObj(i -> CompletableFuture.supplyAsync(() -> i, POOL).thenApplyAsync(x -> x + 1, POOL))
                    .toArray(CompletableFuture[]::new)).join();
            return 5000;
        });
        all.put("start-join", () -> startAndJoin(PLATFORM));
        all.put("virtual-start", () -> together(VIRTUAL, 20_000, 1, _ -> {}));
        all.put("virtual-start-join", () -> startAndJoin(VIRTUAL));
        all.put("virtual-sleep", () -> together(VIRTUAL, 10_000, 1, _ -> Thread.sleep(1)));
        all.put("virtual-yield", () -> yields(0));
        all.put("virtual-yield-deep", () -> yields(200));
        all.put("virtual-hand-off", () -> passOn(VIRTUAL, new SynchronousQueue<>(), 4, 3000));
        all.put("virtual-wait-notify", () -> takeTurns(VIRTUAL));
        all.put("virtual-synchronized", () -> increments(VIRTUAL, 50, 5000));
        all.put("current-time", () -> { for (int i = 0; i < 200_000; i++) sink += System.currentTimeMillis(); return 200_000; });
        all.put("nano-time", () -> { for (int i = 0; i < 200_000; i++) sink += System.nanoTime(); return 200_000; });
        all.put("stack-trace", () -> atDepth(30, () -> { for (int i = 0; i < 1000; i++) sink += new Throwable().getStackTrace().length; return 1000; }));
        all.put("stack-walker", () -> atDepth(30, () -> {
            for (int i = 0; i < 1000; i++) sink += StackWalker.getInstance().walk(frames -> frames.skip(1).findFirst()).orElseThrow().getLineNumber();
            return 1000;
        }));
        return all;
    }

    /** Returns the median of the later half of the runs that fit in half a second. */
    static double time(Shape shape) throws Exception {
        List<Double> runs = new ArrayList<>();
        for (long end = System.nanoTime() + 500_000_000; System.nanoTime() < end || runs.size() < 4; ) {
            long start = System.nanoTime(), operations = shape.run();
            runs.add((System.nanoTime() - start) / (double) operations);
        }
        List<Double> later = runs.stream().skip(runs.size() / 2).sorted().toList();
        return later.get(later.size() / 2);
    }

    public static void main(String[] args) throws Exception {
        Map<String, Shape> all = shapes();
        for (String name : args.length > 0 ? List.of(args) : all.keySet())
            System.out.printf("%-22s %10.1f%n", name, time(Objects.requireNonNull(all.get(name), "the shapes are " + all.keySet())));
    }
}
