// Covers many more computing threads than processors: each gets its turns, beside threads that wait, collections and stack walks.
import java.lang.management.ManagementFactory;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;

public class CrowdedThreads {
    static final int PROCESSORS = Runtime.getRuntime().availableProcessors(), BUSY = 4 * PROCESSORS;
    static volatile boolean stop;
    static volatile long sink;
    static volatile int baton;

    static void compute(int rounds) {
        long x = sink;
        for (int i = 0; i < rounds; i++) x = x * 6364136223846793005L + (x >>> 7);
        sink = x;
    }

    // The baton gets round only if every thread runs, and none of them ever waits.
    static void relay(int place) {
        while (!stop) {
            compute(1000);
            if (baton % BUSY == place) baton++;
        }
    }

    static void echo() throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = new Socket(server.getInetAddress(), server.getLocalPort());
                var peer = server.accept()) {
            Thread.ofPlatform().daemon().start(new FutureTask<>(() -> peer.getInputStream().transferTo(peer.getOutputStream())));
            int sum = 0;
            for (int i = 0; i < 10; i++) {
                client.getOutputStream().write(i);
                sum += client.getInputStream().read();
            }
            System.out.println("echoed " + sum);
        }
    }

    static void cpuTimeCountsFromTheStart() throws Exception {
        var computed = new CountDownLatch(2);
        var asked = new CountDownLatch(1);
        var ids = new ArrayList<Long>();
        for (int rounds : new int[] {0, 200_000_000}) {
            ids.add(Thread.ofPlatform().start(new FutureTask<>(() -> {
                compute(rounds);
                computed.countDown();
                asked.await();
                return null;
            })).threadId());
        }
        computed.await();
        var times = ids.stream().map(ManagementFactory.getThreadMXBean()::getThreadCpuTime).toList();
        System.out.println("first answers " + (times.getFirst() >= 0) + " " + (times.getLast() > 0));
        asked.countDown();
    }

    public static void main(String[] args) throws Exception {
        var threads = new ArrayList<Thread>();
        for (int i = 0; i < BUSY; i++) {
            int place = i;
            threads.add(Thread.ofPlatform().start(() -> relay(place)));
        }
        while (baton < 2 * BUSY) Thread.sleep(1);
        echo();
        System.gc();
        System.out.println("all runnable " + threads.stream().allMatch(t -> t.getState() == Thread.State.RUNNABLE));
        System.out.println("all have frames " + threads.stream().allMatch(t -> t.getStackTrace().length > 0));
        System.out.println("same processors " + (Runtime.getRuntime().availableProcessors() == PROCESSORS));
        for (int lap = baton + BUSY; baton < lap; ) Thread.yield();
        stop = true;
        for (Thread t : threads) t.join();
        cpuTimeCountsFromTheStart();
    }
}
