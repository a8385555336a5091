import java.lang.invoke.*;
import java.lang.reflect.Array;
import java.nio.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

interface Shape {
    int apply(int x);
    default long weigh(long x) { return x * 3 + Frame.phase; }
}

class Node implements Shape, Cloneable {
    byte f_byte; char f_char; short f_short; int f_int; long f_long; float f_float; double f_double;
    boolean flag;
    Node next;
    Node(int value, Node next) { f_int = value; this.next = next == null ? this : next; }
    public int apply(int x) { return x + f_int; }
    Node copy() {
        try {
            return (Node) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}

class Sub extends Node {
    Sub(int value, Node next) { super(value, next); f_long = value; }
    public synchronized int apply(int x) { return f_int ^= x; }
}

final class Leaf extends Sub {
    Leaf(int value, Node next) { super(~value, next); }
}

final class Failure extends RuntimeException {
    Failure() { super(null, null, false, false); }
}

record Pair(int first, long second) { }

// The superclass of the generated programs. It holds their data, and calls their step in four phases.
// It is shared so that it is compiled once for many programs, and so it resets all of its state for each.
public abstract class Frame implements Shape {
    static Frame program;

    // Runs the programs Fuzz<first> up to, but not including, Fuzz<end>, and prints a line for each.
    public static void main(String[] args) throws Exception {
        for (int i = Integer.parseInt(args[0]); i < Integer.parseInt(args[1]); i++) {
            String result;
            try {
                Class.forName("Fuzz".concat(Integer.toString(i))); // it sets program
                result = Long.toString(program.run());
            } catch (Throwable e) {
                result = e.toString();
            }
            System.out.println("result ".concat(result));
        }
    }

    private final int ticks, length;
    final int seed;

    // A phase has about so many ticks, and the arrays about that length.
    Frame(int ticks, int length, int seed) { this.ticks = ticks; this.length = length; this.seed = seed; }

    abstract long step(int x, long y, double z);
    public int apply(int x) { return x / (7 - skew); }
    // Loads a class that breaks the program's bets on the hierarchy.
    void arrive() { }
    // The length of the arrays in one last call, if there is to be one.
    int finale() { return 0; }
    // These come before each call, and after the last.
    void prepare() { }
    void finish() { }

    // skew is zero but for a few ticks of the later phases; kinds is how many classes a call site sees.
    static int phase, tick, clock, skew, kinds;
    private static int upsets;
    static boolean yes = true, s_boolean;
    static long sum;
    static byte s_byte; static char s_char; static short s_short; static int s_int;
    static long s_long; static float s_float; static double s_double;
    static volatile byte volatile_byte; static volatile char volatile_char; static volatile short volatile_short;
    static volatile int volatile_int; static volatile long volatile_long;
    static volatile float volatile_float; static volatile double volatile_double;
    static byte[] bytes, other_bytes; static char[] chars, other_chars; static short[] shorts, other_shorts;
    static int[] ints, other_ints; static long[] longs, other_longs;
    static float[] floats, other_floats; static double[] doubles, other_doubles;
    static boolean[] booleans;
    static final byte[] final_bytes = new byte[77]; static final char[] final_chars = new char[64];
    static final short[] final_shorts = new short[50]; static final int[] final_ints = new int[48];
    static final long[] final_longs = new long[33]; static final float[] final_floats = new float[41];
    static final double[] final_doubles = new double[32];
    static final int[][] grid = new int[8][24];
    static final Failure FAILURE = new Failure();
    static Node root, escaped;
    static final Node[] nodes = new Node[16];
    static final Object[] objects = new Object[8], subs = new Sub[8];
    static final Shape[] shapes = new Shape[4];
    static Shape changing;

    static final String[] texts = { "", "a", "abcab", "abcababcababcababc", "\u00e9t\u00e9", "\u8a9eabcababcababcababc", "Aa", "BB" };
    static final String LATIN = "abc\u00e9ab".repeat(500), WIDE = "abc\u8a9eb".repeat(600);
    static final List<Integer> list = new ArrayList<>(Collections.nCopies(8, 0));
    static final IntUnaryOperator[] operators = { x -> x * 3, Math::abs, adder(5), x -> x / (7 - skew) };
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(64).order(ByteOrder.LITTLE_ENDIAN);
    static final java.lang.ref.WeakReference<Failure> WEAK = new java.lang.ref.WeakReference<>(FAILURE);
    static final VarHandle INT_VIEW = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG_VIEW = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
    static final VarHandle F_INT, F_SHORT, FLAG, NEXT;
    static final MutableCallSite SITE;
    static final MethodHandle HANDLE, ROTATE, IGNORE, APPLY;
    static {
        try {
            var lookup = MethodHandles.lookup();
            F_INT = lookup.findVarHandle(Node.class, "f_int", int.class);
            F_SHORT = lookup.findVarHandle(Node.class, "f_short", short.class);
            FLAG = lookup.findVarHandle(Node.class, "flag", boolean.class);
            NEXT = lookup.findVarHandle(Node.class, "next", Node.class);
            APPLY = lookup.findVirtual(Shape.class, "weigh", MethodType.methodType(long.class, long.class));
            ROTATE = lookup.findStatic(Long.class, "rotateLeft", MethodType.methodType(long.class, long.class, int.class));
            IGNORE = MethodHandles.dropArguments(MethodHandles.identity(long.class), 1, int.class);
            SITE = new MutableCallSite(ROTATE);
            HANDLE = SITE.dynamicInvoker();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static IntUnaryOperator adder(int k) { return x -> x + k; }
    static String clip(String s) { return s.length() > 70 ? s.substring(60) : s; }
    static String pad(String s) { return s.length() < 16 ? s.concat("0123456789abcdef") : s; }
    static int label(String s) { return switch (s) { case "Aa" -> 1; case "BB" -> 2; case "a" -> 3; default -> 4; }; }
    static int classify(Object x) { return switch (x) { case null -> 0; case Sub s -> s.f_int; case Integer i when i > 0 -> i; default -> 1; }; }
    static int recurse(int x, int n) { return n == 0 ? x / (7 - skew) : recurse(x + n, n - 1) * 3; }
    static long sumOfList(long x) { for (int v : list) x = x * 3 + v; return x; }
    static Node orRoot(Node n) { return n == null ? root : n; }
    static int throughHandle(int x, long y) {
        try {
            return (int) (long) HANDLE.invokeExact(y, x);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
    static long weighThroughHandle(Shape s, long y) {
        try {
            return (long) APPLY.invokeExact(s, y);
        } catch (RuntimeException e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    // No method whose name starts with "far" is inlined, so the frames that lose their bets in this one are deoptimized at a call.
    static int farUpset() {
        if (phase < 2 || skew != 6 && skew != 1) return phase;
        if (upsets++ == 0) {
            SITE.setTarget(IGNORE);
            program.arrive();
        }
        if (skew == 1) throw FAILURE;
        return tick;
    }

    // Hides from the compilers where a value comes from.
    static <T> T farSame(T x) { return x; }
    static int farSame(int x) { return x; }

    // Under a small eden, this moves the objects that the caller's frame holds.
    static int farLitter() { return (litter = new int[400 + clock]).length; }
    private static int[] litter;

    // Makes a square matrix whose rows are the array and a copy of it. In the later phases one is null or short.
    static <T> T[] farRows(T array) {
        int length = Array.getLength(array);
        Object[] rows = (Object[]) Array.newInstance(array.getClass(), length);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 1, copy, 0, length - 1);
        for (int i = 0; i < length; i++) rows[i] = i % 3 == 0 ? array : copy;
        if (skew == 2 || skew == 4) rows[tick % length] = skew == 2 ? null : Array.newInstance(array.getClass().getComponentType(), 5);
        return (T[]) rows;
    }

    static void mix(long x) { sum = sum * 31 + x + (sum >>> 29); }
    static void mix(double x) { mix(Double.doubleToLongBits(x)); }
    static void mix(boolean x) { mix(x ? 1 : 2); }
    static void mix(Object x) { farMix(x); }
    private static void farMix(Object x) {
        if (x instanceof Node n) {
            mix(n.f_byte + n.f_char + n.f_short + n.f_int + n.f_long + n.next.f_int);
            mix(n.f_float);
            mix(n.f_double);
            mix(n.flag);
        } else {
            mix(x == null ? 0 : x instanceof NullPointerException ? 1 : x instanceof ArithmeticException ? 2
                : x instanceof IndexOutOfBoundsException ? 3 : x instanceof ClassCastException ? 4
                : x instanceof ArrayStoreException ? 5 : x instanceof Failure ? 6 : x instanceof Integer i ? i.intValue()
                : x instanceof String s ? s.hashCode() : x instanceof int[] a ? Arrays.hashCode(a) : 7);
        }
    }

    private static final long[] EDGES = { 0, 1, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 32, 255, -32769, 128 };
    private static final double[] FLOAT_EDGES = { 0d, -0d, 1, -1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0x1p31, -0x1p31, 2.5, 0x1p63 };

    // The arrays are filled from one third of these: any values, small positive ones, or any with edges among them.
    private static final int THIRD = 4096;
    private static final byte[] BYTES = new byte[3 * THIRD]; private static final char[] CHARS = new char[3 * THIRD];
    private static final short[] SHORTS = new short[3 * THIRD]; private static final int[] INTS = new int[3 * THIRD];
    private static final long[] LONG_POOL = new long[3 * THIRD]; private static final float[] FLOATS = new float[3 * THIRD];
    private static final double[] DOUBLES = new double[3 * THIRD]; private static final boolean[] BOOLEANS = new boolean[3 * THIRD];
    static {
        long state = 1;
        for (int i = 0; i < 3 * THIRD; i++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            long x = state ^ state >>> 29;
            int dice = (int) (state >>> 40);
            double d = (int) x / 65536d;
            if (i / THIRD == 1) {
                d = x = 1 + dice % 100;
            } else if (i / THIRD == 2 && dice % 5 == 0) {
                x = EDGES[dice % EDGES.length];
                d = FLOAT_EDGES[dice % FLOAT_EDGES.length];
            }
            BYTES[i] = (byte) x; CHARS[i] = (char) x; SHORTS[i] = (short) x; INTS[i] = (int) x; LONG_POOL[i] = x;
            FLOATS[i] = (float) d; DOUBLES[i] = d; BOOLEANS[i] = dice % 3 == 0;
        }
    }

    private static void allocate(int length) {
        bytes = new byte[2 * length]; other_bytes = new byte[2 * length + 9];
        chars = new char[length + 3]; other_chars = new char[length + 11];
        shorts = new short[length + 1]; other_shorts = new short[length + 16];
        ints = new int[length]; other_ints = new int[length + 7];
        longs = new long[length]; other_longs = new long[length + 2];
        floats = new float[length + 5]; other_floats = new float[length];
        doubles = new double[length]; other_doubles = new double[length + 3];
        booleans = new boolean[length + 4];
    }

    private void reset() {
        phase = tick = clock = skew = upsets = 0;
        sum = s_long = s_int = s_short = s_byte = 0;
        volatile_long = volatile_int = volatile_short = volatile_byte = 0;
        s_char = volatile_char = 0;
        s_boolean = false;
        allocate(length);
        changing = shapes[0] = escaped = root = new Node(1, null);
        shapes[1] = new Sub(2, root);
        shapes[2] = this;
        shapes[3] = new Leaf(3, root);
        Part.reset();
        Arrays.fill(objects, null);
        Arrays.fill(subs, null);
        for (int i = 0; i < 8; i++) {
            list.set(i, i < 4 ? i : 100 * i);
            DIRECT.putLong(8 * i, LONG_POOL[i]);
        }
        if (SITE.getTarget() != ROTATE) SITE.setTarget(ROTATE);
    }

    private static void tile(Object pool, int from, Object array, int length) {
        for (int at = 0; at < length; at += 2500) System.arraycopy(pool, from, array, at, Math.min(length - at, 2500));
    }

    private static int fill(int from, byte[] b, char[] c, short[] s, int[] n, long[] l, float[] f, double[] d) {
        tile(BYTES, from, b, b.length); tile(CHARS, from + 1, c, c.length); tile(SHORTS, from + 2, s, s.length); tile(INTS, from + 3, n, n.length);
        tile(LONG_POOL, from + 4, l, l.length); tile(FLOATS, from + 5, f, f.length); tile(DOUBLES, from + 6, d, d.length);
        return from + 71;
    }

    // Makes narrow sums overflow as soon as they can.
    private void saturate(byte[] b, short[] s, int[] n) {
        int value = seed % 3 == 0 ? -1 : seed % 3 == 1 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
        Arrays.fill(b, (byte) (value >> 24));
        Arrays.fill(s, (short) (value >> 16));
        Arrays.fill(n, value);
    }

    // Replaces the zeros, infinities and NaNs that the data drifts to.
    private void fill() {
        int from = (seed + Math.max(phase - 1, 0)) % 3 * THIRD + (seed + 37 * clock) % 512;
        from = fill(from, bytes, chars, shorts, ints, longs, floats, doubles);
        from = fill(from, other_bytes, other_chars, other_shorts, other_ints, other_longs, other_floats, other_doubles);
        from = fill(from, final_bytes, final_chars, final_shorts, final_ints, final_longs, final_floats, final_doubles);
        tile(BOOLEANS, from, booleans, booleans.length);
        for (int[] row : grid) System.arraycopy(INTS, from += 9, row, 0, row.length);
        for (int i = 0; i < nodes.length; i++) nodes[i] = new Node(INTS[from + i], root);
        s_float = volatile_float = root.f_float = clock;
        s_double = volatile_double = root.f_double = clock;
    }

    private static void digest(byte[] b, char[] c, short[] s, int[] n, long[] l, float[] f, double[] d) {
        mix(Arrays.hashCode(b) + 3 * Arrays.hashCode(c) + 5 * Arrays.hashCode(s) + 7 * Arrays.hashCode(n));
        mix(Arrays.hashCode(l) + 3 * Arrays.hashCode(f) + 5 * Arrays.hashCode(d));
    }

    private static void digest() {
        digest(bytes, chars, shorts, ints, longs, floats, doubles);
        digest(other_bytes, other_chars, other_shorts, other_ints, other_longs, other_floats, other_doubles);
        digest(final_bytes, final_chars, final_shorts, final_ints, final_longs, final_floats, final_doubles);
        mix(Arrays.hashCode(booleans) + DIRECT.getLong(0) + DIRECT.getLong(8));
        for (int[] row : grid) mix(row);
        for (Node n : nodes) mix(n);
        for (Object x : objects) mix(x);
        mix(s_byte + s_char + s_short + s_int + s_long);
        mix(volatile_byte + volatile_char + volatile_short + volatile_int + volatile_long);
        mix(s_float); mix(s_double); mix(volatile_float); mix(volatile_double); mix(s_boolean); mix(root);
    }

    final long run() {
        reset();
        // Each later phase has ten rounds, and every round ends with a skewed tick.
        int round = ticks / 10;
        for (phase = 0; phase < 4; phase++) {
            kinds = phase + 1;
            for (tick = 0; tick < (phase == 0 ? ticks * 3 / 2 : ticks); tick++, clock++) {
                boolean ends = tick % round == round - 1;
                if (tick % round == 0) fill();
                if (phase == 2) changing = shapes[tick % 25 == 17 ? 2 : tick / 25];
                skew = phase > 0 && ends ? (tick / round + seed * phase) % 9 - 1 : 0;
                long edge = phase == 0 && seed % 2 == 0 ? tick : EDGES[clock % EDGES.length] + tick / 22;
                call(edge);
                if (ends) digest();
            }
        }
        if (finale() > 0) {
            phase = skew = 0;
            allocate(finale());
            fill();
            if (seed % 2 == 0) {
                saturate(bytes, shorts, ints);
                saturate(other_bytes, other_shorts, other_ints);
            }
            call(3);
            digest();
        }
        finish();
        return sum;
    }

    private void call(long edge) {
        prepare();
        try {
            mix(step((int) edge, edge, edge / (double) (tick % 7 + 1 - phase)));
        } catch (RuntimeException | LinkageError e) {
            mix(e);
        }
        mix(escaped);
    }
}
