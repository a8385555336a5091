// Covers jdk.internal.vm.Continuation by itself: nesting, pinning, exceptions, moving between threads and walking.
// flags: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
import java.lang.invoke.*;
import java.util.*;

public class Continuations {
    static final Class<?> CONTINUATION = load("Continuation"), SCOPE = load("ContinuationScope");
    static final MethodHandle YIELD;

    static {
        try { YIELD = MethodHandles.lookup().unreflect(CONTINUATION.getMethod("yield", SCOPE)); } catch (Exception e) { throw new Error(e); }
    }

    static Class<?> load(String name) {
        try { return Class.forName("jdk.internal.vm." + name); } catch (Exception e) { throw new Error(e); }
    }

    static Object scope(String name) throws Exception { return SCOPE.getConstructor(String.class).newInstance(name); }

    static Object create(Object scope, Runnable body) throws Exception { return CONTINUATION.getConstructor(SCOPE, Runnable.class).newInstance(scope, body); }

    static Object call(Object continuation, String method) {
        try { return CONTINUATION.getMethod(method).invoke(continuation); } catch (Exception e) { return e.getCause(); }
    }

    static void suspend(Object scope) {
        try { YIELD.invoke(scope); } catch (RuntimeException e) { throw e; } catch (Throwable e) { throw new Error(e); }
    }

    static List<String> own(Object trace) {
        return Arrays.stream((StackTraceElement[]) trace).filter(e -> e.getClassName().equals("Continuations"))
                .map(e -> e.getMethodName().replaceAll("\\$.*", "")).toList();
    }

    static long produced;

    static void count(Object scope, int from, int to) {
        if (to - from == 1) { produced = from; suspend(scope); return; }
        count(scope, from, (from + to) / 2);
        count(scope, (from + to) / 2, to);
    }

    public static void main(String[] args) throws Exception {
        Object a = scope("a"), b = scope("b");
        Object generator = create(a, () -> count(a, 0, 30_000));
        long sum = 0;
        for (call(generator, "run"); call(generator, "isDone").equals(false); call(generator, "run")) sum = sum * 3 + produced;
        System.out.println(sum + " " + call(generator, "run"));

        Object inner = create(b, () -> { System.out.println(own(new Throwable().getStackTrace())); suspend(a); suspend(b); throw new ArithmeticException(); });
        Object outer = create(a, () -> { for (int i = 0; i < 2; i++) System.out.println("inner gave " + call(inner, "run")); });
        call(outer, "run");
        System.out.println("frozen " + own(call(outer, "getStackTrace")));
        System.gc();
        Thread.ofPlatform().start(() -> call(outer, "run")).join();
        System.out.println("done " + call(inner, "isDone") + " " + call(outer, "isDone"));

        System.out.println(call(create(a, () -> { call(null, "pin"); try { suspend(a); } finally { call(null, "unpin"); } }), "run"));
        Object carried = create(a, () -> count(a, 0, 2));
        Thread.startVirtualThread(() -> { for (int i = 0; i < 3; i++) { call(carried, "run"); Thread.yield(); } }).join();
        System.out.println("in a virtual thread " + call(carried, "isDone"));
    }
}
