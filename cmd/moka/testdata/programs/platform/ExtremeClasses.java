// Covers valid classes that no compiler writes: at the limits of the format, or with locks that do not nest.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class ExtremeClasses {
    static class Loader extends ClassLoader {
        Class<?> define(String name, Consumer<ClassBuilder> body) {
            byte[] b = ClassFile.of(StackMapsOption.DROP_STACK_MAPS).build(ClassDesc.of(name), c -> body.accept(c.withVersion(49, 0).withFlags(ACC_PUBLIC)));
            return defineClass(name, b, 0, b.length);
        }
    }
    static final MethodTypeDesc GET = MethodTypeDesc.of(CD_int), USE = MethodTypeDesc.of(CD_int, CD_Object, CD_Object);
    static ClassBuilder extending(ClassBuilder b, ClassDesc parent) {
        return b.withSuperclass(parent).withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, c -> c.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_());
    }
    static void run(String name, int calls, Consumer<CodeBuilder> body) throws Exception {
        Method m = new Loader().define("Subject", b -> b.withMethodBody("m", USE, ACC_PUBLIC | ACC_STATIC, body)).getMethod("m", Object.class, Object.class);
        Set<String> outcomes = new TreeSet<>();
        for (int i = 0; i < calls; i++) {
            Object a = new Object(), b = new Object(), result;
            try { result = m.invoke(null, a, b); } catch (InvocationTargetException e) { result = e.getCause().getClass().getSimpleName(); }
            outcomes.add(result + (Thread.holdsLock(a) || Thread.holdsLock(b) ? " still locked" : ""));
        }
        System.out.println(name + ": " + outcomes);
    }

    public static void main(String[] args) throws Exception {
        run("crossed locks", 8000, c -> c.aload(0).monitorenter().aload(1).monitorenter().aload(0).monitorexit().aload(1).monitorexit().iconst_1().ireturn());
        run("exit without enter", 8000, c -> c.aload(0).monitorexit().iconst_1().ireturn());
        run("last local", 300, c -> c.aload(0).astore(65534).lconst_1().lstore(65532).aload(65534).instanceOf(CD_Object).ireturn());
        run("deep stack", 300, c -> { for (int i = 0; i < 3900; i++) c.iconst_1(); for (int i = 1; i < 3900; i++) c.iadd(); c.ireturn(); });
        run("dead tail", 8000, c -> c.iconst_2().ireturn().iadd().fneg());

        Loader loader = new Loader();
        int many = 30_000;
        for (String name : List.of("Wide", "Wider")) loader.define(name, b -> {
            extending(b, name.equals("Wide") ? CD_Object : ClassDesc.of("Wide"));
            for (int i = 0; i < many; i++) b.withMethodBody("m" + (100_000 + i), GET, ACC_PUBLIC, c -> c.sipush(name.length()).ireturn());
            for (int i = 0; i < many; i++) b.withField("m" + (100_000 + i), i % 2 == 0 ? CD_Object : CD_byte, ACC_PUBLIC);
        });
        Class<?> wide = loader.loadClass("Wide");
        Object wider = loader.loadClass("Wider").getConstructor().newInstance();
        Field last = wide.getField("m" + (100_000 + many - 2));
        last.set(wider, new StringBuilder("kept"));
        System.gc();
        System.out.println(wide.getDeclaredMethod("m" + (100_000 + many - 1)).invoke(wider) + " " + last.get(wider));
        Class<?> user = loader.define("User", b -> b.withMethodBody("sum", GET, ACC_PUBLIC | ACC_STATIC, c -> {
            c.new_(ClassDesc.of("Wider")).dup().invokespecial(ClassDesc.of("Wider"), INIT_NAME, MTD_void).astore(0).iconst_0();
            for (int i = 0; i < 12_000; i++) c.aload(0).invokevirtual(ClassDesc.of("Wide"), "m" + (100_000 + many - 1 - i), GET).iadd();
            c.ireturn();
        }));
        System.out.println(user.getMethod("sum").invoke(null));

        Class<?> deepest = Object.class, middle = null;
        for (int i = 0; i < 300; i++) {
            ClassDesc parent = deepest.describeConstable().get();
            deepest = loader.define("Level" + i, b -> extending(b, parent));
            if (i == 150) middle = deepest;
        }
        System.out.println(middle.isInstance(deepest.getConstructor().newInstance()) + " " + deepest.isAssignableFrom(middle));
    }
}
