// modes: default int batch deopt checked
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** How native methods find their functions, how values cross, and whose libraries are. */
public class JniLinking {
    static native int under_score();
    static native int dollar$é();
    static native int overloaded();
    static native int overloaded(int[][] a);
    static native int overloaded(String s, long j);
    static native int shortFirst(int i);
    static native int absent(int[] a, String s);
    static native int registered();

    static class In_ner {
        native int method();
    }

    native String mixed(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2,
            double d2, float f3, double d3, float f4, double d4, float f5, double d5, byte b2, Object none, char c2,
            Object o2, short s2, long j2, float f6);

    static native double sum(int a, double b, long c, float d, int e, double f, long g, float h, int i, double j,
            long k, float l, int m, double n, long o, float p, int q, double r, long s, float t);

    // One C function, which returns its argument, stands behind all of these.
    static native boolean asBoolean(long bits);
    static native byte asByte(long bits);
    static native char asChar(long bits);
    static native short asShort(long bits);
    static native int asInt(long bits);
    static native float half(float f);
    static native Object same(Object o);
    static native Object throwAndReturn();

    synchronized native boolean holds(Object lock, boolean thenThrow);
    static synchronized native void increment();
    static int counter;

    static native int register(String name, String descriptor, int which);
    static native void unregister();

    static void show(String what, Callable<Object> code) {
        try {
            System.out.println(what + ": " + code.call());
        } catch (Throwable e) {
            System.out.println(what + ": " + e.toString().replace(Path.of("").toAbsolutePath() + "/", ""));
        }
    }

    static void names() {
        System.out.println(under_score() + " " + dollar$é() + " " + overloaded() + " " + overloaded(null) + " "
                + overloaded("", 0) + " " + shortFirst(0) + " " + new In_ner().method());
        show("absent", () -> absent(null, null));
    }

    static void values() throws Throwable {
        JniLinking self = new JniLinking();
        String text = null;
        double total = 0;
        long narrow = 0;
        for (int i = 0; i < 20_000; i++) {
            if (i % 64 == 0) {
                text = self.mixed(true, (byte) -2, '\uff03', (short) -4, i, -6L << 40, 7.5f, 8.5, "nine", 10.5f, 11.5, 12.5f,
                        13.5, 14.5f, 15.5, 16.5f, 17.5, (byte) -18, null, '\uff14', self, (short) -22, 23L << 33, 24.5f);
            }
            total += sum(i, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, -i, 20) + half(i);
            long bits = i * 0x9e3779b97f4a7c00L + (i & 0x83);
            narrow = narrow * 31 + (asBoolean(bits) ? 1 : 0) + asByte(bits) + asChar(bits) + asShort(bits) + asInt(bits);
            if (same(text) != text || same(null) != null) throw new AssertionError();
        }
        System.out.println(text + "\n" + total + " " + narrow);
        show("throws and returns", JniLinking::throwAndReturn);
        show("reflection", () -> JniLinking.class.getDeclaredMethod("asByte", long.class).invoke(null, 0x1feL));
        var handle = MethodHandles.lookup().findStatic(JniLinking.class, "half", MethodType.methodType(float.class, float.class));
        System.out.println("handle: " + (float) handle.invokeExact(3f));
    }

    static void locks() throws InterruptedException {
        JniLinking self = new JniLinking();
        show("holds its receiver", () -> self.holds(self, false));
        show("throws", () -> self.holds(self, true));
        System.out.println("afterwards: " + Thread.holdsLock(self));
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Thread.ofPlatform().start(() -> {
                for (int n = 0; n < 500; n++) increment();
            });
        }
        for (Thread thread : threads) thread.join();
        System.out.println("counter: " + counter);
    }

    static int hot() {
        int total = 0;
        for (int i = 0; i < 30_000; i++) total += registered() + shortFirst(i);
        return total;
    }

    static void registration() {
        show("unregistered", JniLinking::hot);
        for (int which = 1; which <= 2; which++) {
            register("registered", "()I", which);
            show("registered", JniLinking::hot);
        }
        register("shortFirst", "(I)I", 1);
        show("replaced", JniLinking::hot);
        register("registered", "()I", 0);
        show("with NULL", JniLinking::hot);
        unregister();
        show("found again", () -> shortFirst(0));
        show("lost", () -> asInt(0));
        show("no such name", () -> register("none", "()I", 1));
        show("no such descriptor", () -> register("registered", "([Ljava/lang/String;J)V", 1));
        show("not native", () -> register("hot", "()I", 1));
    }

    /** Each loader defines this class for itself. */
    public static class Plugin implements Callable<Object> {
        static native Class<?> foundOnLoad();
        static native Class<?> foundNow();

        public Object call() {
            System.load(System.getProperty("plugin"));
            return (foundOnLoad() == Plugin.class) + " " + (foundNow() == Plugin.class);
        }
    }

    static class PluginLoader extends ClassLoader {
        @SuppressWarnings("unchecked")
        Callable<Object> plugin() throws Exception {
            byte[] bytes = getResourceAsStream("JniLinking$Plugin.class").readAllBytes();
            return (Callable<Object>) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }

    // What JNI_OnLoad is to do.
    static final int REGISTER = 0, SUCCEED = 1, THROW = 2, FAIL = 3, WANT_TOO_MUCH = 4;
    static int onLoad = REGISTER;
    static volatile int unloaded;

    static void loaders() throws Exception {
        Path copy = Path.of("libplugin.so").toAbsolutePath();
        Files.copy(Path.of(System.getProperty("java.library.path"), System.mapLibraryName("JniLinking")), copy);
        System.setProperty("plugin", copy.toString());
        Callable<Object> first = new PluginLoader().plugin();
        for (int failure : new int[] {THROW, FAIL, WANT_TOO_MUCH}) {
            onLoad = failure;
            show("JNI_OnLoad", first);
        }
        onLoad = SUCCEED;
        show("first loader", first);
        show("once more", first);
        show("second loader", new PluginLoader().plugin());
        first = null;
        while (unloaded == 0) {
            System.gc();
            Thread.sleep(1);
        }
        while (true) {
            try {
                System.out.println("third loader: " + new PluginLoader().plugin().call());
                break;
            } catch (UnsatisfiedLinkError stillUnloading) {
                Thread.sleep(1);
            }
        }
        Files.delete(copy);
        show("missing", () -> { System.load(copy + ".none"); return null; });
    }

    public String toString() { return "self"; }

    public static void main(String[] args) throws Throwable {
        show("before loading", JniLinking::under_score);
        System.loadLibrary("JniLinking");
        names();
        values();
        locks();
        registration();
        loaders();
    }
}
