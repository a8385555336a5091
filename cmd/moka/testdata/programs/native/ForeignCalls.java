// modes: default int batch scavenge deopt
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** The foreign function API: lookups, downcalls and upcalls. */
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.global();
    static final Path FILE = Path.of(System.getProperty("java.library.path"), "libForeignCalls.so");
    static final SymbolLookup LOOKUP = SymbolLookup.libraryLookup(FILE, ARENA).or(LINKER.defaultLookup());

    static MethodHandle down(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LOOKUP.findOrThrow(name), type, options);
    }

    static MemorySegment up(String name, FunctionDescriptor type, Arena arena, Object... first) throws Exception {
        var method = Arrays.stream(ForeignCalls.class.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny();
        MethodHandle target = MethodHandles.insertArguments(MethodHandles.lookup().unreflect(method.get()), 0, first);
        return LINKER.upcallStub(target, type, arena);
    }

    static FunctionDescriptor type(MemoryLayout result, MemoryLayout... arguments) {
        return FunctionDescriptor.of(result, arguments);
    }

    static void lookups() {
        for (String name : new String[] {"strlen", "cos", "no_such_symbol", "mixed", "a\0b"}) {
            System.out.print(LINKER.defaultLookup().find(name).isPresent() + " ");
        }
        System.out.println(SymbolLookup.loaderLookup().find("mixed").isPresent());
        System.loadLibrary("ForeignCalls");
        MemorySegment variable = SymbolLookup.loaderLookup().findOrThrow("variable");
        System.out.println(variable.reinterpret(4).get(JAVA_INT, 0) + " " + variable.equals(LOOKUP.findOrThrow("variable")));
        try (Arena arena = Arena.ofConfined()) {
            System.out.println(SymbolLookup.libraryLookup("libm.so.6", arena).find("cbrt").isPresent());
            SymbolLookup.libraryLookup("libnone.so", arena);
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
    }

    static final FunctionDescriptor MIXED = type(JAVA_DOUBLE, JAVA_BOOLEAN, JAVA_BYTE, JAVA_CHAR, JAVA_SHORT, JAVA_INT,
            JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE, ADDRESS, JAVA_FLOAT, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE, JAVA_FLOAT,
            JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE, JAVA_BYTE, JAVA_SHORT, JAVA_INT, JAVA_LONG);

    static double mixed(boolean z, byte b, char c, short s, int i, long j, float f, double d, MemorySegment p, float f2,
            double d2, float f3, double d3, float f4, double d4, float f5, double d5, byte b2, short s2, int i2, long j2) {
        System.out.println(Arrays.asList(z, b, (int) c, s, i, j, f, d, p.address(), f2, d2, f3, d3, f4, d4, f5, d5, b2, s2, i2, j2));
        return -d5;
    }

    static void scalars() throws Throwable {
        System.out.println(down("mixed", MIXED).invokeWithArguments(true, (byte) -2, '\uff03', (short) -4, -5, -6L << 40, 7.5f,
                8.5, MemorySegment.ofAddress(9), 10.5f, 11.5, 12.5f, 13.5, 14.5f, 15.5, 16.5f, 17.5, (byte) -18, (short) -19, -20, 21L));
        System.out.println(down("call_mixed", type(JAVA_DOUBLE, ADDRESS)).invoke(up("mixed", MIXED, ARENA)));
        for (ValueLayout narrow : new ValueLayout[] {JAVA_BYTE, JAVA_SHORT, JAVA_INT}) {
            System.out.println(down("identity", type(narrow, JAVA_LONG)).invoke(0x1234_5678_9abc_def0L));
        }
        MemorySegment buffer = ARENA.allocate(200);
        MethodHandle snprintf = down("snprintf", type(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS,
                JAVA_LONG, JAVA_DOUBLE, JAVA_INT, JAVA_INT, JAVA_INT), Linker.Option.firstVariadicArg(3));
        System.out.println(snprintf.invoke(buffer, 200L, ARENA.allocateFrom("%d %g %s %ld %g %d %d %d"), -1, 2.5,
                ARENA.allocateFrom("three"), 4L << 40, 5.5, 6, 7, 8) + " " + buffer.getString(0));
    }

    static MemorySegment changeStruct(int first, MemorySegment struct, double last) {
        MemorySegment changed = ARENA.allocate(struct.byteSize(), 8);
        for (long i = 0; i < struct.byteSize(); i++) changed.set(JAVA_BYTE, i, (byte) (struct.get(JAVA_BYTE, i) + first + last));
        return changed;
    }

    /** C changes each byte of the struct, has Java do so, and returns the result. */
    static void struct(String name, MemoryLayout layout) throws Throwable {
        MemorySegment struct = ARENA.allocate(layout);
        for (long i = 0; i < struct.byteSize(); i++) struct.set(JAVA_BYTE, i, (byte) i);
        MemorySegment upcall = up("changeStruct", type(layout, JAVA_INT, layout, JAVA_DOUBLE), ARENA);
        var result = (MemorySegment) down("pass_" + name, type(layout, layout, ADDRESS)).invoke(ARENA, struct, upcall);
        System.out.println(name + " " + Arrays.toString(result.toArray(JAVA_BYTE)));
    }

    static void structs() throws Throwable {
        struct("bytes", structLayout(sequenceLayout(3, JAVA_BYTE)));
        struct("longs", structLayout(JAVA_LONG, JAVA_LONG));
        struct("floats", structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT));
        struct("both", structLayout(JAVA_DOUBLE, JAVA_INT, JAVA_FLOAT));
        struct("doubles", structLayout(sequenceLayout(4, JAVA_DOUBLE)));
        struct("large", structLayout(sequenceLayout(11, JAVA_INT)));
    }

    static final MethodHandle FAIL = down("fail_with", type(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
    static final MethodHandle ADD = down("add_to_each", type(JAVA_LONG, ADDRESS, JAVA_INT, JAVA_INT), Linker.Option.critical(true));
    static final MethodHandle CALL = down("call", type(JAVA_INT, ADDRESS, JAVA_INT));
    static final FunctionDescriptor INT_TO_INT = type(JAVA_INT, JAVA_INT);
    static volatile Object sink;

    static int plus(int addend, int i) {
        sink = new int[50];
        return addend + i;
    }

    static void hot() throws Throwable {
        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout()), offHeap = ARENA.allocate(JAVA_INT, 4);
        MemorySegment plusOne = up("plus", INT_TO_INT, ARENA, 1);
        long total = 0;
        for (int i = 0; i < 12_000; i++) {
            if ((int) FAIL.invokeExact(state, i) != -1 || state.get(JAVA_INT, 0) != i) throw new AssertionError(i);
            int[] ints = {1, 2, 3, 4};
            total += (long) ADD.invokeExact(MemorySegment.ofArray(ints).asSlice(4), 2, i) + ints[2] + ints[3];
            total += (long) ADD.invokeExact(offHeap, 4, 1) + (int) CALL.invokeExact(plusOne, i);
        }
        System.out.println(total);
        int[] errno = new int[1];
        down("fail_with", INT_TO_INT, Linker.Option.captureCallState("errno"), Linker.Option.critical(true))
                .invoke(MemorySegment.ofArray(errno), 34);
        System.out.println(errno[0]);
    }

    static int compare(MemorySegment a, MemorySegment b) {
        return Integer.compare(a.reinterpret(4).get(JAVA_INT, 0), b.reinterpret(4).get(JAVA_INT, 0));
    }

    static MemorySegment nested;

    static int nest(int depth) {
        if (depth == 0) System.gc();
        try {
            return depth == 0 ? 0 : depth + (int) CALL.invokeExact(nested, depth - 1);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static Thread visitor;

    static int visit(AtomicInteger visits, int i) {
        visitor = Thread.currentThread();
        return visitor.isDaemon() ? visits.incrementAndGet() : -1;
    }

    static void upcalls() throws Throwable {
        MemorySegment ints = ARENA.allocateFrom(JAVA_INT, 5, -1, 9, 0, 3);
        down("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(ints, 5L, 4L, up("compare", type(JAVA_INT, ADDRESS, ADDRESS), ARENA));
        System.out.println(Arrays.toString(ints.toArray(JAVA_INT)));

        nested = up("nest", INT_TO_INT, ARENA);
        System.out.println(nest(20));

        int total = 0;
        for (int round = 0; round < 2; round++) { // the second takes the stubs that the first has freed
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment[] stubs = new MemorySegment[70];
                for (int i = 0; i < stubs.length; i++) stubs[i] = up("plus", INT_TO_INT, arena, i + round);
                for (int i = 0; i < stubs.length; i++) total += i * (int) CALL.invokeExact(stubs[i], 0);
            }
        }
        System.out.println(total);

        AtomicInteger visits = new AtomicInteger();
        down("call_from_threads", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT)).invoke(up("visit", INT_TO_INT, ARENA, visits), 100);
        System.out.println(visits + " visits, " + visitor.getState());
    }

    public static void main(String[] args) throws Throwable {
        lookups();
        scalars();
        structs();
        hot();
        upcalls();
    }
}
