// exit: 134
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Calls every function of JNIEnv and of JavaVM. The last is FatalError, which is reached only if none has been missed. */
public class JniFunctions {
    interface Named {
        String CONSTANT = "constant";

        String name();

        default String greeting() { return "hello " + name(); }
    }

    abstract static class Base implements Named {
        boolean Z; byte B; char C; short S; int I; long J; float F; double D; Object L;
        static boolean sZ; static byte sB; static char sC; static short sS; static int sI; static long sJ;
        static float sF; static double sD; static Object sL;
        static String ran;

        boolean echo(boolean v) { ran = "Base"; return v; }
        byte echo(byte v) { ran = "Base"; return v; }
        char echo(char v) { ran = "Base"; return v; }
        short echo(short v) { ran = "Base"; return v; }
        int echo(int v) { ran = "Base"; return v; }
        long echo(long v) { ran = "Base"; return v; }
        float echo(float v) { ran = "Base"; return v; }
        double echo(double v) { ran = "Base"; return v; }
        Object echo(Object v) { ran = "Base"; return v; }
        void take(int v) { ran = "Base"; sI = v; }

        static boolean same(boolean v) { ran = "static"; return v; }
        static byte same(byte v) { ran = "static"; return v; }
        static char same(char v) { ran = "static"; return v; }
        static short same(short v) { ran = "static"; return v; }
        static int same(int v) { ran = "static"; return v; }
        static long same(long v) { ran = "static"; return v; }
        static float same(float v) { ran = "static"; return v; }
        static double same(double v) { ran = "static"; return v; }
        static Object same(Object v) { ran = "static"; return v; }
        static void keep(int v) { ran = "static"; sI = v; }

        static boolean all(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l, float f2, double d2,
                float f3, double d3, float f4, double d4, float f5, double d5, byte b2, Object l2, long j2) {
            return z && b == -2 && c == 0xff03 && s == -4 && i == 5 && j == -6L << 40 && f == 7.5 && d == 8.5
                    && l == String.class && f2 == 9.5 && d2 == 10.5 && f3 == 11.5 && d3 == 12.5 && f4 == 13.5 && d4 == 14.5
                    && f5 == 15.5 && d5 == 16.5 && b2 == -17 && l2 == null && j2 == 18;
        }

        private String secret() { return "Base's secret"; }
        abstract int missing();
        static long fail() { throw new IllegalStateException("from Java"); }

        String fields() { return Z + " " + B + " " + (int) C + " " + S + " " + I + " " + J + " " + F + " " + D + " " + L; }

        static String statics() {
            return sZ + " " + sB + " " + (int) sC + " " + sS + " " + sI + " " + sJ + " " + sF + " " + sD + " " + sL;
        }
    }

    static class Derived extends Base {
        String made = "by default";

        Derived() {}

        Derived(int i) { throw new IllegalArgumentException("constructor " + i); }

        Derived(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l, float f2, double d2,
                float f3, double d3, float f4, double d4, float f5, double d5, byte b2, Object l2, long j2) {
            made = Arrays.toString(new Object[] {z, b, (int) c, s, i, j, f, d, l, f2, d2, f3, d3, f4, d4, f5, d5, b2, l2, j2});
        }

        boolean echo(boolean v) { ran = "Derived"; return v; }
        byte echo(byte v) { ran = "Derived"; return v; }
        char echo(char v) { ran = "Derived"; return v; }
        short echo(short v) { ran = "Derived"; return v; }
        int echo(int v) { ran = "Derived"; return v; }
        long echo(long v) { ran = "Derived"; return v; }
        float echo(float v) { ran = "Derived"; return v; }
        double echo(double v) { ran = "Derived"; return v; }
        Object echo(Object v) { ran = "Derived"; return v; }
        void take(int v) { ran = "Derived"; sI = v; }

        String secret() { return "Derived's secret"; }
        int missing() { return 1; }
        public String name() { return "derived"; }
        public String toString() { return "Derived " + made; }
    }

    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
    }

    static class Broken {
        static int value = Integer.parseInt("none");
    }

    static class Defined {}

    static class Silent extends RuntimeException {
        public void printStackTrace() { System.out.println("Silent is described"); }
    }

    static native void classes(ClassLoader loader, byte[] bytes);
    static native void members(Field field);
    static native void calls();
    static native void fields();
    static native void strings();
    static native void arrays();
    static native void exceptions();
    static native void references(Object argument);
    static native void others(ByteBuffer direct, ByteBuffer heap, Object view, Thread platform, Thread virtual);
    static native void finish();

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniFunctions");
        classes(new ClassLoader(null) {}, JniFunctions.class.getResourceAsStream("JniFunctions$Defined.class").readAllBytes());
        members(Base.class.getDeclaredField("sJ"));
        calls();
        fields();
        strings();
        arrays();
        exceptions();
        references("argument");
        ByteBuffer direct = ByteBuffer.allocateDirect(32).put(8, (byte) 42);
        others(direct, ByteBuffer.allocate(4), direct.position(8).asIntBuffer(), Thread.currentThread(),
                Thread.ofVirtual().unstarted(new Thread()));
        finish();
    }
}
