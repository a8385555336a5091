import java.io.*;
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.function.IntSupplier;

// Defines and uses hierarchies that are far deeper and wider than any real one. An argument scales them, and times each.
public class Hierarchies {
    public static void main(String[] args) throws Throwable {
        int n = args.length > 0 ? Integer.parseInt(args[0]) : 500;
        long start = System.nanoTime();
        for (String shape : List.of("classes", "interfaces", "lattice", "siblings", "members")) {
            List<Class<?>> made = switch (shape) {
                case "classes" -> classes(n);
                case "interfaces" -> interfaces(n, 1);
                case "lattice" -> interfaces(args.length > 0 ? n / 4 : 8, 4); // HotSpot walks every path through it;
                case "siblings" -> siblings(4 * n);
                default -> members(Math.min(16 * n, 32000));
            };
            System.out.println(shape + " " + use(made));
            if (args.length > 0) System.err.println((System.nanoTime() - start) / 1_000_000 + " ms");
            start = System.nanoTime();
        }
    }

    // The last class is concrete.
    static long use(List<Class<?>> made) throws Throwable {
        var object = (IntSupplier) made.getLast().getConstructor().newInstance();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += object.getAsInt() + (made.get(i % made.size()).isInstance(object) ? 1 : 0);
        return sum;
    }

    static final String OBJECT = "java/lang/Object", SUPPLIER = "java/util/function/IntSupplier";

    static List<Class<?>> classes(int n) throws Exception {
        List<Class<?>> made = new ArrayList<>();
        for (int i = 0; i < n; i++) made.add(define(false, "C" + i, i == 0 ? OBJECT : "C" + (i - 1), List.of(SUPPLIER), i, 0));
        return made;
    }

    // Each interface extends all of the layer before, and in a chain has a default method that hides the ones before.
    static List<Class<?>> interfaces(int layers, int width) throws Exception {
        List<Class<?>> made = new ArrayList<>();
        List<String> parents = List.of(SUPPLIER);
        for (int layer = 0; layer <= layers; layer++) {
            List<String> names = new ArrayList<>();
            for (int i = 0; i < (layer < layers ? width : 1); i++) {
                names.add("I" + width + "_" + layer + "_" + i);
                made.add(define(true, names.getLast(), OBJECT, parents, width == 1 ? layer : -1, 0));
            }
            parents = names;
        }
        made.add(define(false, "Implements" + width, OBJECT, parents, width == 1 ? -1 : 7, 0));
        return made;
    }

    static List<Class<?>> siblings(int n) throws Exception {
        List<Class<?>> made = new ArrayList<>(List.of(define(false, "Parent", OBJECT, List.of(SUPPLIER), 0, 0)));
        for (int i = 0; i < n; i++) made.add(define(false, "S" + i, "Parent", List.of(), i, 0));
        return made;
    }

    static List<Class<?>> members(int n) throws Exception {
        return List.of(define(false, "Wide", OBJECT, List.of(SUPPLIER), 1, n), define(false, "Wider", "Wide", List.of(), 2, n));
    }

    // The class has a getAsInt that returns value unless that is negative, and so many further methods and fields.
    static Class<?> define(boolean isInterface, String name, String parent, List<String> interfaces, int value, int members) throws Exception {
        var w = new Writer();
        w.shorts(isInterface ? 0x601 : 0x21, w.type(name), w.type(parent), interfaces.size());
        for (String i : interfaces) w.shorts(w.type(i));
        w.shorts(members);
        for (int i = 0; i < members; i++) w.shorts(1, w.text("m" + i), w.text("I"), 0);
        w.shorts(members + (isInterface ? 0 : 1) + (value < 0 ? 0 : 1));
        if (!isInterface) {
            int constructor = w.constant(10, w.type(parent), w.constant(12, w.text("<init>"), w.text("()V")));
            w.method("<init>", "()V", 0x2a, 0xb7, constructor >> 8, constructor, 0xb1);
        }
        if (value >= 0) w.method("getAsInt", "()I", 0x11, value >> 8, value, 0xac);
        for (int i = 0; i < members; i++) w.method("m" + i, "()V", 0xb1);
        w.shorts(0);
        var lookup = MethodHandles.lookup();
        return lookup.ensureInitialized(lookup.defineClass(w.bytes()));
    }

    static class Writer {
        final ByteArrayOutputStream poolBytes = new ByteArrayOutputStream(), bodyBytes = new ByteArrayOutputStream();
        final DataOutputStream pool = new DataOutputStream(poolBytes), body = new DataOutputStream(bodyBytes);
        final Map<String, Integer> texts = new HashMap<>();
        int count = 1;

        int text(String s) throws IOException {
            if (!texts.containsKey(s)) {
                pool.write(1);
                pool.writeUTF(s);
                texts.put(s, count++);
            }
            return texts.get(s);
        }

        int constant(int tag, int... indexes) throws IOException {
            pool.write(tag);
            for (int i : indexes) pool.writeShort(i);
            return count++;
        }

        int type(String name) throws IOException { return constant(7, text(name)); }

        void shorts(int... values) throws IOException {
            for (int v : values) body.writeShort(v);
        }

        void method(String name, String descriptor, int... code) throws IOException {
            shorts(1, text(name), text(descriptor), 1, text("Code"), 0, 12 + code.length, 1, 1, 0, code.length);
            for (int b : code) body.write(b);
            shorts(0, 0);
        }

        byte[] bytes() throws IOException {
            var file = new ByteArrayOutputStream();
            var out = new DataOutputStream(file);
            out.writeLong(0xCAFEBABE00000000L | 61);
            out.writeShort(count);
            poolBytes.writeTo(out);
            bodyBytes.writeTo(out);
            return file.toByteArray();
        }
    }
}
