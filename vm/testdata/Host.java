import java.io.IOException;

/** Calls Go. */
public class Host {
    interface Greeter {
        String greet(String name);
        default String twice(String name) { return greet(name) + greet(name); }
    }

    static final Object LOCK = new Object();

    static native int add(int a, int b);
    static native int down(int n) throws IOException;
    native String describe(long n);

    static int sum(int n) {
        int total = 0;
        for (int i = 0; i < n; i++) total = add(total, 1);
        return total;
    }

    static int locked(int n) throws IOException { synchronized (LOCK) { return down(n); } }

    static String attempt() {
        try {
            return "returned " + down(0);
        } catch (IOException e) {
            return "caught " + e.getMessage();
        }
    }

    static int onOwnThread(int n) throws InterruptedException {
        int[] result = {-1};
        Thread thread = new Thread(() -> result[0] = add(n, n), "own");
        thread.start();
        thread.join();
        return result[0];
    }

    static String threadName() { return Thread.currentThread().getName(); }
}
