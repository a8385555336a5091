import java.util.function.IntSupplier;

/** Instance methods that are selected by the receiver's class, and take primitives and objects. */
public class Animals {
    interface Walker {
        int legs();
        default boolean outruns(Walker other) { return other == null || legs() > other.legs(); }
    }

    static class Dog implements Walker {
        public int legs() { return 4; }
        private int secret() { return 1; }
        byte negate(byte n) { return (byte) -n; }
        void fail(int n) { if (n < 0) throw new IllegalStateException("failed " + n); }
        void spin(boolean forever) { while (forever && !Hot.never) Thread.onSpinWait(); }
        Dog self() { return this; }

        double sum(byte b, short s, char c, int i, long j, float f, double d, boolean z, Walker w, int k, Walker v) {
            return d + b + s + c + i + j + f + (z ? 1 : 0) + w.legs() + k + v.legs();
        }
    }

    static class Tripod extends Dog {
        public int legs() { return 3; }
        int secret() { return 2; }
    }

    static class Hen implements Walker {
        public int legs() { return 2; }
    }

    static int legsOf(Walker walker) { return walker.legs(); }
    static Object lambda(int n) { return (IntSupplier) () -> n; }
}
