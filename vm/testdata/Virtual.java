import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

public class Virtual {
    static native int host(int n);

    static int napAndDouble(int n) throws InterruptedException {
        Thread.sleep(n);
        return Thread.currentThread().isVirtual() ? 2 * n : -1;
    }

    static int sumThroughHost(int count) throws Exception {
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < count; i++) { int n = i; tasks.add(() -> { int value = host(n); Thread.sleep(1); return value; }); }
        int sum = 0;
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Integer> result : threads.invokeAll(tasks)) sum += result.get();
        }
        return sum;
    }

    /** Leaves threads parked, blocked and running. */
    static int leaveBehind() throws InterruptedException {
        Object lock = new Object();
        Thread holder = Thread.startVirtualThread(() -> { synchronized (lock) { for (;;) LockSupport.park(); } });
        while (holder.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread blocked = Thread.startVirtualThread(() -> { synchronized (lock) { throw new AssertionError(); } });
        while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        Thread.startVirtualThread(() -> { for (;;) Thread.yield(); });
        return 3;
    }
}
