import java.io.*;
import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.util.*;

/** Loads each mutant in a loader of its own, beside the other classes of the corpus, and calls the damaged method. */
public class Driver extends ClassLoader {
    static final Map<String, byte[]> CORPUS = new HashMap<>();
    static final int ROUNDS = 24;
    static Class<?> loaded;

    final String name;
    final byte[] mutant;

    Driver(String name, byte[] mutant) {
        super(null);
        this.name = name;
        this.mutant = mutant;
    }

    @Override
    protected Class<?> findClass(String wanted) throws ClassNotFoundException {
        byte[] bytes = wanted.equals(name) ? mutant : CORPUS.get(wanted);
        if (bytes == null) throw new ClassNotFoundException(wanted);
        return defineClass(wanted, bytes, 0, bytes.length);
    }

    public static void add(String name, byte[] bytes) {
        CORPUS.put(name.replace('/', '.'), bytes);
    }

    /** Returns "linked", or the class of the error and the start of its message. */
    public static String load(String name, byte[] mutant) throws Exception {
        name = name.replace('/', '.');
        try {
            loaded = new Driver(name, mutant).loadClass(name);
            loaded.getDeclaredFields(); // which links it
            return "linked";
        } catch (LinkageError | SecurityException e) {
            return e.getClass().getSimpleName() + ": " + String.valueOf(e.getMessage()).replaceAll("(?s)[^ -~].*", "");
        }
    }

    /** Reads the corpus and then the mutants from the input, and prints what load says of each. */
    public static void main(String[] args) throws Exception {
        var in = new DataInputStream(System.in);
        for (int isMutant; (isMutant = in.read()) >= 0; ) {
            String name = in.readUTF();
            byte[] bytes = in.readNBytes(in.readInt());
            if (isMutant != 0) System.out.println(load(name, bytes));
            else add(name, bytes);
        }
    }

    /** Calls a method of the class that was loaded last, with many arguments, and returns the outcomes. */
    public static String run(String method) {
        var outcomes = new StringBuilder();
        try {
            var members = new ArrayList<Executable>(List.of(loaded.getDeclaredMethods()));
            members.addAll(List.of(loaded.getDeclaredConstructors()));
            members.removeIf(member -> !nameOf(member).equals(method));
            Class.forName(loaded.getName(), true, loaded.getClassLoader());
            for (int round = 0; round < ROUNDS && !members.isEmpty(); round++) {
                outcomes.append(describe(new Values(round).call(members.getFirst()))).append('\n');
            }
        } catch (LinkageError | ClassNotFoundException e) {
            outcomes.append(describe(e));
        } finally {
            loaded = null; // its static fields may fill the heap
        }
        return outcomes.toString();
    }

    /** Tells whether a mutant has started tasks, which may never end. */
    public static boolean hasForked() {
        return java.util.concurrent.ForkJoinPool.commonPool().getPoolSize() > 0;
    }

    static String nameOf(Executable member) {
        Class<?> result = member instanceof Method m ? m.getReturnType() : void.class;
        return (member instanceof Method ? member.getName() : "<init>").concat(MethodType.methodType(result, member.getParameterTypes()).toMethodDescriptorString());
    }

    static String describe(Object outcome) {
        return switch (outcome) {
            case null -> "null";
            case int[] ints -> Integer.toString(Arrays.hashCode(ints));
            case Character c -> Integer.toString(c);
            case String text -> text.contains("@") ? "text" : Integer.toString(text.hashCode());
            case Boolean b -> b.toString();
            case Number n when n.getClass().getClassLoader() == null -> n.toString();
            default -> outcome.getClass().isHidden() ? "lambda" : outcome.getClass().getName();
        };
    }

    /** Makes a value of any type, the same for the same seed. */
    static class Values extends Random {
        static final long[] NUMBERS = {0, 1, 2, 3, 4, 5, 7, 8, -1, 10, 33, 64, 100};
        static final double[] REALS = {0, -0.0, 1, 0.5, -2.75, 3.14, 1e-310, 1e22, 700, Double.NaN, Double.POSITIVE_INFINITY};
        static final String[] TEXTS = {"1", "-12345678901234567890123", "a b, c", "", "3.25", "(a|b)*c+", "[\u0100-\u0200]x{2,3}"};
        static final ClassValue<List<Constructor<?>>> CONSTRUCTORS = new ClassValue<>() {
            @Override
            protected List<Constructor<?>> computeValue(Class<?> type) {
                return Arrays.stream(type.getDeclaredConstructors()).sorted(Comparator.comparing(Driver::nameOf)).toList();
            }
        };
        int depth;

        Values(int seed) {
            super(seed * 0x9e3779b97f4a7c15L);
        }

        /** Returns the result or the exception. */
        Object call(Executable member) {
            try {
                member.setAccessible(true);
                Object[] args = new Object[member.getParameterCount()];
                for (int i = 0; i < args.length; i++) args[i] = of(member.getParameterTypes()[i]);
                if (member instanceof Method method) {
                    return method.invoke(Modifier.isStatic(method.getModifiers()) ? null : of(method.getDeclaringClass()), args);
                }
                return ((Constructor<?>) member).newInstance(args);
            } catch (InvocationTargetException e) {
                return e.getCause();
            } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
                return e;
            }
        }

        Object of(Class<?> type) {
            long number = NUMBERS[nextInt(NUMBERS.length)];
            if (type.isPrimitive()) {
                return switch (type.descriptorString().charAt(0)) {
                    case 'Z' -> (Object) nextBoolean();
                    case 'C' -> (Object) (char) (number + '0');
                    case 'B', 'S', 'I' -> (Object) (byte) number;
                    case 'J' -> (Object) (nextBoolean() ? number : nextLong());
                    case 'F' -> (Object) (float) REALS[nextInt(REALS.length)];
                    default -> (Object) REALS[nextInt(REALS.length)];
                };
            }
            if (type.isArray()) {
                Object array = Array.newInstance(type.componentType(), type.componentType().isPrimitive() ? 1 + nextInt(70) : 4);
                for (int i = 0; i < Array.getLength(array); i++) Array.set(array, i, of(type.componentType()));
                return array;
            }
            for (Object value : new Object[] {(int) number, TEXTS[nextInt(TEXTS.length)], new ArrayList<>(List.of(3, 1, 2, 8, 5)),
                    new TreeMap<>(Map.of(1, 2, 3, 4, 5, 6, 7, 8)), Comparator.naturalOrder(), new StringBuilder(), new Random(number)}) {
                if (type.isInstance(value)) return value;
            }
            if (type.isEnum()) return type.getEnumConstants()[0];
            return type.getClassLoader() instanceof Driver && depth < 3 ? instanceOf(type) : null;
        }

        Object instanceOf(Class<?> type) {
            List<Constructor<?>> constructors = CONSTRUCTORS.get(type);
            Object made = null;
            depth++;
            for (int i = 0; i < 3 && !constructors.isEmpty() && !type.isInstance(made); i++) {
                made = call(constructors.get(nextInt(constructors.size())));
            }
            depth--;
            return type.isInstance(made) ? made : null;
        }
    }
}
