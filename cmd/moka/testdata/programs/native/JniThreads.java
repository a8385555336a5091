// flags: -Djdk.virtualThreadScheduler.parallelism=2
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Threads that C starts, the kernel threads of Java's, and monitors that C holds. */
public class JniThreads {
    static native void attach(boolean daemon, String name, ThreadGroup group);
    static native void attachRepeatedly(int threads, int rounds);
    static native void endAttached();
    static native void detachInDestructor();
    static native void detachHolding(Object lock);
    static native void startLast();
    static native void mark(int value);
    static native boolean isMarked(int value);
    static native void awaitDestructor();
    static native boolean around(Runnable task);
    static native void enter(Object lock);
    static native void exit(Object lock);

    static Thread attached, main;
    static volatile Object sink;
    static final AtomicInteger calls = new AtomicInteger();

    static void describe() {
        Thread t = attached = Thread.currentThread();
        System.out.println(t.getName() + " in " + t.getThreadGroup().getName() + ", daemon " + t.isDaemon() + ", priority "
                + t.getPriority() + ", " + t.getState() + ", frames " + new Throwable().getStackTrace().length
                + ", listed " + Thread.getAllStackTraces().containsKey(t) + ", loader " + t.getContextClassLoader());
    }

    static void count() {
        sink = new byte[20_000];
        calls.incrementAndGet();
    }

    static void fail() {
        Thread.currentThread().setUncaughtExceptionHandler((t, e) -> System.out.println("uncaught: " + e));
        throw new IllegalStateException("pending at the end");
    }

    static void outliveMain() throws InterruptedException {
        main.join();
        System.out.println("an attached thread keeps the VM alive");
    }

    static void threadsOfC() throws InterruptedException {
        attach(false, null, null);
        System.out.println(attached.getState());
        attach(true, "named é", new ThreadGroup("theirs"));
        attachRepeatedly(4, 20);
        System.out.println("calls: " + calls);
        endAttached();
        detachInDestructor();
        System.out.println(attached.getState());
        Object lock = new Object();
        detachHolding(lock);
        synchronized (lock) {
            System.out.println("detaching has released the monitor");
        }
    }

    static void kernelThreads() throws InterruptedException {
        Thread[] threads = new Thread[6];
        AtomicInteger kept = new AtomicInteger();
        for (int i = 0; i < threads.length; i++) {
            int value = 1000 + i;
            threads[i] = Thread.ofPlatform().start(() -> {
                mark(value);
                for (int round = 0; round < 20; round++) {
                    LockSupport.parkNanos(100_000);
                    Thread.yield();
                    count();
                    if (isMarked(value)) kept.incrementAndGet();
                }
            });
        }
        for (Thread thread : threads) thread.join();
        for (Thread thread : threads) awaitDestructor();
        System.out.println("C's state has stayed with its thread: " + kept);
    }

    static void monitors() throws InterruptedException {
        Object a = new Object(), b = new Object();
        synchronized (b) {
            enter(a);
            synchronized (a) {
                enter(a);
                enter(b);
            }
        }
        System.out.println("held: " + Thread.holdsLock(a) + " " + Thread.holdsLock(b));
        a.wait(1);
        System.gc();
        Thread rival = Thread.ofPlatform().start(() -> {
            enter(a);
            System.out.println("the rival has entered");
            exit(a);
        });
        while (rival.getState() != Thread.State.BLOCKED) Thread.yield();
        synchronized (b) {
            exit(a);
            exit(b);
            System.out.println("held: " + Thread.holdsLock(a) + " " + Thread.holdsLock(b));
        }
        exit(a);
        rival.join();
        System.out.println("held: " + Thread.holdsLock(a) + " " + Thread.holdsLock(b));
        for (int i = 0; i < 20_000; i++) {
            Object lock = new Object();
            enter(lock);
            if (i % 5000 == 0) lock.notify();
            exit(lock);
        }
    }

    static void virtualThreads() throws InterruptedException {
        Thread[] threads = new Thread[12];
        AtomicInteger pinned = new AtomicInteger();
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                for (int round = 0; round < 5; round++) {
                    if (around(() -> { LockSupport.parkNanos(100_000); Thread.yield(); count(); })) pinned.incrementAndGet();
                    Object lock = new Object();
                    enter(lock);
                    Thread.yield();
                    exit(lock);
                }
            });
        }
        for (Thread thread : threads) thread.join();
        System.out.println("virtual threads have stayed on their carriers: " + pinned);
        System.out.println("a platform thread is virtual: " + around(() -> {}));

        CountDownLatch inC = new CountDownLatch(1);
        Thread sleeper = Thread.startVirtualThread(() -> around(() -> {
            inC.countDown();
            while (!Thread.interrupted()) LockSupport.park();
            System.out.println("a pinned thread has been interrupted");
        }));
        inC.await();
        System.gc();
        sleeper.interrupt();
        sleeper.join();
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniThreads");
        threadsOfC();
        kernelThreads();
        monitors();
        virtualThreads();
        main = Thread.currentThread();
        startLast();
    }
}
