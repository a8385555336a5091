// modes: default int batch scavenge deopt
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.function.IntSupplier;

/** Stacks on which Java's frames and C's alternate. */
public class JniFrames {
    static native int call(IntSupplier task);
    static native int descend(int padding);
    synchronized native void block();
    static native void awaitBlocked();
    static native void unblock();
    static native void printWithoutFlushing();

    static String names(StackTraceElement[] frames) {
        return Arrays.stream(frames).filter(f -> f.getClassName().equals("JniFrames"))
                .map(f -> f.getMethodName().replaceAll("\\$.*", "") + (f.isNativeMethod() ? " (native)" : "")).toList().toString();
    }

    static int inner() {
        System.out.println(names(new Throwable().getStackTrace()));
        System.out.println(names(StackWalker.getInstance().walk(
                s -> s.map(StackWalker.StackFrame::toStackTraceElement).toArray(StackTraceElement[]::new))));
        throw new IllegalStateException("through C twice");
    }

    static void traces() {
        try {
            call(() -> call(JniFrames::inner));
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    static class Shape {
        int sides() { return 3; }
    }

    static class Square extends Shape {
        int sides() { return 4; }
    }

    static Shape shape = new Shape();
    static boolean change;

    static int perhapsChange() {
        if (change) {
            try {
                shape = (Shape) Class.forName("JniFrames$Square").getDeclaredConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
            System.gc();
        }
        return 1;
    }

    /** Its code assumes that Shape has no subclass, and is in a call of C when one is loaded. */
    static double optimistic(int i, double d) {
        int[] removed = {i, 2 * i};
        synchronized (removed) {
            long before = shape.sides() * 1000L;
            return before + call(JniFrames::perhapsChange) + shape.sides() * d + removed[1];
        }
    }

    static void deoptimization() {
        double total = 0;
        for (int i = 0; i < 20_000; i++) total += optimistic(i, 0.5);
        change = true;
        System.out.println(total + " " + optimistic(7, 0.25));
    }

    static int again(int padding) { return descend(padding) + 1; }

    static void overflow() {
        for (int padding : new int[] {16, 16_000}) {
            try {
                System.out.println(again(padding));
            } catch (StackOverflowError e) {
                System.out.println("StackOverflowError, and then " + call(() -> 5));
            }
        }
    }

    static native void overflowOnThreadOfC();

    static void blocked() throws InterruptedException {
        JniFrames lock = new JniFrames();
        Thread thread = Thread.ofPlatform().daemon().start(() -> call(() -> { lock.block(); return 0; }));
        awaitBlocked();
        Object[] garbage = new Object[64];
        for (int i = 0; i < 2000; i++) garbage[i % garbage.length] = new byte[10_000];
        System.gc();
        System.out.println(thread.getState() + " " + names(thread.getStackTrace()));
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread.threadId()}, true, false)[0];
        System.out.println("in native: " + info.isInNative() + ", holds "
                + Arrays.stream(info.getLockedMonitors()).map(m -> m.getClassName() + " at " + m.getLockedStackDepth()).toList());
        unblock();
        thread.join();
        Thread.ofPlatform().daemon().start(lock::block); // the VM ends all the same
        awaitBlocked();
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniFrames");
        traces();
        deoptimization();
        Thread small = Thread.ofPlatform().stackSize(256 << 10).start(JniFrames::overflow);
        small.join();
        overflow();
        overflowOnThreadOfC();
        blocked();
        printWithoutFlushing();
    }
}
