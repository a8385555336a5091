// Covers what must keep a class loaded and what must not, and that freed metadata leaves no stale answers behind.
// flags: -XX:MaxMetaspaceSize=24m
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.function.*;

public class UnloadingEdges {
    public interface Marker { }
    public static class Plugin implements IntSupplier, Runnable, Predicate<Object>, Marker {
        static int calls;
        public int getAsInt() { IntSupplier inner = () -> ++calls; return inner.getAsInt(); }
        public void run() { throw new IllegalStateException("from " + calls); }
        public boolean test(Object o) { return o instanceof Marker; }
        public static int collectWhileRunning(Runnable dropAll) { dropAll.run(); System.gc(); return calls + 7; }
    }
    static class Broken { static int value = Integer.parseInt("no"); }
    public static class Bare implements IntSupplier { public int getAsInt() { return 3; } }

    static byte[] bytes(String name) {
        try (var in = UnloadingEdges.class.getResourceAsStream(name + ".class")) { return in.readAllBytes(); } catch (Exception e) { throw new Error(e); }
    }
    static final byte[] PLUGIN = bytes("UnloadingEdges$Plugin"), MARKER = bytes("UnloadingEdges$Marker"), BARE = bytes("UnloadingEdges$Bare");
    static class Loader extends ClassLoader {
        Loader() { super(null); }
        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.contains("$")) throw new ClassNotFoundException(name);
            byte[] b = name.endsWith("Plugin") ? PLUGIN : MARKER;
            return defineClass(name, b, 0, b.length);
        }
    }
    static Object plugin() throws Exception { return new Loader().loadClass("UnloadingEdges$Plugin").getConstructor().newInstance(); }
    static Object hidden() throws Exception { return MethodHandles.lookup().defineHiddenClass(BARE, true).lookupClass().getConstructor().newInstance(); }
    static int spin(IntSupplier s, int n) { int last = 0; for (int i = 0; i < n; i++) last = s.getAsInt(); return last; }

    static Object held;
    static WeakReference<Class<?>> hold(Object instance, UnaryOperator<Object> what) { held = what.apply(instance); return new WeakReference<>(instance.getClass()); }
    static boolean gone(WeakReference<?> ref, int tries) throws Exception {
        for (int i = 0; i < tries && !ref.refersTo(null); i++) { System.gc(); Thread.sleep(10); }
        return ref.refersTo(null);
    }
    static void check(String name, WeakReference<?> ref, Function<Object, Object> use) throws Exception {
        System.out.print(name + ": gone while held " + gone(ref, 2) + ", " + use.apply(held));
        held = null;
        System.out.println(", gone after " + gone(ref, Integer.MAX_VALUE));
    }

    static Object failToInitializeUnder(Object plugin) {
        try {
            return plugin.getClass().getMethod("collectWhileRunning", Runnable.class).invoke(null, (Runnable) () -> Broken.value++);
        } catch (ReflectiveOperationException e) {
            return plugin;
        }
    }
    static Object traceNamesPlugin() {
        try {
            return Broken.value;
        } catch (NoClassDefFoundError e) {
            return Arrays.toString(e.getCause().getStackTrace()).contains("Plugin.collectWhileRunning");
        }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        check("instance", hold(plugin(), o -> o), o -> spin((IntSupplier) o, 200_000));
        check("hidden instance", hold(hidden(), o -> o), o -> spin((IntSupplier) o, 200_000));
        check("empty array", hold(hidden(), o -> java.lang.reflect.Array.newInstance(o.getClass(), 0, 0)), o -> o.getClass().getComponentType().getComponentType().isHidden());
        check("stack trace", hold(plugin(), o -> { try { ((Runnable) o).run(); return null; } catch (IllegalStateException e) { return e; } }),
            o -> ((Throwable) o).getStackTrace()[0].getClassName());
        check("proxy", hold(plugin(), o -> Proxy.newProxyInstance(o.getClass().getClassLoader(), new Class<?>[] {IntSupplier.class}, (p, m, a) -> 5)), o -> spin((IntSupplier) o, 10));
        check("caller of a failed initialiser", hold(plugin(), o -> failToInitializeUnder(o)), o -> traceNamesPlugin());
        held = plugin().getClass();
        System.out.println(((Class<?>) held).getMethod("collectWhileRunning", Runnable.class).invoke(null, (Runnable) () -> held = null));

        // Each round's interface may take the place of the last one's, which the survivor was not an instance of.
        Object survivor = plugin();
        long sum = 0;
        for (int round = 0; round < 40; round++) {
            Object fresh = plugin();
            Predicate<Object> isMarked = (Predicate<Object>) fresh;
            for (int i = 0; i < 3000; i++) sum += (isMarked.test(fresh) ? 1 : 1000) + (isMarked.test(survivor) ? 1000 : 1) + (isMarked.test("") ? 1000 : 1);
            sum += spin((IntSupplier) fresh, 20_000) + spin((IntSupplier) hidden(), 20_000);
            System.gc();
        }
        System.out.println("sum " + sum);

        for (int i = 0; i < 30_000; i++) hidden();
        List<Object> kept = new ArrayList<>();
        try { while (true) kept.add(hidden()); } catch (OutOfMemoryError e) { kept.clear(); System.out.println(e.getMessage()); }
        System.out.println(spin((IntSupplier) hidden(), 1));
    }
}
