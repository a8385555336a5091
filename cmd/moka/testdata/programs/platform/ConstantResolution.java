// Covers what resolving each kind of constant throws, the first time and the second (JVMS 5.4.3).
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import java.lang.classfile.*;
import java.lang.classfile.attribute.*;
import java.lang.constant.*;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.invoke.*;
import java.lang.reflect.InvocationTargetException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

public class ConstantResolution extends LinkageMessages {
    static final ClassDesc CLOSED = cd("java.lang.AbstractStringBuilder"), UNEXPORTED = cd("jdk.internal.misc.Unsafe");

    static void call(Class<?> main) {
        try {
            main.getMethod("run").invoke(null);
            System.out.println("ran");
        } catch (InvocationTargetException e) {
            printHeadline(e.getCause());
        } catch (ReflectiveOperationException | LinkageError e) {
            printHeadline(e);
        }
    }
    static void printHeadline(Throwable e) {
        String text = e + (e.getCause() == null ? "" : " <- " + e.getCause());
        System.out.println(text.lines().findFirst().get().replaceAll("@(0x)?\\p{XDigit}+", "@id").replaceAll("0x\\p{XDigit}{16}", "0x"));
    }
    static Class<?> main(Loader loader, Consumer<CodeBuilder> body) throws Exception {
        loader.with("Main", b -> b.withMethodBody("run", MTD_void, ACC_PUBLIC | ACC_STATIC, body.andThen(CodeBuilder::return_)));
        return loader.loadClass("Main");
    }
    static void twice(Loader loader, Consumer<CodeBuilder> body) {
        try {
            Class<?> main = main(loader, body);
            call(main);
            call(main);
        } catch (Exception | LinkageError e) {
            printHeadline(e);
        }
    }
    static void twice(Consumer<CodeBuilder> body) { twice(new Loader("one", ConstantResolution.class.getClassLoader()), body); }
    static void handle(Kind kind, ClassDesc owner, String name, String descriptor) {
        twice(c -> c.ldc(MethodHandleDesc.of(kind, owner, name, descriptor)));
    }

    public static Object constant(MethodHandles.Lookup lookup, String name, Object type, Object... arguments) {
        System.out.println("bootstrap " + name);
        return switch (name) {
            case "exception" -> throw new IllegalStateException("no");
            case "error" -> throw new AssertionError("not lasting");
            case "silent" -> throw new NoSuchFieldError();
            case "caused" -> throw new LinkageError("outer", new ArithmeticException("inner"));
            default -> null;
        };
    }
    static final DirectMethodHandleDesc BOOTSTRAP = MethodHandleDesc.ofMethod(Kind.STATIC, cd("ConstantResolution"), "constant",
        MethodTypeDesc.of(CD_Object, CD_MethodHandles_Lookup, CD_String, CD_Object, CD_Object.arrayType()));

    static Loader throwing(Throwable thrown) {
        return new Loader("one", ConstantResolution.class.getClassLoader()) {
            int tries;
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.equals("Late") || tries++ > 0) return super.loadClass(name, resolve);
                if (thrown instanceof Error e) throw e;
                if (thrown instanceof RuntimeException e) throw e;
                throw (ClassNotFoundException) thrown;
            }
        }.with("Late", b -> { });
    }

    static void handles() {
        handle(Kind.STATIC, CD_List, "of", "()Ljava/util/List;");
        handle(Kind.INTERFACE_STATIC, cd("java.lang.Math"), "abs", "(I)I");
        handle(Kind.VIRTUAL, CD_List, "size", "()I");
        handle(Kind.INTERFACE_VIRTUAL, CD_String, "length", "()I");
        handle(Kind.STATIC, CD_String, "length", "()I");
        handle(Kind.VIRTUAL, CD_String, "valueOf", "(I)Ljava/lang/String;");
        handle(Kind.VIRTUAL, CD_String, "absent", "(LAbsent;)V");
        handle(Kind.VIRTUAL, CD_String, "isLatin1", "()Z");
        handle(Kind.CONSTRUCTOR, CD_Integer, INIT_NAME, "()V");
        handle(Kind.CONSTRUCTOR, CD_Integer, INIT_NAME, "(D)V");
        handle(Kind.GETTER, CD_String, "absent", "I");
        handle(Kind.VIRTUAL, CD_int.arrayType(), "clone", "()Ljava/lang/Object;");
        handle(Kind.VIRTUAL, CD_MethodHandle, "invokeExact", "(I)V");
        handle(Kind.VIRTUAL, CD_VarHandle, "get", "(I)V");
        handle(Kind.VIRTUAL, CD_MethodHandle, "invokeExact", MethodTypeDesc.of(CLOSED).descriptorString());
    }

    static void types() {
        for (ClassDesc named : new ClassDesc[] {CLOSED, UNEXPORTED.arrayType(), cd("Absent")}) {
            MethodTypeDesc type = MethodTypeDesc.of(named);
            twice(c -> c.ldc(type));
            twice(c -> c.aconst_null().invokevirtual(CD_MethodHandle, "invoke", type));
            twice(c -> c.ldc(DynamicConstantDesc.ofNamed(BOOTSTRAP, "null", named)));
            twice(c -> c.invokedynamic(DynamicCallSiteDesc.of(BOOTSTRAP, "null", type)));
        }
    }

    static void bootstraps() {
        for (String name : new String[] {"exception", "error", "silent", "caused"}) {
            twice(c -> c.ldc(DynamicConstantDesc.ofNamed(BOOTSTRAP, name, CD_Object)));
            twice(c -> c.invokedynamic(DynamicCallSiteDesc.of(BOOTSTRAP, name, MTD_void)));
        }
    }

    static void loaders() {
        Throwable[] failures = {new ClassNotFoundException("gone"), new IllegalStateException("busy"), new VerifyError(),
            new LinkageError("outer", new ArithmeticException("inner")), new InternalError("not lasting")};
        for (Throwable failure : failures) {
            twice(throwing(failure), c -> c.ldc(cd("Late")));
            twice(throwing(failure), c -> c.ldc(MethodTypeDesc.of(cd("Late"))));
            twice(throwing(failure), c -> c.ldc(DynamicConstantDesc.ofNamed(BOOTSTRAP, "null", CD_Object, cd("Late"))));
        }
    }

    // Two threads resolve one constant. The outcome of the first to finish is that of the other too.
    static void race(boolean firstFails) throws Exception {
        CountDownLatch slowInside = new CountDownLatch(1), firstDone = new CountDownLatch(1);
        Thread first = Thread.currentThread();
        Class<?> main = main(new RacingLoader(() -> {
            boolean isFirst = Thread.currentThread() == first;
            if (!isFirst) {
                slowInside.countDown();
                try { firstDone.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
            }
            if (isFirst == firstFails) throw new NoClassDefFoundError("refused");
        }).with("Late", b -> { }), c -> c.ldc(cd("Late")));
        Thread slow = new Thread(() -> call(main));
        slow.start();
        slowInside.await();
        call(main);
        firstDone.countDown();
        slow.join();
        call(main);
    }
    static class RacingLoader extends Loader {
        static { registerAsParallelCapable(); }
        final Runnable gate;
        RacingLoader(Runnable gate) { super("one", null); this.gate = gate; }
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals("Late")) gate.run();
            return super.loadClass(name, resolve);
        }
    }

    static void members() throws Exception {
        MethodTypeDesc toList = MethodTypeDesc.of(CD_List), intToLong = MethodTypeDesc.of(CD_long, CD_int);
        twice(c -> c.invokestatic(CD_List, "of", toList, false));
        twice(c -> c.invokestatic(CD_String, "of", toList, true));
        twice(c -> c.new_(CD_Integer).dconst_0().invokespecial(CD_Integer, INIT_NAME, MethodTypeDesc.of(CD_void, CD_double)));
        twice(c -> c.new_(CD_Class));
        twice(c -> c.aconst_null().invokeinterface(CD_List, "of", toList));
        twice(c -> c.aconst_null().invokevirtual(cd("java.util.GregorianCalendar"), "getInstance", MethodTypeDesc.of(cd("java.util.Calendar"))));
        try {
            main(loader(), c -> c.aconst_null().invokevirtual(CD_MethodHandle, "invokeBasic", MTD_void)).getMethod("run").invoke(null);
        } catch (InvocationTargetException e) {
            System.out.println("invokeBasic: " + e.getCause().getClass().getName());
        }
        // That <init> returns void is a rule for a Methodref, and not for its NameAndType.
        twice(c -> c.constantPool().nameAndTypeEntry(INIT_NAME, intToLong));
        twice(c -> c.constantPool().nameAndTypeEntry(CLASS_INIT_NAME, intToLong));
        twice(c -> c.constantPool().interfaceMethodRefEntry(CD_List, INIT_NAME, intToLong));
        twice(c -> c.constantPool().methodRefEntry(CD_String, INIT_NAME, intToLong));
        twice(c -> c.new_(CD_String).iconst_0().invokespecial(CD_String, INIT_NAME, intToLong, true));
    }

    static void nests() {
        Consumer<ClassBuilder> secret = b -> b.withField("secret", CD_int, ACC_PRIVATE | ACC_STATIC);
        for (String host : new String[] {"Absent", "p.Host", "Main"}) {
            Loader loader = loader().with("p.Host", b -> { }).with("A", secret.andThen(b -> b.with(NestHostAttribute.of(cd(host)))));
            twice(loader, c -> c.getstatic(cd("A"), "secret", CD_int));
        }
    }

    static void hidden(String name, Consumer<ClassBuilder> body) throws Exception {
        byte[] file = ClassFile.of(StackMapsOption.DROP_STACK_MAPS).build(cd(name), b -> body.accept(b.withFlags(ACC_PUBLIC)));
        try {
            call(MethodHandles.lookup().defineHiddenClass(file, true).lookupClass());
        } catch (LinkageError e) {
            System.out.println(e.getClass().getName());
        }
    }
    public static class Twin { public static void take(Twin twin) { } }
    public sealed interface Sealed permits Permitted { }
    public static final class Permitted implements Sealed { }

    // A hidden class is not the class that its own name means in a descriptor, or in a list of permitted subclasses.
    static void hiddenClasses() throws Exception {
        String name = Twin.class.getName();
        ClassDesc twin = cd(name);
        Consumer<ClassBuilder> passesItself = b -> b.withMethodBody("take", MethodTypeDesc.of(CD_void, twin), ACC_STATIC, CodeBuilder::return_)
            .withMethodBody("run", MTD_void, ACC_PUBLIC | ACC_STATIC,
                c -> make(c, name).invokestatic(twin, "take", MethodTypeDesc.of(CD_void, twin)).return_());
        hidden(name, passesItself.andThen(b -> instantiable(b, CD_Object)));
        hidden("Nameless", b -> instantiable(b, CD_Object).withField("self", cd("Nameless"), ACC_STATIC)
            .withMethodBody("run", MTD_void, ACC_PUBLIC | ACC_STATIC, c -> make(c, "Nameless").putstatic(cd("Nameless"), "self", cd("Nameless")).return_()));
        hidden(name, b -> instantiable(b, CD_Object).withField("count", CD_int, 0).withMethodBody("run", MTD_void, ACC_PUBLIC | ACC_STATIC,
            c -> make(c, name).checkcast(twin).getfield(twin, "count", CD_int).anewarray(twin).return_()));
        hidden(Permitted.class.getName(), b -> b.withInterfaceSymbols(cd(Sealed.class.getName())));
    }

    public static void main(String[] args) throws Exception {
        handles();
        types();
        bootstraps();
        loaders();
        race(true);
        race(false);
        members();
        nests();
        hiddenClasses();
    }
}
