import java.util.function.IntUnaryOperator;

public class Embedded {
    public static void load(String path) { System.load(path); }

    public static native int add(int a, int b);
    public static native String greet(String name);
    public static native int apply(IntUnaryOperator f, int argument);
    public static native int applyOnThreadOfC(IntUnaryOperator f, int argument);
    /** Stores a value for the kernel thread, and returns the one before. */
    public static native int swapThreadLocal(int value);
    /** Writes a byte to one descriptor, and reads one from the other. */
    public static native int block(int entered, int release);
    /** Enters or exits the monitor of this class, and returns JNI's status. */
    public static native int monitor(boolean enter);

    /** A stubborn one spins on in a finally block, so an abort has to drop its frames. */
    public static void spinBelowC(IntUnaryOperator started, boolean stubborn) {
        apply(i -> apply(j -> {
            try {
                started.applyAsInt(0);
                while (true) Thread.onSpinWait();
            } finally {
                while (stubborn) Thread.onSpinWait();
            }
        }, 0), 0);
    }

    public static void collect() { System.gc(); }
}
