// Covers the words of linkage errors, which people search for and some libraries parse.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.function.Consumer;

public class LinkageMessages {
    static class Loader extends ClassLoader {
        static { registerAsParallelCapable(); }
        final Map<String, byte[]> own = new HashMap<>();
        Loader(String name, ClassLoader parent) { super(name, parent); }
        Loader with(String name, Consumer<ClassBuilder> body) {
            own.put(name, ClassFile.of(StackMapsOption.DROP_STACK_MAPS).build(cd(name), b -> body.accept(b.withFlags(ACC_PUBLIC))));
            return this;
        }
        Class<?> define(String name) { return defineClass(name, own.get(name), 0, own.get(name).length); }
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> c = findLoadedClass(name);
            return c != null ? c : own.containsKey(name) ? define(name) : super.loadClass(name, resolve);
        }
    }
    static ClassDesc cd(String name) { return ClassDesc.of(name); }
    static Loader loader() { return new Loader("one", null); }
    static ClassBuilder instantiable(ClassBuilder b, ClassDesc parent) {
        return b.withSuperclass(parent).withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, c -> c.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_());
    }
    static CodeBuilder make(CodeBuilder c, String name) { return c.new_(cd(name)).dup().invokespecial(cd(name), INIT_NAME, MTD_void); }
    static Consumer<ClassBuilder> method(int classFlags, int flags) {
        return b -> { if ((flags & ACC_ABSTRACT) != 0) b.withFlags(classFlags).withMethod("m", MTD_void, flags, m -> { }); else b.withFlags(classFlags).withMethodBody("m", MTD_void, flags, CodeBuilder::return_); };
    }
    static void print(Throwable e) {
        System.out.println((e + (e.getCause() == null ? "" : " <- " + e.getCause())).replaceAll("@\\p{XDigit}+", "@id"));
    }
    static void run(Loader loader, Consumer<CodeBuilder> body) throws Exception {
        loader.with("Main", b -> b.withMethodBody("run", MTD_void, ACC_PUBLIC | ACC_STATIC, body.andThen(CodeBuilder::return_)));
        try { loader.loadClass("Main").getMethod("run").invoke(null); System.out.println("ran"); } catch (InvocationTargetException e) { print(e.getCause()); }
    }
    static void load(Loader loader) throws Exception { run(loader, c -> c.ldc(cd("A"))); }
    static class Fragile { static int value = Integer.parseInt("x"); }

    public static void main(String[] args) throws Exception {
        final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
        load(loader());
        load(loader().with("A", b -> b.withSuperclass(cd("B"))).with("B", b -> b.withSuperclass(cd("A"))));
        load(loader().with("A", b -> b.withSuperclass(CD_String)));
        load(loader().with("A", b -> b.withSuperclass(CD_List)));
        load(loader().with("A", b -> b.withInterfaceSymbols(CD_Number)));
        load(loader().with("A", b -> b.withInterfaceSymbols(CD_ConstantDesc)));
        load(loader().with("A", b -> b.withSuperclass(cd("p.B"))).with("p.B", b -> b.withFlags(ACC_ABSTRACT)));
        load(loader().with("A", b -> b.withSuperclass(cd("B"))).with("B", b -> b.with(java.lang.classfile.attribute.PermittedSubclassesAttribute.ofSymbols(cd("C")))));
        load(loader().with("A", b -> b.withMethodBody("notify", MTD_void, ACC_PUBLIC, CodeBuilder::return_)));

        run(loader(), c -> c.getstatic(CD_String, "absent", CD_long.arrayType()));
        run(loader(), c -> c.ldc("").getfield(CD_String, "hash", CD_int));
        run(loader(), c -> c.getstatic(CD_Void, "TYPE", CD_Class).putstatic(CD_Void, "TYPE", CD_Class));
        run(loader(), c -> c.aconst_null().getfield(CD_Void, "TYPE", CD_Class));
        run(loader(), c -> c.iconst_0().invokestatic(CD_String, "absent", MethodTypeDesc.of(CD_List, CD_int)));
        run(loader(), c -> make(c, "java.lang.Integer"));
        run(loader(), c -> make(c, "java.lang.Void"));
        run(loader(), c -> make(c, "java.lang.Number"));
        run(loader(), c -> c.invokestatic(CD_String, "length", MethodTypeDesc.of(CD_int)));
        run(loader(), c -> c.aconst_null().invokevirtual(CD_List, "size", MethodTypeDesc.of(CD_int)));
        run(loader(), c -> c.aconst_null().invokeinterface(CD_String, "length", MethodTypeDesc.of(CD_int)));
        run(loader(), c -> c.ldc("").invokeinterface(CD_List, "size", MethodTypeDesc.of(CD_int)));

        Consumer<CodeBuilder> call = c -> make(c, "A").invokeinterface(cd("I"), "m", MTD_void);
        Consumer<ClassBuilder> a = b -> instantiable(b, CD_Object).withInterfaceSymbols(cd("I"), cd("J"));
        run(loader().with("I", method(INTERFACE, ACC_PUBLIC | ACC_ABSTRACT)).with("J", b -> b.withFlags(INTERFACE)).with("A", a), call);
        run(loader().with("I", method(INTERFACE, ACC_PUBLIC)).with("J", method(INTERFACE, ACC_PUBLIC)).with("A", a), call);
        run(loader().with("I", method(INTERFACE, ACC_PUBLIC | ACC_ABSTRACT)).with("J", method(INTERFACE, ACC_PUBLIC)).with("A", a), call);
        run(loader().with("I", method(INTERFACE, ACC_PUBLIC)).with("J", b -> b.withFlags(INTERFACE)).with("A", a.andThen(method(ACC_PUBLIC, 0))), call);
        run(loader().with("B", method(ACC_PUBLIC | ACC_ABSTRACT, ACC_PUBLIC | ACC_ABSTRACT).andThen(b -> instantiable(b, CD_Object))).with("A", b -> instantiable(b, cd("B"))),
            c -> make(c, "A").invokevirtual(cd("B"), "m", MTD_void));

        // Both loaders have a class T, and Main meets B's through a method, a field and an override.
        MethodTypeDesc getT = MethodTypeDesc.of(cd("T"));
        for (Consumer<CodeBuilder> use : List.<Consumer<CodeBuilder>>of(c -> c.aconst_null().invokevirtual(cd("B"), "get", getT), c -> c.getstatic(cd("B"), "t", cd("T")), c -> make(c, "A"))) {
            Loader parent = loader().with("T", b -> { }).with("B", b -> instantiable(b, CD_Object).withField("t", cd("T"), ACC_PUBLIC | ACC_STATIC)
                .withMethodBody("get", getT, ACC_PUBLIC, c -> c.aconst_null().areturn()));
            Loader child = new Loader("two", parent).with("T", b -> { }).with("A", b -> instantiable(b, cd("B")).withMethodBody("get", getT, ACC_PUBLIC, c -> c.aconst_null().areturn()));
            parent.loadClass("T");
            child.loadClass("T");
            run(child, use);
        }
        Loader parent = loader().with("T", b -> { }).with("B", b -> b.withField("t", cd("T"), ACC_PUBLIC | ACC_STATIC));
        parent.loadClass("T");
        run(new Loader("two", parent).with("T", b -> { }), c -> c.getstatic(cd("B"), "t", cd("T")).ldc(cd("T")));
        try { parent.define("T"); } catch (LinkageError e) { print(e); }
        for (int i = 0; i < 2; i++) try { System.out.println(Fragile.value); } catch (LinkageError e) { print(e); }
    }
}
