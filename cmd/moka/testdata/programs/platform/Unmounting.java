// Covers what a virtual thread keeps while it is off its carrier: frames of every tier, locks, monitors' queues and stack traces.
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class Unmounting {
    interface Task { void run() throws Exception; }

    static Thread start(Task task) {
        return Thread.startVirtualThread(() -> { try { task.run(); } catch (Exception e) { e.printStackTrace(System.out); } });
    }

    static Thread reaching(Thread.State state, Thread thread) throws Exception {
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static void joinAll(List<Thread> threads) throws Exception { for (Thread t : threads) t.join(); }

    static List<String> names(StackTraceElement[] trace) { return Arrays.stream(trace).map(StackTraceElement::getMethodName).toList(); }

    // Frames that bet on a class having no subclass are frozen when the bet is lost.
    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { int sides() { return 4; } }
    static volatile Shape shape = new Shape();

    static long measure(int depth, double real, Semaphore gate) {
        long[] mine = {depth};
        if (depth > 0) return measure(depth - 1, real * 2, gate) * 5 + shape.sides() + mine[0] + (long) real;
        gate.acquireUninterruptibly();
        return shape.sides();
    }

    static void invalidation() throws Exception {
        Semaphore open = new Semaphore(Integer.MAX_VALUE), gate = new Semaphore(0);
        start(() -> { for (int i = 0; i < 20_000; i++) measure(5, 1.5, open); }).join();
        AtomicLong sum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 50; i++) { int depth = i % 12; threads.add(start(() -> sum.addAndGet(measure(depth, 0.75, gate)))); }
        for (Thread t : threads) reaching(Thread.State.WAITING, t);
        shape = (Shape) Class.forName("Unmounting$Square").getDeclaredConstructor().newInstance();
        System.gc();
        gate.release(50);
        joinAll(threads);
        System.out.println("after invalidation " + sum);
    }

    // More threads hold or want a monitor than there are carriers.
    static class Account {
        long balance;
        synchronized void add(long amount, boolean dawdle) { long seen = balance; if (dawdle) Thread.yield(); balance = seen + amount; }
    }

    static void contention() throws Exception {
        Account account = new Account();
        DoubleAdder kept = new DoubleAdder();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            Runnable work = () -> {
                double real = 0;
                for (int n = 0; n < 1500; n++) {
                    String text = "n" + n;
                    real += 0.25;
                    account.add(1, n % 8 == 0);
                    synchronized (account) { synchronized (account) { account.add(text.length(), n % 16 == 3); } }
                }
                kept.add(real);
            };
            threads.add((i < 2 ? Thread.ofPlatform() : Thread.ofVirtual()).start(work));
        }
        joinAll(threads);
        System.out.println("balance " + account.balance + " kept " + kept);
    }

    static int turn;

    static void waiting() throws Exception {
        Object lock = new Object();
        List<Thread> ring = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            int me = i;
            ring.add(start(() -> {
                for (int n = 0; n < 300; n++) synchronized (lock) { while (turn % 7 != me) lock.wait(me % 2); turn++; lock.notifyAll(); }
            }));
        }
        joinAll(ring);
        System.out.println("turns " + turn);

        Thread waiter = reaching(Thread.State.WAITING, start(() -> {
            synchronized (lock) {
                try { lock.wait(); } catch (InterruptedException e) {
                    System.out.println(names(e.getStackTrace()).subList(0, 3) + " " + Thread.holdsLock(lock) + " " + Thread.interrupted());
                }
                lock.wait(5);
            }
        }));
        System.out.println("waiting in " + names(waiter.getStackTrace()).subList(0, 3));
        synchronized (lock) { waiter.interrupt(); reaching(Thread.State.BLOCKED, waiter); System.gc(); }
        waiter.join();

        Thread notified = reaching(Thread.State.TIMED_WAITING, start(() -> { synchronized (lock) { lock.wait(1_000_000); } }));
        synchronized (lock) { lock.notify(); reaching(Thread.State.BLOCKED, notified); }
        notified.join();
    }

    static class Slow { static { LockSupport.park(); } static void use() {} }

    static synchronized void guarded() {}

    static void traces() throws Exception {
        start(() -> System.out.println("own " + names(new Throwable().getStackTrace()).reversed().subList(0, 1)
                + " " + Thread.currentThread().toString().replaceAll("\\d+", "N"))).join();
        Thread blocked;
        synchronized (Unmounting.class) {
            blocked = reaching(Thread.State.BLOCKED, start(Unmounting::guarded));
            System.out.println("blocked in " + blocked.getStackTrace()[0].getMethodName());
        }
        blocked.join();
        Thread parked = reaching(Thread.State.WAITING, start(LockSupport::park));
        System.out.println("parked in " + names(parked.getStackTrace()).subList(0, 3));
        LockSupport.unpark(parked);
        Thread pinned = reaching(Thread.State.WAITING, start(() -> Slow.use()));
        List<String> frames = names(pinned.getStackTrace());
        System.out.println("pinned " + frames.contains("parkOnCarrierThread") + " " + frames.contains("<clinit>") + " " + frames.contains("runWorker"));
        for (var entry : Thread.getAllStackTraces().entrySet())
            if (names(entry.getValue()).contains("runContinuation")) System.out.println("carrier in " + entry.getValue()[0].getClassName());
        parked.join();
        LockSupport.unpark(pinned);
        pinned.join();
    }

    static int sink(int depth) {
        try { return sink(depth + 1); } catch (StackOverflowError e) { return depth; }
    }

    static int deep(int depth, Object kept) {
        if (depth == 0) { Thread.yield(); System.gc(); Thread.yield(); return 0; }
        return deep(depth - 1, "at " + depth) + kept.toString().length();
    }

    // What a thread held when it last parked is not kept once it has gone on.
    static void leftovers() throws Exception {
        AtomicReference<WeakReference<Object>> weak = new AtomicReference<>();
        start(() -> {
            Runnable holding = () -> { Object o = new Object(); weak.set(new WeakReference<>(o)); Thread.yield(); Reference.reachabilityFence(o); };
            holding.run();
            System.gc();
            System.out.println("dropped " + (weak.get().get() == null));
        }).join();
    }

    public static void main(String[] args) throws Exception {
        traces();
        invalidation();
        contention();
        waiting();
        start(() -> System.out.println("overflowed " + (sink(0) > 500) + " deep " + deep(2000, ""))).join();
        leftovers();
    }
}
