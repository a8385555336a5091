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

    static volatile boolean clinging = true;

    static void cling(int depth, Callable<?> suspend) throws Exception {
        if (depth > 0) cling(depth - 1, suspend);
        suspend.call();
        try { for (host(0); ; ) Thread.onSpinWait(); } finally { while (clinging) Thread.onSpinWait(); }
    }

    /** Never leaves a continuation that is partly thawed, whatever is thrown. */
    static int stayInContinuation() throws Exception {
        Class<?> scopes = Class.forName("jdk.internal.vm.ContinuationScope"), type = Class.forName("jdk.internal.vm.Continuation");
        Object scope = scopes.getConstructor(String.class).newInstance("test");
        Runnable body = new FutureTask<>(() -> { cling(100, () -> type.getMethod("yield", scopes).invoke(null, scope)); return 0; });
        Object continuation = type.getConstructor(scopes, Runnable.class).newInstance(scope, body);
        for (;;) type.getMethod("run").invoke(continuation);
    }

    static int countFrames() { return new Throwable().getStackTrace().length; }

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
