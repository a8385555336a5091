// flags: -Xmx64m
// modes: default scavenge
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;

/** C's references and critical arrays while objects move. */
public class JniReferences {
    static native void manyLocals(Object[] objects, int count);
    static native void deleteOutOfOrder(int count, int size);
    static native void manyFrames(int count, int size);
    static native void nest(Object argument, int depth);
    static native Object leaveFramesOpen(int size);
    static native void popWithoutPush(boolean isOuter);
    static native void innerFrameEnds();
    static native void creep(int count, int size);
    static native long global(Object object, boolean weak);
    static native Object resolve(long reference);
    static native void delete(long reference, boolean weak);
    static native void storeYoung(Object[] old, AtomicReference<Object> holder);
    static native ByteBuffer wrap();
    static native int readWrapped();
    static native void churn(byte[] bytes, Object[] objects, int rounds);
    static native void hold(long[][] arrays, int seed);
    static native void awaitHolder();
    static native void releaseHolder();

    static volatile Object sink;
    static volatile boolean done;
    static WeakReference<Object> watched;
    static Object stored;

    static void collect() { System.gc(); }

    static void allocate() {
        for (int i = 0; i < 3000; i++) sink = new byte[16_000];
    }

    static Object watch() {
        Object object = new Object();
        watched = new WeakReference<>(object);
        return object;
    }

    static void report() {
        System.gc();
        System.out.println("it has been collected: " + watched.refersTo(null));
    }

    static void locals() {
        innerFrameEnds();
        deleteOutOfOrder(3000, 50_000);
        manyFrames(200, 1 << 20);
        nest(new StringBuilder("outermost"), 40);
        for (int i = 0; i < 3; i++) sink = leaveFramesOpen(i);
        popWithoutPush(true);
        creep(3000, 50_000);
        manyLocals(new Object[] {"a", new int[1], new Object()}, 2_000_000); // last, since it raises the limit
        System.out.println("locals end with their frames");
    }

    static void globals() {
        Object kept = new StringBuilder("kept");
        long strong = global(new StringBuilder("strong"), false), toKept = global(kept, true);
        long toStrong = global(resolve(strong), true), young = global(new Object(), true);
        allocate();
        System.gc();
        System.out.println(resolve(strong) + " " + resolve(toKept) + " " + resolve(toStrong) + " " + resolve(young));
        delete(strong, false);
        System.gc();
        System.out.println(resolve(toStrong) + " " + (resolve(toKept) == kept));

        long[] many = new long[40_000];
        for (int i = 0; i < many.length; i++) many[i] = global(1000 + i, false);
        for (int i = 0; i < many.length; i += 2) delete(many[i], false);
        for (int i = 0; i < many.length; i += 2) many[i] = global(1000 + i, false);
        allocate();
        for (int i = 0; i < many.length; i++) {
            if (!resolve(many[i]).equals(1000 + i)) throw new AssertionError(i);
            delete(many[i], false);
        }

        Object[] old = new Object[1];
        AtomicReference<Object> holder = new AtomicReference<>();
        System.gc();
        storeYoung(old, holder);
        allocate();
        System.out.println(old[0] + " " + holder + " " + stored);
        wrap().put(3, (byte) 33);
        System.gc();
        System.out.println(readWrapped());
        Reference.reachabilityFence(kept);
    }

    /** HotSpot's default collector also lets every kind of collection run during a critical region. */
    static void critical() throws InterruptedException {
        long[][] arrays = new long[20][]; // more than generated code can pin
        for (int i = 0; i < arrays.length; i++) {
            if (i == arrays.length / 2) System.gc(); // half are old
            sink = new long[100];
            arrays[i] = new long[i == 3 ? 300_000 : 10 * i];
        }
        for (int seed = 1; seed <= 2; seed++) {
            int given = seed;
            Thread holder = Thread.ofPlatform().start(() -> hold(arrays, given));
            awaitHolder();
            allocate();
            System.gc();
            Object[] survivors = new Object[400]; // enough are promoted to start a marking
            for (int i = 0; i < 4000; i++) survivors[i * 7 % survivors.length] = new byte[40_000];
            releaseHolder();
            holder.join();
            System.gc();
            System.out.println(Arrays.deepHashCode(arrays));
        }
    }

    static void races() throws InterruptedException {
        Thread collector = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < 6; i++) {
                allocate();
                System.gc();
            }
            done = true;
        });
        Runnable user = () -> {
            while (!done) churn(new byte[64], new Object[] {"first", new int[7]}, 500);
        };
        Thread other = Thread.ofPlatform().start(user);
        user.run();
        other.join();
        collector.join();
        System.out.println("no function has seen a stale object");
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniReferences");
        locals();
        globals();
        critical();
        races();
    }
}
