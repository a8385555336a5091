import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.LinkedHashMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** A method must release just the locks that it took. Each case gets an object, which its caller may hold, and a count. */
public class UnpairedLocks {
    static final ClassDesc SELF = ClassDesc.of(ObjIntConsumer.class.getName());

    static void repeat(CodeBuilder c, Consumer<CodeBuilder> step) {
        Label top = c.newLabel(), done = c.newLabel();
        c.iload(2).istore(3).labelBinding(top).iload(3).ifle(done);
        step.accept(c.aload(1));
        c.iinc(3, -1).goto_(top).labelBinding(done);
    }

    @SuppressWarnings("unchecked")
    static ObjIntConsumer<Object> define(String name, Consumer<CodeBuilder> body) throws Exception {
        int flags = ClassFile.ACC_PUBLIC | (name.startsWith("Synchronized") ? ClassFile.ACC_SYNCHRONIZED : 0);
        byte[] file = ClassFile.of().build(ClassDesc.of(name), c -> c.withInterfaceSymbols(SELF)
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, b -> b.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("accept", MethodTypeDesc.of(CD_void, CD_Object, CD_int), flags, body));
        return (ObjIntConsumer<Object>) MethodHandles.lookup().defineClass(file).getConstructor().newInstance();
    }

    static String attempt(ObjIntConsumer<Object> method, Object lock, int count) {
        String outcome = "returns";
        try {
            method.accept(lock, count);
        } catch (RuntimeException e) {
            outcome = e.getClass().getSimpleName();
        }
        return outcome + (Thread.holdsLock(lock) ? " holding" : "") + (Thread.holdsLock(method) ? " holding itself" : "");
    }

    public static void main(String[] args) throws Exception {
        var cases = new LinkedHashMap<String, Consumer<CodeBuilder>>();
        cases.put("Keeps", c -> c.aload(1).monitorenter().return_());
        cases.put("Steals", c -> c.aload(1).monitorexit().return_());
        cases.put("Lends", c -> c.aload(1).monitorexit().aload(1).monitorenter().return_());
        cases.put("Throws", c -> c.aload(1).monitorenter().iconst_1().iload(2).idiv().pop().aload(1).monitorexit().return_());
        cases.put("Counts", c -> {
            repeat(c, CodeBuilder::monitorenter);
            repeat(c, CodeBuilder::monitorexit);
            c.return_();
        });
        cases.put("CatchesItsReturn", c -> {
            Label start = c.newLabel(), handler = c.newLabel();
            c.aload(1).monitorenter().labelBinding(start).return_().labelBinding(handler).pop().aload(1).monitorexit().return_();
            c.exceptionCatchAll(start, handler, handler);
        });
        cases.put("Aliases", c -> c.aload(1).dup().astore(3).monitorenter().aconst_null().astore(1).aload(3).checkcast(CD_Object).monitorexit().return_());
        cases.put("SynchronizedKeeps", c -> c.aload(1).monitorenter().return_());
        cases.put("SynchronizedReleases", c -> c.aload(0).monitorexit().return_());
        cases.put("SynchronizedThrows", c -> c.aload(0).monitorexit().aconst_null().athrow());
        for (var entry : cases.entrySet()) {
            var method = define(entry.getKey(), entry.getValue());
            var outcomes = new TreeSet<String>();
            for (int i = 0; i < 300; i++) {
                Object lock = new Object();
                outcomes.add(i % 3 + " " + attempt(method, lock, i % 3));
                synchronized (lock) {
                    outcomes.add("inside " + attempt(method, lock, 1));
                }
            }
            System.out.println(entry.getKey() + " " + outcomes);
        }
    }
}
