// flags: -Xmx16m -Djdk.virtualThreadScheduler.parallelism=2
// Covers a virtual thread that blocks on a monitor, or waits on one, while the heap has no room for its frames.
public class MonitorsOnFullHeap {
    enum Way { ENTER, WAIT, TIMED_WAIT }

    static final Object MONITOR = new Object();
    static Object[] ballast;
    static volatile boolean filled, finished;

    static void fillHeap() {
        for (int length = 1 << 18; length > 0; length /= 4) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError full) {
                // Smaller arrays fill the gaps.
            }
        }
    }

    static void useMonitor(Way way, boolean fill) {
        if (fill) fillHeap();
        filled = true;
        try {
            synchronized (MONITOR) {
                if (way == Way.WAIT) MONITOR.wait();
                if (way == Way.TIMED_WAIT) MONITOR.wait(1);
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        ballast = null;
        finished = true;
    }

    // Nothing here allocates once the thread has started.
    static void run(Way way, boolean fill) throws InterruptedException {
        filled = finished = false;
        Thread thread = Thread.ofVirtual().unstarted(() -> useMonitor(way, fill));
        synchronized (MONITOR) {
            thread.start();
            while (!filled || thread.getState() != Thread.State.BLOCKED) Thread.yield();
        }
        if (way == Way.WAIT) {
            while (thread.getState() != Thread.State.WAITING) Thread.yield();
            synchronized (MONITOR) { MONITOR.notify(); }
        }
        while (!finished) Thread.yield();
        thread.join();
    }

    public static void main(String[] args) throws InterruptedException {
        for (Way way : Way.values()) {
            run(way, false); // links all that is used
            run(way, true);
            System.out.println(way + " ended");
        }
    }
}
