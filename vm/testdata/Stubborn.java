import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.ReentrantLock;

/** Ways of never returning. Each runs inside a monitor, a resource, a catch clause and a finally block. */
public class Stubborn {
    static final Object MONITOR = new Object(), TAKEN = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final CountDownLatch release = new CountDownLatch(1);
    static volatile int caught, closed, cleaned;
    static volatile boolean initialized;

    static class Slow {
        static {
            started();
            try {
                Thread.sleep(200);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            initialized = true;
        }

        static void touch() {}
    }

    static native void started();

    /** Takes the locks that some of the ways wait for, until release. */
    static void occupy() throws InterruptedException {
        CountDownLatch held = new CountDownLatch(1);
        Thread.ofPlatform().daemon().start(() -> {
            LOCK.lock();
            synchronized (Stubborn.class) {
                synchronized (TAKEN) {
                    held.countDown();
                    while (release.getCount() > 0) java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
                }
            }
            LOCK.unlock();
        });
        held.await();
    }

    /** Returns once every lock has been taken and given back. */
    static void reclaim() {
        release.countDown();
        LOCK.lock();
        LOCK.unlock();
        synchronized (TAKEN) { guarded(); }
    }

    static synchronized void guarded() {}

    static long spin(long rounds) {
        long x = 1;
        for (long i = 0; i < rounds; i++) x = x * 31 + (x >>> 7);
        return x;
    }

    static long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

    static void block(String how) throws Exception {
        switch (how) {
            case "warm" -> {}
            case "loop" -> { started(); spin(Long.MAX_VALUE); }
            case "recursion" -> { started(); fib(90); }
            case "library" -> { started(); new java.util.Random(1).ints().filter(x -> false).findFirst(); }
            case "sleep" -> { started(); Thread.sleep(Long.MAX_VALUE); }
            case "wait" -> { started(); MONITOR.wait(); }
            case "latch" -> { started(); new CountDownLatch(1).await(); }
            case "lock" -> { started(); LOCK.lock(); }
            case "monitor" -> { started(); synchronized (TAKEN) { caught++; } }
            case "method" -> { started(); guarded(); }
            case "accept" -> {
                try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                    started();
                    socket.accept();
                }
            }
            case "swallowed" -> {
                Callable<Long> forever = () -> { started(); return spin(Long.MAX_VALUE); };
                while (true) new FutureTask<>(forever).run();
            }
            case "initializer" -> { Slow.touch(); spin(Long.MAX_VALUE); }
            case "finally" -> {
                try {
                    started();
                    spin(Long.MAX_VALUE);
                } finally {
                    spin(Long.MAX_VALUE);
                }
            }
            default -> throw new IllegalArgumentException(how);
        }
    }

    static void run(String how) {
        try (AutoCloseable resource = () -> closed++) {
            synchronized (MONITOR) {
                block(how);
            }
        } catch (Throwable t) {
            caught++;
        } finally {
            cleaned++;
        }
    }

    static void warm() { for (int i = 0; i < 20_000; i++) run("warm"); }

    /** Says what ran since the last call, from another thread, which must be able to take the monitor. */
    static String report() throws InterruptedException {
        String[] result = new String[1];
        Thread other = new Thread(() -> { synchronized (MONITOR) { result[0] = "caught " + caught + ", closed " + closed + ", cleaned " + cleaned; } });
        other.start();
        other.join();
        caught = closed = cleaned = 0;
        return result[0];
    }

    public static void main(String[] args) { run(args[0]); }
}
