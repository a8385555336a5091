// Covers the order of initialisation and what its failure leaves behind (JVMS 5.5), also with no stack left.
import java.util.concurrent.locks.ReentrantLock;

public class Initialization {
    static int note(String what) { System.out.println(what); return 0; }

    static class Base { static { note("Base sees " + constantOfDerived()); } }
    static class Derived extends Base { static final int CONSTANT = 7; }
    static Object constantOfDerived() {
        try { return Derived.class.getDeclaredField("CONSTANT").get(null); } catch (ReflectiveOperationException e) { return e; }
    }

    interface First { int X = note("First") + new Late().hashCode() * 0; default void first() { } }
    interface Second { int Y = note("Second"); default void second() { } }
    static class Early implements First, Second { static { note("Early"); } }
    static class Late extends Early implements Second { static { note("Late"); } }

    static int fail() { throw new IllegalStateException("no"); }
    static class Broken { static int value = fail(); }
    static class Heir extends Broken { }
    static class Bottomless { static int value = descend(); static int descend() { return descend() + 1; } }

    static void twice(Runnable use) {
        for (int i = 0; i < 2; i++) {
            try {
                use.run();
            } catch (Error e) {
                Throwable cause = e.getCause();
                StackTraceElement[] trace = cause == null ? new StackTraceElement[0] : cause.getStackTrace();
                note(e + " <- " + cause + (trace.length == 0 ? "" : " at " + trace[0].getMethodName()));
            }
        }
    }

    // atStackEnd runs an action in the handler of a StackOverflowError, with ever more stack, until it ends otherwise.
    static void atStackEnd(Runnable action) {
        try {
            atStackEnd(action);
        } catch (StackOverflowError e) {
            action.run();
        }
    }
    static void survives(String what, Runnable action) {
        try {
            atStackEnd(action);
        } catch (LinkageError | RuntimeException | StackOverflowError e) {
            // which one depends on where the stack ends
        }
        note(what + ": survived");
    }
    static class Log { static final StringBuilder TEXT = new StringBuilder("log"); }
    static class AlsoBroken { static int value = fail(); }
    static class Unloaded { }

    // The lock's critical sections may use the stack's reserve. Otherwise it could be taken and have no owner.
    static void lockAtStackEnd() {
        ReentrantLock[] locks = new ReentrantLock[2000];
        for (int i = 0; i < locks.length; i++) locks[i] = new ReentrantLock();
        for (int i = 0; i < 2; i++) { locks[0].lock(); locks[0].unlock(); }
        int[] tried = {0};
        atStackEnd(() -> locks[tried[0]++].lock());
        int torn = 0;
        for (ReentrantLock lock : locks) torn += lock.isLocked() == lock.isHeldByCurrentThread() ? 0 : 1;
        note("torn locks: " + torn);
    }

    public static void main(String[] args) throws Exception {
        new Derived();
        new Early();
        twice(Heir::new);
        twice(() -> Broken.value++);
        twice(() -> Bottomless.value++);
        lockAtStackEnd();
        Object loaded = new Object[] {Log.class, AlsoBroken.class};
        survives("initialiser", () -> Log.TEXT.setLength(1));
        survives("failing initialiser", () -> AlsoBroken.value++);
        survives("loading", () -> new Unloaded());
    }
}
