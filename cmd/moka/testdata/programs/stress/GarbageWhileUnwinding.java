// Covers garbage that hot code makes on the way up from a deep recursion, where no frame is entered and no loop goes round:
// in a method without calls, and in frames that an exception leaves. Each case makes 20 times the heap.
// flags: -Xmx24m -Xbatch -XX:CompileCommand=dontinline,GarbageWhileUnwinding::*
import java.util.function.IntConsumer;

public class GarbageWhileUnwinding {
    static final RuntimeException STOP = new RuntimeException();
    static boolean keeps;
    static long[] first, second, third, fourth;

    static void leaf(int n) {
        long[] a = new long[32], b = new long[32], c = new long[32], d = new long[32];
        a[0] = n;
        if (keeps) { first = a; second = b; third = c; fourth = d; }
    }

    static void callsALeaf(int n) {
        if (n == 0) return;
        callsALeaf(n - 1);
        leaf(n);
    }

    static void throwsAfterACall(int n) {
        if (n == 0) return;
        catches(n - 1);
        long[] a = new long[32], b = new long[32], c = new long[32], d = new long[32];
        a[0] = n;
        if (keeps) { first = a; second = b; third = c; fourth = d; }
        throw STOP;
    }

    static void catches(int n) {
        try {
            throwsAfterACall(n);
        } catch (RuntimeException e) {
            // The caller goes on.
        }
    }

    static void run(String name, IntConsumer recursion) throws InterruptedException {
        for (int i = 0; i < 5000; i++) {
            keeps = i % 4 == 0;
            recursion.accept(10);
        }
        keeps = true;
        Thread diver = new Thread(null, () -> recursion.accept(450_000), name, 256 << 20);
        diver.start();
        diver.join();
        System.out.println(name + ": " + first[0]);
    }

    public static void main(String[] args) throws InterruptedException {
        run("a leaf", GarbageWhileUnwinding::callsALeaf);
        run("thrown and caught", GarbageWhileUnwinding::catches);
    }
}
