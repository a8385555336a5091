// flags: -Xbatch -XX:+PrintCompilation -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,DeoptOnReturn::*
// log: \s4 +DeoptOnReturn::catching \(\d+ bytes\)$
// log: ^phase change$
// log: \s4 +DeoptOnReturn::catching \(\d+ bytes\) +made not entrant: marked for deoptimization
// log: ^phase done$
import java.lang.invoke.*;

/* A call site's target changes under a stack of compiled frames that have all folded it. Each must go on
   in the interpreter: with its callee's result of whatever kind, or with the exception that it threw. */
public class DeoptOnReturn {
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle VALUE = SITE.dynamicInvoker();
    static final Error FAILURE = new Error();

    static void change(int to) throws Throwable {
        if (to != 0) SITE.setTarget(MethodHandles.constant(int.class, to));
        throw FAILURE;
    }

    static synchronized int passing(int to) throws Throwable {
        int before = (int) VALUE.invokeExact();
        change(to);
        return before;
    }

    static float catching(int to) throws Throwable {
        int before = (int) VALUE.invokeExact();
        try {
            return passing(to);
        } catch (Error e) {
            return before + (int) VALUE.invokeExact() / 4f;
        }
    }

    static double asDouble(int to) throws Throwable { return 0.125 + catching(to) * (int) VALUE.invokeExact(); }
    static long asLong(int to) throws Throwable { return (1L << 40) + (long) asDouble(to) + (int) VALUE.invokeExact(); }
    static long[] asObject(int to) throws Throwable { return new long[] { asLong(to), (int) VALUE.invokeExact() }; }
    static long all(int to) throws Throwable { return asObject(to)[0] + (int) VALUE.invokeExact(); }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int round = 1; round <= 3; round++) {
            for (int i = 0; i < 20_000; i++) sum += all(0);
            System.out.println("phase change");
            System.out.println(all(round * 100) + " " + Thread.holdsLock(DeoptOnReturn.class));
        }
        System.out.println("phase done");
        System.out.println(sum);
    }
}
