// flags: --sun-misc-unsafe-memory-access=allow

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.util.concurrent.atomic.AtomicInteger;

/** An object is finalized, once, if and only if Object's constructor has returned for it. */
@SuppressWarnings("removal")
public class Finalizers {
    static final AtomicInteger finalized = new AtomicInteger();
    static final RuntimeException REFUSAL = new RuntimeException();

    static class Guarded {
        Guarded(int when) {
            this(check(when == 1), when);
        }

        private Guarded(Void checked, int when) {
            check(when == 2);
        }

        static Void check(boolean fails) {
            if (fails) throw REFUSAL;
            return null;
        }
    }

    static class Heir extends Guarded implements Cloneable {
        Heir(int when) {
            super(when);
        }

        @Override
        protected void finalize() {
            finalized.incrementAndGet();
        }

        Object twin() throws CloneNotSupportedException {
            return clone();
        }
    }

    interface Maker {
        Object make() throws Throwable;
    }

    static void count(String name, int each, Maker maker) throws Throwable {
        int times = 20_000;
        finalized.set(0);
        for (int i = 0; i < times; i++) {
            try {
                maker.make();
            } catch (RuntimeException e) {
                if (e != REFUSAL) throw e;
            }
        }
        for (int round = 0; round < 2 || finalized.get() < each * times; round++) {
            System.gc();
            System.runFinalization();
            Thread.sleep(Math.min(round, 10));
        }
        System.out.println(name + ": " + finalized);
    }

    public static void main(String[] args) throws Throwable {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) field.get(null);
        var handle = MethodHandles.lookup().findConstructor(Heir.class, MethodType.methodType(void.class, int.class));
        count("no finalizer", 0, () -> new Guarded(0));
        count("refused before Object.<init>", 0, () -> new Heir(1));
        count("never constructed", 0, () -> unsafe.allocateInstance(Heir.class));
        count("constructed", 1, () -> new Heir(0));
        count("refused after Object.<init>", 1, () -> new Heir(2));
        count("by a handle", 1, () -> handle.invoke(0));
        count("and cloned", 2, () -> new Heir(0).twin());
        System.out.println(Modifier.toString(Object.class.getConstructor().getModifiers()));
        var lookup = MethodHandles.lookup();
        System.out.println(Modifier.toString(lookup.revealDirect(lookup.findConstructor(Object.class, MethodType.methodType(void.class))).getModifiers()));
    }
}
