import java.util.Arrays;

/** Fields and overloads of every kind, for the conversions. */
public class Values {
    public static long total;
    public static final String NAME = "values";
    public int count;
    public String label;

    public Values(int count) { this.count = count; }
    public Values(String label) { this.label = label; }

    public int next() { return ++count; }

    public static int add(int a, int b) { return a + b; }
    public static Object same(Object o) { return o; }
    public static String classOf(Object o) { return o.getClass().getSimpleName(); }
    public static byte asByte(byte b) { return b; }
    public static float asFloat(float f) { return f; }
    public static double asDouble(double d) { return d; }
    public static long asLong(long n) { return n; }
    public static Long boxed(Long n) { return n; }
    public static String text(String s) { return s; }
    public static byte[] bytes(byte[] b) { return b; }
    public static String shorts(short[][] s) { return Arrays.deepToString(s); }
    public static String halfPair() { return "\ud800"; }
    public static String größe() { return "🙂"; }

    public static Object cycle() {
        Object[] self = new Object[1];
        return self[0] = self;
    }

    public static String pick(int x) { return "int"; }
    public static String pick(long x) { return "long"; }
    public static String pick(double x) { return "double"; }
    public static String pick(char x) { return "char"; }
    public static String pick(Object x) { return "Object"; }
    public static String pick(String x) { return "String"; }
    public static String pick(CharSequence x) { return "CharSequence"; }
    public static String pick(int[] x) { return "int[]"; }
    public static String pick(String first, int... rest) { return "varargs " + rest.length; }

    public static void fail(String message) { throw new IllegalStateException(message, new java.io.IOException("inner")); }
}
