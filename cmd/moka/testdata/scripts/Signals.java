import java.nio.file.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import sun.misc.Signal;

/** Signals itself: "handle" to run a handler, and "dump FILE", with its output in that file, for a thread dump
 * while one thread spins and two are deadlocked. */
public class Signals {
    static volatile boolean spinning;

    static void daemon(String name, Runnable body) { Thread.ofPlatform().daemon().name(name).start(body); }

    static void lockBoth(Object first, Object second, CountDownLatch both) {
        synchronized (first) {
            both.countDown();
            while (both.getCount() > 0) Thread.yield();
            synchronized (second) { throw new AssertionError("no deadlock"); }
        }
    }

    static void spin() { for (spinning = true; spinning; ) {} }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("handle")) {
            var seen = new SynchronousQueue<Signal>();
            Signal.handle(new Signal("USR1"), signal -> { while (!seen.offer(signal)) Thread.yield(); });
            Signal.raise(new Signal("USR1"));
            System.out.println(seen.take());
            Signal.handle(new Signal("KILL"), signal -> {});
        }
        Object a = new Object(), b = new Object();
        CountDownLatch both = new CountDownLatch(2);
        daemon("one", () -> lockBoth(a, b, both));
        daemon("two", () -> lockBoth(b, a, both));
        daemon("spinner", Signals::spin);
        var threads = java.lang.management.ManagementFactory.getThreadMXBean();
        while (!spinning || threads.findMonitorDeadlockedThreads() == null) Thread.sleep(10);
        new ProcessBuilder("sh", "-c", "kill -QUIT " + ProcessHandle.current().pid()).start().waitFor();
        while (!Files.readString(Path.of(args[1])).contains("which is held by \"two\"")) Thread.sleep(10);
        System.out.println("ran on");
    }
}
