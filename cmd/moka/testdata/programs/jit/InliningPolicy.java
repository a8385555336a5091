// flags: -Xbatch -XX:+PrintInlining -XX:+UnlockDiagnosticVMOptions -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,InliningPolicy::caller
// log: \s4 +InliningPolicy::caller \(\d+ bytes\)$
// log: InliningPolicy::size \(5 bytes\) +accessor
// log: InliningPolicy::medium \(\d+ bytes\) +inline \(hot\)
// log: InliningPolicy::medium \(\d+ bytes\) +failed to inline: too big
// log: InliningPolicy::small \(\d+ bytes\) +failed to inline: low call site frequency
// log: java.lang.Math::max \(\d+ bytes\) +\(intrinsic\)
// log: InliningPolicy::depth \(\d+ bytes\) +failed to inline: recursive inlining is too deep
// log: InliningPolicy\$Usual::weight \(\d+ bytes\) +inline
// log: InliningPolicy\$Item::weight \(\d+ bytes\) +failed to inline: virtual call
// log: InliningPolicy::viaHandle \(\d+ bytes\) +inline

/* How big a callee may be depends on how often its site runs. A receiver that dominates a
   site is inlined beside the virtual call, and a constant method handle is seen through. */
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class InliningPolicy {
    interface Item { int weight(); }
    record Usual() implements Item { public int weight() { return 1; } }
    record Rare() implements Item { public int weight() { return 2; } }
    record Rarer() implements Item { public int weight() { return 3; } }

    static final MethodHandle HANDLE;

    static {
        try {
            HANDLE = MethodHandles.lookup().findStatic(InliningPolicy.class, "viaHandle", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    int size = 3;

    int size() { return size; }

    static int small(int x) { return x * x + (x >> 3); }

    static int medium(int x) {
        for (int i = 0; i < 2; i++) x = (x ^ x >>> 7) * 1001 + (x << 9 ^ x >>> 11) * 77 + x / 5;
        return x;
    }

    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

    static int viaHandle(int x) { return x - 1; }

    int caller(int x, Item item) throws Throwable {
        int r = size() + medium(x);
        if (x % 16 == 0) r += medium(r);
        if (x % 500 == 0) r += small(r);
        return Math.max(r, 7) + depth(x & 7) + item.weight() + (int) HANDLE.invokeExact(x);
    }

    public static void main(String[] args) throws Throwable {
        InliningPolicy policy = new InliningPolicy();
        long sum = 0;
        for (int i = 1; i < 30_000; i++) sum += policy.caller(i, i % 40 == 0 ? new Rare() : i % 41 == 0 ? new Rarer() : new Usual());
        System.out.println(sum);
    }
}
