// Covers rules of loading and linking that only classes which were compiled apart, or long ago, can meet.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import java.lang.classfile.*;
import java.lang.classfile.attribute.*;
import java.lang.classfile.instruction.DiscontinuedInstruction.*;
import java.lang.constant.*;
import java.lang.module.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Consumer;

public class LoadingRules extends LinkageMessages {
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    static final MethodTypeDesc GET = MethodTypeDesc.of(CD_Object);

    static void show(String what, Callable<Object> action) {
        System.out.print(what + ": ");
        try {
            System.out.println(action.call());
        } catch (InvocationTargetException e) {
            print(e.getCause());
        } catch (Exception | LinkageError e) {
            print(e);
        }
    }
    static void value(String what, Loader loader, int version, Consumer<CodeBuilder> body) {
        loader.with("p.Main", b -> b.withVersion(version, 0).withMethodBody("get", GET, ACC_PUBLIC | ACC_STATIC, body.andThen(CodeBuilder::areturn)));
        show(what, () -> loader.loadClass("p.Main").getMethod("get").invoke(null));
    }
    static Consumer<ClassBuilder> answering(String name, ClassDesc parent, int flags, int version) {
        return b -> instantiable(b.withVersion(version, 0), parent).withMethodBody("m", GET, flags, c -> c.ldc(name).areturn());
    }
    static Consumer<ClassBuilder> constant(String value) {
        return b -> b.withFlags(INTERFACE).withField("F", CD_String, f -> f.withFlags(ACC_PUBLIC | ACC_STATIC | ACC_FINAL).with(ConstantValueAttribute.of(value)));
    }

    static void members() {
        Loader ambiguous = loader().with("A", constant("A")).with("B", constant("B"))
            .with("I", b -> b.withFlags(INTERFACE).withInterfaceSymbols(cd("A"), cd("B"))).with("C", b -> b.withInterfaceSymbols(cd("I")));
        value("field of two interfaces", ambiguous, 52, c -> c.getstatic(cd("C"), "F", CD_String));
        value("static field of an array", loader(), 52, c -> c.getstatic(CD_int.arrayType(), "F", CD_String));
        value("null handle", loader(), 52, c -> c.aconst_null().invokevirtual(CD_MethodHandle, "invoke", GET));
        for (int version : new int[] {50, 51}) {
            Loader loader = loader().with("p.A", answering("A", CD_Object, ACC_PUBLIC, version))
                .with("p.B", answering("B", cd("p.A"), 0, version)).with("q.C", answering("C", cd("p.B"), ACC_PUBLIC, version));
            value("overriding past a package-private method, version " + version, loader, 52, c -> make(c, "q.C").invokevirtual(cd("p.A"), "m", GET));
        }
        Loader abstracted = loader().with("A", answering("A", CD_Object, ACC_PUBLIC, 52)).with("C", b -> instantiable(b, cd("B")))
            .with("B", b -> instantiable(b.withFlags(ACC_PUBLIC | ACC_ABSTRACT), cd("A")).withMethod("m", GET, ACC_PUBLIC | ACC_ABSTRACT, m -> { }));
        value("made abstract", abstracted, 52, c -> make(c, "C").invokevirtual(cd("A"), "m", GET));
        value("missing beside default methods", loader().with("C", b -> instantiable(b, CD_Object).withInterfaceSymbols(CD_List)), 52,
            c -> make(c, "C").invokeinterface(CD_List, "size", MethodTypeDesc.of(CD_int)).pop().aconst_null());
        // The error is thrown from the start of the first handler, which only the third covers.
        value("catching an inaccessible class", loader().with("q.X", b -> b.withFlags(0).withSuperclass(CD_Exception)), 49, c -> {
            Label start = c.newLabel(), first = c.newLabel(), second = c.newLabel(), third = c.newLabel();
            c.labelBinding(start).aconst_null().athrow().labelBinding(first).ldc("first").areturn().labelBinding(second).ldc("second").areturn();
            c.exceptionCatch(start, first, first, cd("q.X")).exceptionCatchAll(start, first, second).exceptionCatchAll(start, third, third);
            c.labelBinding(third).ldc("third");
        });
        value("subroutines that inline to 120 KB", loader(), 49, c -> {
            Label subroutine = c.newLabel(), start = c.newLabel();
            c.iconst_0().istore(0).goto_(start).labelBinding(subroutine).astore(1);
            for (int i = 0; i < 1000; i++) c.iinc(0, 1);
            c.with(RetInstruction.of(1)).labelBinding(start);
            for (int i = 0; i < 40; i++) c.with(JsrInstruction.of(subroutine));
            c.iload(0).invokestatic(CD_Integer, "valueOf", MethodTypeDesc.of(CD_Integer, CD_int));
        });
    }

    static void verification() {
        Consumer<ClassBuilder> callsStranger = b -> b.withMethodBody("m", MTD_void, 0, c -> c.aload(0).invokespecial(cd("java.lang.Runnable"), "run", MTD_void, false).return_());
        show("special call of an unrelated interface", () -> loader().with("A", callsStranger).loadClass("A").getMethods());
        Loader loader = loader();
        loader.own.put("A", ClassFile.of().build(cd("A"), b -> b.withMethodBody("m", MethodTypeDesc.of(CD_String, CD_int), ACC_STATIC, c -> c
            .iload(0).ifThen(CodeBuilder::nop).lconst_0().lstore(1).ldc("").astore(3).iload(0).ifThenElse(x -> x.ldc(1f), x -> x.ldc(2f)).pop()
            .new_(CD_Object).dup().iload(0).ifThen(CodeBuilder::nop).invokespecial(CD_Object, INIT_NAME, MTD_void).areturn())));
        show("the whole text", () -> loader.loadClass("A").getMethods());
        show("old name that ends in a slash", () -> {
            Loader old = loader().with("p.AZ", b -> b.withVersion(45, 3));
            byte[] file = old.own.get("p.AZ");
            file[new String(file, java.nio.charset.StandardCharsets.ISO_8859_1).indexOf("p/AZ") + 3] = '/';
            return old.define("p.AZ");
        });
    }

    static void oldClasses() {
        value("array of ints as an interface", loader(), 49, c -> c.iconst_0().newarray(TypeKind.INT).invokeinterface(CD_List, "getFirst", GET));
        value("interface merged with a missing class", loader(), 49,
            c -> c.iconst_0().ifThenElse(x -> x.aconst_null().checkcast(CD_List), x -> x.aconst_null().checkcast(cd("Missing"))));
        value("locking what is not constructed", loader(), 49, c -> c.new_(CD_Object).monitorenter().aconst_null());
        show("synthetic by attribute", () -> {
            Class<?> c = loader().with("A", b -> b.withVersion(46, 0).with(SyntheticAttribute.of()).withField("f", CD_int, f -> f.with(SyntheticAttribute.of()))
                .withMethod("m", MTD_void, ACC_NATIVE, m -> m.with(SyntheticAttribute.of()))).define("A");
            return c.isSynthetic() + " " + c.getDeclaredFields()[0].isSynthetic() + " " + c.getDeclaredMethods()[0].isSynthetic();
        });
        // Until Java 9, any method of a class could write its final fields, so hot code must not fold them.
        show("final field that changes", () -> {
            Object counter = loader().with("A", b -> instantiable(b.withVersion(52, 0), CD_Object).withField("f", CD_int, ACC_STATIC | ACC_FINAL)
                .withInterfaceSymbols(cd("java.util.function.IntSupplier"), cd("java.lang.Runnable"))
                .withMethodBody("getAsInt", MethodTypeDesc.of(CD_int), ACC_PUBLIC, c -> c.getstatic(cd("A"), "f", CD_int).ireturn())
                .withMethodBody("run", MTD_void, ACC_PUBLIC, c -> c.getstatic(cd("A"), "f", CD_int).iconst_1().iadd().putstatic(cd("A"), "f", CD_int).return_()))
                .define("A").getConstructor().newInstance();
            long sum = 0;
            for (int i = 0; i < 100_000; i++) {
                sum += ((java.util.function.IntSupplier) counter).getAsInt();
                if (i % 20_000 == 0) ((Runnable) counter).run();
            }
            return sum;
        });
    }

    static InnerClassInfo inner(String name, String outer, int flags) { return InnerClassInfo.of(cd(name), Optional.of(cd(outer)), Optional.of(name), flags); }

    static void nesting() {
        for (InnerClassInfo second : List.of(inner("B", "A", 0), inner("A", "B", 0), inner("B", "C", 0))) {
            var entries = InnerClassesAttribute.of(inner("A", "B", ACC_PRIVATE), second);
            show("nested in a cycle, twice or soundly", () -> loader().with("A", b -> b.with(entries)).define("A").getModifiers());
        }
        var enclosing = EnclosingMethodAttribute.of(CD_String, Optional.empty(), Optional.empty());
        var local = InnerClassesAttribute.of(InnerClassInfo.of(cd("A"), Optional.empty(), Optional.of("A"), 0));
        show("enclosed, with no InnerClasses", () -> loader().with("A", b -> b.with(enclosing)).define("A").getEnclosingClass());
        show("enclosed by a stranger", () -> loader().with("A", b -> b.with(enclosing).with(local)).define("A").getDeclaringClass());
        var throwsClosed = ExceptionsAttribute.ofSymbols(cd("java.lang.AbstractStringBuilder"));
        show("throws clause", () -> loader().with("A", b -> b.withMethod("m", MTD_void, ACC_NATIVE, m -> m.with(throwsClosed))).define("A").getDeclaredMethods());
    }

    static void names() {
        for (String name : List.of("a..b", ".a", "a.", "[L;", "[La..b;", "[Ljava.lang.String;;", "[L[I;", "[V", "[La.b;")) {
            show(name, () -> Class.forName(name, false, new ClassLoader(null) {
                @Override protected Class<?> findClass(String asked) throws ClassNotFoundException { throw new ClassNotFoundException("asked for " + asked); }
            }));
        }
        show("loader that needs what it loads", () -> Class.forName("p.A", false, new ClassLoader(null) {
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException { return Class.forName(name, false, this); }
        }));
        show("module for a package in use", () -> {
            Loader loader = loader().with("p.A", b -> { });
            loader.define("p.A");
            var reference = new ModuleReference(ModuleDescriptor.newModule("m").packages(Set.of("p")).build(), null) {
                @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
            };
            var finder = new ModuleFinder() {
                public Optional<ModuleReference> find(String name) { return Optional.<ModuleReference>of(reference).filter(r -> name.equals("m")); }
                public Set<ModuleReference> findAll() { return Set.of(reference); }
            };
            try {
                return ModuleLayer.boot().defineModules(ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("m")), name -> loader);
            } catch (LayerInstantiationException e) {
                return e.getMessage();
            }
        });
    }

    // A extends B extends A. One thread defines A and then the other B, each holding the lock for its own name.
    static class CycleLoader extends Loader {
        static { registerAsParallelCapable(); }
        final CountDownLatch wantsB = new CountDownLatch(1), holdsB = new CountDownLatch(1);
        final Thread second = Thread.currentThread();
        CycleLoader() { super("one", null); }
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals("B") && Thread.currentThread() != second) {
                wantsB.countDown();
                try { holdsB.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
            }
            synchronized (getClassLoadingLock(name)) {
                if (name.equals("B")) holdsB.countDown();
                return super.loadClass(name, resolve);
            }
        }
    }
    static void cycleInTwoThreads() throws Exception {
        CycleLoader loader = new CycleLoader();
        loader.with("A", b -> b.withSuperclass(cd("B"))).with("B", b -> b.withSuperclass(cd("A")));
        FutureTask<Object> first = new FutureTask<>(() -> loader.loadClass("A"));
        new Thread(first).start();
        loader.wantsB.await();
        show("cycle, second thread", () -> loader.loadClass("B"));
        show("cycle, first thread", first::get);
    }

    public static void main(String[] args) throws Exception {
        members();
        verification();
        oldClasses();
        nesting();
        names();
        cycleInTwoThreads();
    }
}
