import java.lang.ref.*;
import java.util.concurrent.CountDownLatch;

// The frame of the programs that watch objects die. A few of their calls collect the heap.
abstract class WeakFrame extends Frame {
    // Stands for the count of collections at which an object was dropped, while it has not been.
    static final int HELD = Integer.MAX_VALUE;
    static int collections;
    static final Object[] holders = new Object[4];
    static Object published;

    // How many more collections this call may have.
    private static int allowance;

    WeakFrame(int ticks, int length, int seed) {
        super(ticks, length, seed);
        collections = 0;
    }

    // One call collects while the first profile is taken, and two once the program is compiled.
    void prepare() { allowance = clock == 20 + seed % 8 || clock == 70 || clock == 190 + seed % 10 ? 2 : 0; }

    static boolean due() { return allowance > 0; }

    static void farCollect() {
        if (!due()) return;
        allowance--;
        System.gc();
        collections++;
    }

    // Waits for a reference that has been cleared.
    static Reference<?> farNext(ReferenceQueue<?> queue) {
        try {
            return queue.remove();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static final class Holder {
        Object object;
    }

    static final class Tagged extends WeakReference<Object> {
        int tag = tick;
        Tagged(Object referent, ReferenceQueue<Object> queue) { super(referent, queue); }
    }

    // What a finalizer leaves behind.
    static final class Will extends CountDownLatch {
        private int value;
        Will() { super(1); }

        int farRead() {
            try {
                await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            return value;
        }
    }

    static final class Mortal {
        private final Will will;
        private final int value;
        Mortal(Will will, int value) { this.will = will; this.value = value; }

        protected void finalize() {
            will.value = value;
            will.countDown();
        }
    }
}
