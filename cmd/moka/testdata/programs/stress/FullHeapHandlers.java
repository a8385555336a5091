// Covers where OutOfMemoryError arises when hot code keeps only some of its objects: under the handler around the
// allocation, before the effects that follow it, and never in a thread that allocates nothing.
// flags: -Xmx24m -Xbatch
import java.lang.ref.*;
import java.util.concurrent.locks.LockSupport;

public class FullHeapHandlers {
    record Reading(Reading earlier, long time, long low, long high) { }
    static final class Link { Link next; long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z; }

    static Reading history;
    static long counted;
    static volatile boolean over, ready;
    static volatile int bystanderErrors;

    static boolean sample(int i) {
        try {
            Reading reading = new Reading(history, i, i - 1, i + 1);
            if (i % 4 == 0) history = reading;
            return true;
        } catch (OutOfMemoryError e) {
            history = null;
            return false;
        }
    }

    static void count(int i) {
        Reading reading = new Reading(history, i, 0, 0);
        if (i % 3 == 0) {
            counted++;
            history = reading;
        }
    }

    static void scan(byte[] data) {
        for (int i = 0; i < data.length; i++) {
            Reading reading = new Reading(null, i, data[i], 0);
            if (reading.low() != 0) history = reading;
        }
    }

    static Link chain(int length) {
        if (length == 0) return null;
        Link link = new Link();
        link.next = chain(length - 1);
        return link;
    }

    static void tick() {
        while (!over) {
            try {
                LockSupport.parkNanos(200_000);
                Thread.yield();
                ready = true;
            } catch (OutOfMemoryError e) {
                bystanderErrors++;
            }
        }
    }

    static void garbageInALoopWithoutCalls() {
        byte[] small = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
        for (int i = 0; i < 30_000; i++) scan(small);
        byte[] large = new byte[10_000_000];
        java.util.Arrays.fill(large, (byte) 1);
        scan(large);
        System.out.println(history);
    }

    static void deepRecursion() throws InterruptedException {
        for (int i = 0; i < 3000; i++) chain(20);
        Thread diver = new Thread(null, () -> {
            try {
                chain(250_000);
                System.out.println("the chain fits");
            } catch (OutOfMemoryError e) {
                System.out.println("the chain does not fit");
            }
        }, "diver", 64 << 20);
        diver.start();
        diver.join();
    }

    static void handlerAroundTheAllocation() {
        boolean bypassed = false;
        try {
            for (int i = 0; sample(i); i++) { }
        } catch (OutOfMemoryError e) {
            history = null;
            bypassed = true;
        }
        System.out.println("the error bypassed its handler: " + bypassed);
    }

    static void effectsAfterTheAllocation() {
        counted = 0;
        try {
            for (int i = 0; ; i++) count(i);
        } catch (OutOfMemoryError e) {
            for (; history != null; history = history.earlier()) counted--;
        }
        System.out.println("counted but not kept: " + counted);
    }

    static void resultsOfNativeMethods() {
        String[] names = new String[1_000_000];
        try {
            for (int i = 0; i < names.length; i++) names[i] = System.mapLibraryName("a library with a long name, for each of a million strings");
            System.out.println("the names fit");
        } catch (OutOfMemoryError e) {
            names = null;
            System.out.println("the names do not fit");
        }
    }

    public static void main(String[] args) throws Exception {
        Thread ticker = Thread.ofPlatform().daemon().start(FullHeapHandlers::tick);
        while (!ready) Thread.yield();
        garbageInALoopWithoutCalls();
        history = null;
        deepRecursion();
        for (int round = 0; round < 2; round++) {
            System.gc();
            handlerAroundTheAllocation();
            System.gc();
            effectsAfterTheAllocation();
        }
        resultsOfNativeMethods();
        over = true;
        ticker.join();
        System.out.println("errors in the idle thread: " + bystanderErrors);
        var queue = new ReferenceQueue<Object>();
        var watch = new WeakReference<>(new Object(), queue);
        System.gc();
        System.out.println("references are still queued: " + (queue.remove() == watch));
    }
}
