package moka;

import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Times the calls of a static method. Its arguments are the class, the method, the number of calls and a file,
 * which gets the start and the end of each call by System.nanoTime, as big-endian longs.
 */
public final class Harness {
    /** The times are written this seldom, so that writing them does not disturb them. */
    private static final long REPORT_NANOS = 250_000_000;

    // A store to one of these keeps the work that made the value.
    private static volatile long longSink;
    private static volatile double doubleSink;
    private static volatile boolean booleanSink;
    private static volatile Object objectSink;

    private final Class<?> result;
    private final Object target;

    /** Binds the method as a method reference would, since reflection has a warm-up of its own. */
    private Harness(Method method) throws Throwable {
        Class<?> type = method.getReturnType();
        boolean exact = type == void.class || type == boolean.class;
        result = exact ? type : !type.isPrimitive() ? Object.class : type == float.class || type == double.class ? double.class : long.class;
        Class<?> shape = result == void.class ? Runnable.class : result == boolean.class ? BooleanSupplier.class
                : result == double.class ? DoubleSupplier.class : result == long.class ? LongSupplier.class : Supplier.class;
        MethodHandles.Lookup lookup = method.getDeclaringClass().getModule() == Harness.class.getModule()
                ? MethodHandles.privateLookupIn(method.getDeclaringClass(), MethodHandles.lookup()) : MethodHandles.lookup();
        MethodType signature = MethodType.methodType(result);
        MethodHandle factory = LambdaMetafactory.metafactory(lookup, shape.getMethods()[0].getName(),
                MethodType.methodType(shape), signature, lookup.unreflect(method), signature).getTarget();
        target = factory.invoke();
    }

    private void call() {
        if (result == long.class) longSink = ((LongSupplier) target).getAsLong();
        else if (result == double.class) doubleSink = ((DoubleSupplier) target).getAsDouble();
        else if (result == boolean.class) booleanSink = ((BooleanSupplier) target).getAsBoolean();
        else if (result == Object.class) objectSink = ((Supplier<?>) target).get();
        else ((Runnable) target).run();
    }

    public static void main(String[] args) throws Throwable {
        String name = args[0] + "::" + args[1];
        Harness harness;
        try {
            harness = new Harness(find(Class.forName(args[0].replace('/', '.')), args[1]));
        } catch (ClassNotFoundException e) {
            throw fail("there is no class " + args[0] + " on the class path", null);
        } catch (LinkageError | IllegalAccessException e) {
            throw fail("cannot load " + name + ":", e);
        }
        try (FileOutputStream out = new FileOutputStream(args[3])) {
            harness.time(name, new long[2 * Integer.parseInt(args[2])], out);
        }
        System.exit(0); // the method may have left threads running
    }

    private void time(String name, long[] times, FileOutputStream out) throws IOException {
        int written = 0;
        for (int i = 0; i < times.length; ) {
            try {
                times[i] = System.nanoTime();
                call();
                times[i + 1] = System.nanoTime();
            } catch (Throwable e) {
                throw fail(name + " threw in iteration " + i / 2 + ":", e);
            }
            i += 2;
            if (i == times.length || times[i - 1] - times[written] > REPORT_NANOS) {
                ByteBuffer bytes = ByteBuffer.allocate(8 * (i - written));
                bytes.asLongBuffer().put(Arrays.copyOfRange(times, written, i));
                out.write(bytes.array());
                written = i;
            }
        }
    }

    private static Method find(Class<?> owner, String name) {
        TreeSet<String> others = new TreeSet<>();
        for (Class<?> c = owner; c != null; c = c.getSuperclass()) {
            for (Method m : c.getDeclaredMethods()) {
                if (!Modifier.isStatic(m.getModifiers()) || m.getParameterCount() > 0 || m.isSynthetic()) continue;
                if (m.getName().equals(name)) return m;
                others.add(m.getName());
            }
        }
        throw fail(owner.getName() + " has no static method " + name + " without parameters"
                + (others.isEmpty() ? "" : "; it has " + String.join(", ", others)), null);
    }

    /** Does not return. Its result lets a caller say so with a throw. */
    private static Error fail(String message, Throwable cause) {
        System.err.println("Error: " + message);
        if (cause != null) cause.printStackTrace();
        System.exit(1);
        return new AssertionError();
    }
}
