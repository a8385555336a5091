// Covers methods with a few bytes changed at random: each is refused, or runs to the same end as on HotSpot.
import java.lang.classfile.*;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.*;
import java.lang.reflect.*;
import java.util.*;

public class DamagedCode {
    public static class Subject {
        int count; long wide; Object link; static byte small; static double real;
        public static Object numbers(int a, long b, Object o) {
            long c = b * a + (a >> 1); float f = a / 3f; double d = c - f;
            small += (byte) c; real = d > 2 ? d : -d;
            switch (a & 3) { case 0: c++; case 1: c ^= b; break; default: c = (long) real; }
            return c + small;
        }
        public static Object objects(int a, long b, Object o) {
            Subject s = new Subject(), t = a > 1 ? s : null;
            s.link = o; s.wide = s.count++ + b;
            try { return ((String) t.link).length() + s.wide; } catch (NullPointerException e) { return s.link; }
        }
        public static Object arrays(int a, long b, Object o) {
            if (o instanceof long[] longs) return longs[a & 1] += b;
            if (o instanceof Object[] objects) return objects[0] = objects[a & 1];
            return a == 0 ? null : o == null;
        }
    }
    static class Loader extends ClassLoader { Class<?> define(byte[] b) { return defineClass(null, b, 0, b.length); } }

    // Loops might not end, arrays might not fit, and locks need not be released in any particular way.
    static boolean tame(byte[] bytes) {
        for (MethodModel m : ClassFile.of().parse(bytes).methods()) {
            CodeAttribute code = m.findAttribute(Attributes.code()).get();
            int bci = 0;
            for (CodeElement e : code) {
                if (!(e instanceof Instruction in)) continue;
                List<Label> targets = new ArrayList<>();
                switch (in) {
                    case BranchInstruction b -> targets.add(b.target());
                    case LookupSwitchInstruction s -> { targets.add(s.defaultTarget()); s.cases().forEach(c -> targets.add(c.target())); }
                    case TableSwitchInstruction _, NewPrimitiveArrayInstruction _, NewReferenceArrayInstruction _, NewMultiArrayInstruction _,
                        MonitorInstruction _, DiscontinuedInstruction _ -> { return false; }
                    default -> { }
                }
                for (Label target : targets) if (code.labelToBci(target) <= bci) return false;
                bci += in.sizeInBytes();
            }
            for (ExceptionCatch c : code.exceptionHandlers()) if (code.labelToBci(c.handler()) < code.labelToBci(c.tryEnd())) return false;
        }
        return true;
    }
    static String outcome(byte[] bytes, String name) {
        Method m;
        try { m = new Loader().define(bytes).getMethod(name, int.class, long.class, Object.class); } catch (LinkageError | NoSuchMethodException e) { return "refused"; }
        try { if (!tame(bytes)) return "accepted"; } catch (RuntimeException e) { return "accepted"; }
        StringBuilder results = new StringBuilder();
        Object[] objects = {null, "text", new long[] {1, 2}, new String[] {"a", "b"}};
        for (int a = 0; a < objects.length; a++) {
            Object result;
            try { result = m.invoke(null, a, 1L << 33 | a, objects[a]); } catch (ReflectiveOperationException e) { result = e.getCause(); }
            results.append(result == null || result instanceof Number || result instanceof String || result instanceof Boolean ? result : result.getClass()).append(' ');
        }
        return results.toString();
    }
    static int indexOf(byte[] all, byte[] part) {
        for (int i = 0; ; i++) if (Arrays.equals(all, i, i + part.length, part, 0, part.length)) return i;
    }

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 2000;
        byte[] original = DamagedCode.class.getResourceAsStream("DamagedCode$Subject.class").readAllBytes();
        Random random = new Random(1);
        for (MethodModel m : ClassFile.of().parse(original).methods()) {
            String name = m.methodName().stringValue();
            if (name.startsWith("<")) continue;
            byte[] code = m.findAttribute(Attributes.code()).get().codeArray();
            int start = indexOf(original, code), refused = 0, hash = 0;
            for (int round = 0; round < rounds; round++) {
                byte[] bytes = original.clone();
                if (round % 2 == 0) bytes[7] = 49;
                for (int n = 1 + random.nextInt(2); n > 0; n--) {
                    int at = start + random.nextInt(code.length);
                    bytes[at] = (byte) (random.nextBoolean() ? bytes[at] + random.nextInt(9) - 4 : random.nextInt(202));
                }
                String outcome = outcome(bytes, name);
                if (args.length > 1) System.out.println(name + " " + round + " " + outcome);
                if (outcome.equals("refused")) refused++;
                hash = 31 * hash + outcome.hashCode();
            }
            System.out.println(name + ": " + refused + " refused, outcomes " + hash);
        }
    }
}
