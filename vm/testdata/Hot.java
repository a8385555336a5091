/** Static methods on primitives, which do something unusual for some arguments once they are compiled. */
public class Hot {
    static final int PLAIN = 0, THROW = 1, SPIN = 2, CALL_GO = 3, OVERFLOW = 4, EXIT = 5;
    static volatile boolean never;

    static native int host(int n);

    static int act(int what, int n) {
        switch (what) {
            case THROW -> throw new IllegalStateException("thrown " + n);
            case SPIN -> { synchronized (Hot.class) { while (!never) host(0); } }
            case CALL_GO -> { return host(n); }
            case OVERFLOW -> { return act(OVERFLOW, n + 1) + 1; }
            case EXIT -> System.exit(n);
            default -> {}
        }
        return -n;
    }

    static double half(long n) { return n / 2.0; }
    static float scale(float x, int n) { return x * n; }
    static boolean holdsLock() { return Thread.holdsLock(Hot.class); }
}
