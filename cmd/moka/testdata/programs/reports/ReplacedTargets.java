// Covers a call site that is relinked under a frame of the code that inlined it: the old target must not leak.
import java.lang.invoke.*;
import java.lang.ref.WeakReference;

public class ReplacedTargets {
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.zero(Object.class));
    static final MethodHandle CALL = SITE.dynamicInvoker();
    static Object last;
    static Runnable step;

    static WeakReference<Object> link() {
        Object state = new byte[64];
        SITE.setTarget(MethodHandles.constant(Object.class, state));
        return new WeakReference<>(state);
    }

    static void callThenStep() throws Throwable {
        last = CALL.invokeExact();
        step.run();
    }

    static void check(String where) {
        try {
            WeakReference<Object> watch = link();
            Runnable[] idle = {() -> { }, () -> { }, () -> { }, () -> { }};
            for (int i = 0; i < 200_000; i++) {
                step = idle[i % idle.length];
                callThenStep();
            }
            step = () -> {
                Thread.yield();
                SITE.setTarget(MethodHandles.zero(Object.class));
            };
            callThenStep();
            last = null;
            // A compilation that is still running may hold the object for a while.
            while (!watch.refersTo(null)) System.gc();
            System.out.println(where + " released");
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        check("platform thread");
        Thread.startVirtualThread(() -> check("virtual thread")).join();
    }
}
