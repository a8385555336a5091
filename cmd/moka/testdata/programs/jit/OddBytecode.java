// flags: -Xbatch -XX:+VerifyIR -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,Odd::*
// log: %[ s!b]+4 +Odd::tangled @ \d+ \(\d+ bytes\)$
// log: [ s!b]{5} 4 +Odd::tangled \(\d+ bytes\)$
// log: \s4 +Odd::carried \(\d+ bytes\)$
// log: \s4 +Odd::retried \(\d+ bytes\)$
// log: \s4 +Odd::narrowed \(\d+ bytes\)$
// log: Odd::crossed .*COMPILE SKIPPED: not compilable \(unbalanced monitors\)
// log: \s1 +Odd::crossed \(\d+ bytes\)$

/* Valid bytecode that javac never writes: a loop with two entries, values that stay on the
   stack round a loop, a handler that loops, results that do not fit their type, and locks
   that are released out of order. */
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

public class OddBytecode {
    static final ClassDesc ODD = ClassDesc.of("Odd");
    static final MethodTypeDesc INT_TO_INT = MethodTypeDesc.of(CD_int, CD_int);

    static void tangled(CodeBuilder c) {
        Label first = c.newLabel(), second = c.newLabel(), done = c.newLabel();
        c.iconst_1().istore(1).iload(0).iconst_1().iand().ifeq(second);
        c.labelBinding(first).iload(1).bipush(31).imul().istore(1).iinc(0, -1).iload(0).ifle(done);
        c.labelBinding(second).iload(1).iload(0).ixor().istore(1).iinc(0, -2).iload(0).ifgt(first);
        c.labelBinding(done).iload(1).ireturn();
    }

    static void carried(CodeBuilder c) {
        Label top = c.newLabel();
        c.iconst_3().lconst_1().labelBinding(top).iload(0).i2l().ladd().dup2_x1().pop2().iconst_1().iadd().dup_x2().pop();
        c.iinc(0, -1).iload(0).ifgt(top).l2i().ixor().ireturn();
    }

    static void retried(CodeBuilder c) {
        Label handler = c.newLabel(), end = c.newLabel();
        c.iconst_0().istore(1).aconst_null().labelBinding(handler).pop().iinc(1, 1).iinc(0, 1);
        c.bipush(100).iload(0).iconst_2().iand().idiv().labelBinding(end).iload(1).iadd().ireturn();
        c.exceptionCatchAll(handler, end, handler);
    }

    static void narrowed(CodeBuilder c) {
        c.iload(0).invokestatic(ODD, "bit", MethodTypeDesc.of(CD_boolean, CD_int));
        c.iload(0).bipush(77).imul().invokestatic(ODD, "octet", MethodTypeDesc.of(CD_byte, CD_int)).iadd();
        c.iload(0).putstatic(ODD, "flag", CD_boolean).getstatic(ODD, "flag", CD_boolean).iadd();
        c.iconst_1().newarray(TypeKind.BOOLEAN).dup().iconst_0().iload(0).bastore().iconst_0().baload().iadd().ireturn();
    }

    static void crossed(CodeBuilder c) {
        c.ldc("b").astore(2).ldc("a").dup().astore(1).monitorenter();
        Label second = c.newBoundLabel(), both = c.aload(2).monitorenter().newBoundLabel(), even = c.newLabel();
        c.aload(1).monitorexit().aload(2).monitorexit().iload(0).iconst_1().iand().ifeq(even).iinc(0, 9);
        c.labelBinding(even).iload(0).ireturn();
        c.exceptionCatchAll(second, both, c.newBoundLabel()).aload(1).monitorexit().athrow();
    }

    public static void main(String[] args) throws Throwable {
        int flags = ClassFile.ACC_STATIC;
        Class<?> odd = MethodHandles.lookup().defineClass(ClassFile.of().build(ODD, c -> c
                .withField("flag", CD_boolean, flags)
                .withMethodBody("bit", MethodTypeDesc.of(CD_boolean, CD_int), flags, b -> b.iload(0).ireturn())
                .withMethodBody("octet", MethodTypeDesc.of(CD_byte, CD_int), flags, b -> b.iload(0).ireturn())
                .withMethodBody("tangled", INT_TO_INT, flags, OddBytecode::tangled)
                .withMethodBody("carried", INT_TO_INT, flags, OddBytecode::carried)
                .withMethodBody("retried", INT_TO_INT, flags, OddBytecode::retried)
                .withMethodBody("narrowed", INT_TO_INT, flags, OddBytecode::narrowed)
                .withMethodBody("crossed", INT_TO_INT, flags, OddBytecode::crossed)));
        for (String name : new String[] { "tangled", "carried", "retried", "narrowed", "crossed" }) {
            MethodHandle method = MethodHandles.lookup().findStatic(odd, name, MethodType.methodType(int.class, int.class));
            long sum = (int) method.invokeExact(1_000_001);
            for (int i = 0; i < 20_000; i++) sum = sum * 31 + (int) method.invokeExact(i % 23);
            System.out.println(name + " " + sum);
        }
    }
}
