import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** A call of a method handle with 254 slots of arguments, which leaves no room for the appendix that others get. */
public class WidestHandleCall {
    static long weigh(long[] values) {
        long sum = 0;
        for (long value : values) sum = sum * 3 + value;
        return sum;
    }

    static long call(MethodHandle handle, long x, long y) throws Throwable {
        return (long) handle.invokeExact(
                x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,
                x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,
                x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,
                x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, y);
    }

    public static void main(String[] args) throws Throwable {
        MethodType type = MethodType.methodType(long.class, long[].class);
        MethodHandle weigh = MethodHandles.lookup().findStatic(WidestHandleCall.class, "weigh", type);
        MethodHandle widest = weigh.asCollector(long[].class, 127);
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += call(widest, i, -7);
        System.out.println(sum);
        try {
            call(null, 1, 2);
        } catch (NullPointerException e) {
            System.out.println("no handle");
        }
    }
}
