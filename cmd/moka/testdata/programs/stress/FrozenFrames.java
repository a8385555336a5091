// Covers parked virtual threads as the only users of classes and their code, and as what fills the heap.
// flags: -Xmx48m -Djdk.trackAllThreads=false
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;

public class FrozenFrames {
    public static class Guest implements ToLongFunction<Runnable> {
        public long applyAsLong(Runnable pause) {
            long sum = 0;
            for (int i = 0; i < 30_000; i++) sum += descend(3, i == 29_990 ? pause : null);
            return sum;
        }

        static long descend(int depth, Runnable pause) {
            if (depth > 0) return 3 * descend(depth - 1, pause) + Guest.class.getName().length();
            if (pause != null) pause.run();
            return 1;
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    static final AtomicLong total = new AtomicLong();

    @SuppressWarnings("unchecked")
    static Thread parkInGuest(byte[] bytes) throws Exception {
        Loader loader = new Loader();
        loaders.add(new WeakReference<>(loader));
        var guest = new AtomicReference<>((ToLongFunction<Runnable>) loader.define(bytes).getConstructor().newInstance());
        Thread thread = Thread.startVirtualThread(() -> total.addAndGet(guest.getAndSet(null).applyAsLong(LockSupport::park)));
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        return thread;
    }

    static long liveLoaders(long expected) throws Exception {
        while (true) {
            System.gc();
            long live = loaders.stream().filter(loader -> !loader.refersTo(null)).count();
            if (live <= expected) return live;
            Thread.sleep(5);
        }
    }

    static void unloading() throws Exception {
        byte[] bytes = FrozenFrames.class.getResourceAsStream("FrozenFrames$Guest.class").readAllBytes();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 20; i++) threads.add(parkInGuest(bytes));
        threads.subList(12, 20).clear(); // nothing can wake these
        System.out.println("loaders while parked " + liveLoaders(12));
        for (Thread thread : threads) { LockSupport.unpark(thread); thread.join(); }
        System.out.println("total " + total + ", loaders " + liveLoaders(0));
    }

    static int deep(int depth, Semaphore gate) {
        if (depth > 0) return deep(depth - 1, gate) + 1;
        gate.acquireUninterruptibly();
        return 0;
    }

    /** Many times the heap's size in frames pass through it. */
    static void turnover() throws Exception {
        AtomicLong depths = new AtomicLong();
        for (int round = 0; round < 30; round++) {
            Semaphore gate = new Semaphore(0);
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 400; i++) threads.execute(() -> depths.addAndGet(deep(500, gate)));
                while (gate.getQueueLength() < 400) Thread.sleep(1);
                gate.release(400);
            }
        }
        System.out.println("depths " + depths);
    }

    public static void main(String[] args) throws Exception {
        unloading();
        turnover();
    }
}
