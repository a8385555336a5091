// Library methods that the compilers replace, called hot with ordinary arguments and then with odd ones.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

public class Intrinsics {
    static final int CALLS = 12_000;
    static final long[] EDGES = { 0, 1, -1, 127, 128, -128, -129, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE };
    static final double[] REALS = { 0.0, -0.0, 0.5, -2.5, 3.5, 1e300, Double.NaN, Double.NEGATIVE_INFINITY };

    interface Case { long run(int i, boolean odd) throws Throwable; }

    static void drive(String name, Case c) {
        long sum = 0;
        for (int i = 0; i < 2 * CALLS; i++) {
            try {
                sum = sum * 31 + c.run(i, i >= CALLS && i % 5 == 0);
            } catch (Throwable t) {
                sum = sum * 31 + t.getClass().getName().hashCode();
            }
        }
        System.out.println(name + " " + sum);
    }

    static long integers(int i, boolean odd) {
        long x = odd ? EDGES[i % EDGES.length] : i * 77L, y = odd ? EDGES[i / 16 % EDGES.length] : i + 1;
        int a = (int) x, b = (int) y;
        long r = Math.abs(a) + Math.abs(x) + Math.min(a, b) + Math.max(x, y) + Math.multiplyHigh(x, y) + Math.unsignedMultiplyHigh(x, y);
        r = r * 3 + Integer.bitCount(a) + Long.bitCount(x) + Integer.numberOfLeadingZeros(a) + Long.numberOfTrailingZeros(x);
        r = r * 3 + Integer.reverseBytes(a) + Long.reverseBytes(x) + Short.reverseBytes((short) a) + Character.reverseBytes((char) a);
        r = r * 3 + Integer.rotateLeft(a, b) + Long.rotateRight(x, b) + Integer.compare(a, b) + 5 * Long.compareUnsigned(x, y);
        return r * 3 + Short.compare((short) a, (short) b) + Integer.remainderUnsigned(a, b) + Long.divideUnsigned(x, y);
    }

    static long exact(int i, boolean odd) {
        long x = odd ? EDGES[i % EDGES.length] : i, y = odd ? EDGES[i / 16 % EDGES.length] : 3;
        return switch (i % 3) {
            case 0 -> Math.addExact((int) x, (int) y) ^ Math.addExact(x, y);
            case 1 -> Math.subtractExact((int) x, (int) y) ^ Math.subtractExact(x, y);
            default -> Math.multiplyExact((int) x, (int) y) ^ Math.multiplyExact(x, y) ^ Math.multiplyExact(x, (int) y);
        };
    }

    static long reals(int i, boolean odd) {
        double x = odd ? REALS[i % REALS.length] : i * 0.25, y = odd ? REALS[i / 8 % REALS.length] : 7;
        long r = 0;
        for (double v : new double[] { Math.sqrt(x), Math.floor(x), Math.ceil(x), Math.rint(x), Math.abs(x), Math.min(x, y),
                Math.max((float) x, (float) y), Math.fma(x, y, 0.1), x % y }) {
            r = r * 31 + Double.doubleToLongBits(v);
        }
        return r + Float.floatToRawIntBits(Float.intBitsToFloat(i));
    }

    static long boxes(int i, boolean odd) {
        int n = odd ? (int) EDGES[i % EDGES.length] : i % 300 - 150;
        Integer a = n, b = n;
        Long c = (long) n, d = (long) n;
        Character e = (char) n, f = (char) n;
        return a + c + e + (a == b ? 1000 : 0) + (c == d ? 2000 : 0) + (e == f ? 4000 : 0);
    }

    static long copies(int i, boolean odd) {
        int[] ints = { 1, 2, 3, 4, 5, 6, 7, i };
        Object[] objects = { "a", "b", odd && i % 3 == 0 ? (Object) 1 : "c" };
        Object[] target = odd && i % 2 == 0 ? new String[3] : new Object[3];
        System.arraycopy(ints, i & 3, ints, odd ? i % 11 - 2 : 2, odd ? i % 7 - 1 : 4);
        System.arraycopy(objects, 0, odd && i % 13 == 0 ? ints : target, 0, 3);
        Object[] longer = Arrays.copyOf(target, odd ? i % 6 - 1 : 5), part = Arrays.copyOfRange(target, odd ? i % 7 - 1 : 1, 4);
        return Arrays.hashCode(ints.clone()) + Arrays.hashCode(longer) + Arrays.hashCode(part.clone()) + part.getClass().getName().length();
    }

    static final class Cell implements Cloneable {
        int number;
        volatile long total;
        Object link;
        static int shared;

        Cell copy() throws CloneNotSupportedException { return (Cell) clone(); }

        int plus(int n) { return number + n; }
    }

    static long classes(int i, boolean odd) throws Exception {
        Object[] things = { "s", i, new int[2], new Cell(), null };
        Class<?>[] types = { String.class, Number.class, Object.class, Cloneable.class, int.class, null };
        Object thing = things[odd ? i / 5 % 5 : 0];
        Class<?> type = types[odd ? i / 25 % 6 : 0];
        long r = (type.isInstance(thing) ? 1 : 0) + (Object.class.isAssignableFrom(type) ? 2 : 0) + (thing.getClass() == String.class ? 4 : 0);
        r += Array.getLength(Array.newInstance(type, Objects.checkIndex(odd ? i % 9 - 1 : 3, 7))) * 8L;
        r += System.identityHashCode(thing) == System.identityHashCode(type.cast(thing)) ? 100 : 0;
        Cell cell = new Cell();
        cell.number = i;
        cell.link = thing;
        return r + cell.copy().number + (new WeakReference<>(thing).refersTo(cell.copy().link) ? 200 : 0) + Thread.currentThread().getName().length();
    }

    static final VarHandle NUMBER, TOTAL, LINK, SHARED, LONGS = MethodHandles.arrayElementVarHandle(long[].class);
    static final MethodHandle PLUS, LENGTH, MAKE;
    static MethodHandle changing;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            NUMBER = lookup.findVarHandle(Cell.class, "number", int.class);
            TOTAL = lookup.findVarHandle(Cell.class, "total", long.class);
            LINK = lookup.findVarHandle(Cell.class, "link", Object.class);
            SHARED = lookup.findStaticVarHandle(Cell.class, "shared", int.class);
            PLUS = lookup.findVirtual(Cell.class, "plus", MethodType.methodType(int.class, int.class));
            changing = LENGTH = lookup.findVirtual(CharSequence.class, "length", MethodType.methodType(int.class));
            MAKE = lookup.findConstructor(Cell.class, MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long handles(int i, boolean odd) throws Throwable {
        Cell cell = odd && i % 3 == 0 ? null : (Cell) MAKE.invokeExact();
        CharSequence text = odd ? new StringBuilder("odd") : "usual";
        long[] longs = new long[3];
        NUMBER.setRelease(cell, i);
        TOTAL.getAndAdd(cell, (long) i);
        LINK.compareAndSet(cell, odd ? text : null, text);
        LONGS.setVolatile(longs, odd ? i % 4 : 1, (long) TOTAL.getAndSet(cell, 5L));
        return (int) PLUS.invokeExact(cell, (int) SHARED.getAndAdd(1)) + (int) LENGTH.invokeExact(text) + (int) changing.invokeExact(text)
                + (cell.link == text ? 9 : 0) + longs[1] + cell.total + (int) NUMBER.compareAndExchange(cell, i, 1) + cell.number;
    }

    static final ByteBuffer HEAP = ByteBuffer.allocate(32), DIRECT = ByteBuffer.allocateDirect(32).order(ByteOrder.LITTLE_ENDIAN);

    static long bytes(int i, boolean odd) {
        ByteBuffer buffer = odd ? DIRECT : HEAP;
        buffer.putLong(i % 13, i * 0x9E3779B97F4A7C15L).putChar(odd ? i % 35 : 20, (char) -i);
        String wide = new StringBuilder().append('\u03b1').append(i).append((char) i).toString();
        return buffer.getInt(i % 7) + buffer.getShort(19) + buffer.get(3) + wide.charAt(odd ? i % 9 : 1) + wide.hashCode();
    }

    static long rest(int i, boolean odd) {
        int divisor = odd ? i % 7 - 3 : 5;
        long[][] grid = new long[3][odd ? i % 4 - 1 : 2];
        grid[i % 3][1] = i % divisor + 7L * (i / divisor) + Long.MIN_VALUE / divisor + Long.MIN_VALUE % divisor;
        Class<?> type = odd ? new Class<?>[] { Case.class, int.class, Object.class, int[].class }[i % 4] : Integer.class;
        Object lock = odd ? Intrinsics.class : grid;
        synchronized (grid) {
            grid.notifyAll();
            if (i % 3 == 0) lock.notify();
        }
        return Arrays.deepHashCode(grid) + String.valueOf(type.getSuperclass()).length() + (type.isHidden() ? 1 : 0)
                + MethodHandles.lookup().lookupClass().getName().length() + (long) Math.pow(i, 2);
    }

    public static void main(String[] args) {
        drive("integers", Intrinsics::integers);
        drive("exact", Intrinsics::exact);
        drive("reals", Intrinsics::reals);
        drive("boxes", Intrinsics::boxes);
        drive("copies", Intrinsics::copies);
        drive("classes", Intrinsics::classes);
        drive("handles", Intrinsics::handles);
        drive("bytes", Intrinsics::bytes);
        drive("rest", Intrinsics::rest);
    }
}
