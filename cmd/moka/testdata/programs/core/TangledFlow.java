// Covers control flow that javac never writes: loops with several entries, operands on the stack across
// jumps, handlers that cover each other and that plain jumps enter. The methods are random, from fixed seeds.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class TangledFlow {
    public interface Subject { long run(int fuel, int x, int[] array); }

    static final ClassDesc SELF = ClassDesc.of("TangledFlow");
    static final int FUEL = 1, INTS = 4, LONGS = 18, DOUBLES = 24, ARRAYS = 30;
    static Object kept;

    static int choose(int a, int b) { return a < b ? 3 : a == b ? b : a - b; }
    static int length(int[] a) { return a.length; }
    static int[] fresh(int n) {
        int[] a = new int[n & 7];
        for (int i = 0; i < a.length; i++) a[i] = n + i;
        kept = a;
        return a;
    }

    final Random random;
    final CodeBuilder code;
    final int depth, ints;

    TangledFlow(long seed, CodeBuilder code) {
        this.random = new Random(seed * 7919);
        this.code = code;
        this.depth = Math.max(0, random.nextInt(6) - 3);
        this.ints = 2 + random.nextInt(13);
    }

    int anInt() { return INTS + random.nextInt(ints); }
    int aLong() { return LONGS + 2 * random.nextInt(3); }
    int aDouble() { return DOUBLES + 2 * random.nextInt(3); }
    int anArray() { return ARRAYS + random.nextInt(3); }

    void value(int size) {
        switch (random.nextInt(size == 0 ? 3 : 12)) {
            case 0 -> code.loadConstant(random.nextInt(5) - 1);
            case 1, 2 -> code.iload(anInt());
            case 3 -> { value(size - 1); value(size - 1); code.isub(); }
            case 4 -> { value(size - 1); value(size - 1); code.irem(); }
            case 5 -> { code.aload(anArray()); value(size - 1); code.iconst_3().iand().iaload(); }
            case 6 -> { value(size - 1); value(size - 1); code.invokestatic(SELF, "choose", MethodTypeDesc.of(CD_int, CD_int, CD_int)); }
            case 7 -> code.aload(anArray()).invokestatic(SELF, "length", MethodTypeDesc.of(CD_int, CD_int.arrayType()));
            case 8 -> code.lload(aLong()).l2i();
            case 9 -> code.dload(aDouble()).dload(aDouble()).dcmpl();
            case 10 -> { int i = anInt(); code.iload(i).iinc(i, 3); value(size - 1); code.dup_x1().imul().iadd(); }
            default -> { value(size - 1); code.dup().istore(anInt()); }
        }
    }

    void statement() {
        switch (random.nextInt(10)) {
            case 0 -> code.iinc(anInt(), 1);
            case 1 -> { code.lload(aLong()); value(1); code.i2l().ladd().lstore(aLong()); }
            case 2 -> { code.dload(aDouble()); value(1); code.i2d().dsub().dup2().dstore(aDouble()).dstore(aDouble()); }
            case 3 -> code.aload(anArray()).astore(anArray());
            case 4 -> {
                if (random.nextInt(4) == 0) code.aconst_null();
                else code.iload(anInt()).invokestatic(SELF, "fresh", MethodTypeDesc.of(CD_int.arrayType(), CD_int));
                code.astore(anArray());
            }
            case 5 -> { int a = anArray(), i = anInt(); code.aload(a).iload(i).aload(a).iload(i).iaload().iconst_1().iadd().iastore(); }
            default -> {
                value(random.nextInt(3));
                if (depth > 0 && random.nextBoolean()) code.swap();
                code.istore(anInt());
            }
        }
    }

    void pushOperands() { for (int i = 0; i < depth; i++) value(0); }
    void popOperands() { for (int i = 0; i < depth; i++) code.istore(anInt()); }

    void body() {
        for (int i = 0; i < ints; i++) (random.nextBoolean() ? code.iload(2) : code.loadConstant(i)).istore(INTS + i);
        for (int i = 0; i < 3; i++) code.lconst_1().lstore(LONGS + 2 * i).dconst_0().dstore(DOUBLES + 2 * i).aload(3).astore(ARRAYS + i);
        pushOperands();
        int count = 2 + random.nextInt(9);
        boolean orderly = random.nextBoolean(); // then only the first block is jumped back to
        Label[] blocks = new Label[count + 1], handlers = new Label[random.nextInt(3)];
        for (int i = 0; i <= count; i++) blocks[i] = code.newLabel();
        for (int i = 0; i < handlers.length; i++) handlers[i] = code.newLabel();
        Label exit = code.newLabel(), end = code.newLabel();
        for (int i = 0; i < count; i++) {
            code.labelBinding(blocks[i]).iinc(FUEL, -1).iload(FUEL).ifle(exit);
            for (int n = random.nextInt(5); n > 0; n--) statement();
            Label to = blocks[!orderly ? random.nextInt(count) : random.nextInt(3) == 0 ? 0 : i + 1 + random.nextInt(count - i)];
            switch (random.nextInt(6)) {
                case 0 -> code.aload(anArray()).branch(random.nextBoolean() ? Opcode.IFNULL : Opcode.IFNONNULL, to);
                case 1 -> { value(0); code.ifeq(to); }
                case 2 -> code.dload(aDouble()).dload(aDouble()).dcmpg().iflt(to);
                case 3 -> {
                    List<SwitchCase> cases = new ArrayList<>();
                    for (int key = random.nextInt(6); key > 0; key--) cases.addFirst(SwitchCase.of(key - 1, key % 2 == 0 ? to : blocks[count]));
                    value(1);
                    code.lookupswitch(blocks[i + 1], cases);
                }
                default -> { value(1); value(0); code.if_icmpgt(to); }
            }
        }
        code.labelBinding(blocks[count]);
        if (handlers.length > 0 && random.nextBoolean()) {
            popOperands();
            code.aconst_null().goto_(handlers[0]);
        } else {
            code.goto_(blocks[0]);
        }
        for (Label handler : handlers) {
            code.labelBinding(handler).pop();
            pushOperands();
            code.iinc(FUEL, -1).iload(FUEL).ifle(exit);
            statement();
            code.goto_(blocks[orderly ? 0 : random.nextInt(count)]);
        }
        code.labelBinding(end).labelBinding(exit);
        popOperands();
        code.lload(aLong()).dload(aDouble()).d2l().ladd();
        for (int i = 0; i < 4; i++) code.loadConstant(31L).lmul().iload(anInt()).i2l().ladd();
        code.lreturn();
        String[] caught = {"ArithmeticException", "NullPointerException", "RuntimeException", "RuntimeException"};
        for (Label handler : handlers) {
            int first = random.nextInt(count), last = first + 1 + random.nextInt(count + 1 - first);
            code.exceptionCatch(blocks[first], last > count ? end : blocks[last], handler, ClassDesc.of("java.lang", caught[random.nextInt(4)]));
        }
    }

    static Subject generate(int seed) throws Exception {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Tangle" + seed), c -> c
            .withInterfaceSymbols(ClassDesc.of("TangledFlow$Subject"))
            .withMethodBody(INIT_NAME, MTD_void, 0, code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
            .withMethodBody("run", MethodTypeDesc.of(CD_long, CD_int, CD_int, CD_int.arrayType()), ClassFile.ACC_PUBLIC,
                code -> new TangledFlow(seed, code).body()));
        return (Subject) MethodHandles.lookup().defineClass(bytes).getDeclaredConstructor().newInstance();
    }

    static long run(Subject subject, int fuel, int x) {
        try {
            return subject.run(fuel, x, x % 13 == 0 ? null : new int[] {x, 1, -x, 2});
        } catch (RuntimeException e) {
            return e.getClass().getName().length();
        }
    }

    public static void main(String[] args) throws Exception {
        int subjects = args.length > 0 ? Integer.parseInt(args[0]) : 60;
        for (int seed = 0; seed < subjects; seed++) {
            Subject subject = generate(seed);
            long sum = seed % 4 == 0 ? run(subject, 12_000, 1) : 0; // long enough to be compiled while it runs
            for (int x = -20; x < 130; x++) sum = sum * 31 + run(subject, 5 + (x & 15), x);
            System.out.println(seed + " " + sum);
        }
    }
}
