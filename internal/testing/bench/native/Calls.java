import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;

/** The functions of calls.c. An iteration makes a million calls, so its milliseconds are nanoseconds for each. */
abstract class Calls extends Harness {
    static final int COUNT = 1_000_000;
    static final FunctionDescriptor INT_TO_INT = FunctionDescriptor.of(JAVA_INT, JAVA_INT);

    static { System.loadLibrary("calls"); }

    static native int identity(int x);
    static native int last(int[] array);
    static native int callBack(int x);
    static native String fileName(String path);

    static int twice(int x) { return 2 * x; }

    static MethodHandle downcall(String name, FunctionDescriptor type, Linker.Option... options) {
        return Linker.nativeLinker().downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), type, options);
    }

    abstract int call(int i) throws Throwable;

    @Override long iteration() {
        try {
            long sum = 0;
            for (int i = 0; i < COUNT; i++) sum += call(i);
            return sum;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
