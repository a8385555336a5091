// Covers each place where two loaders must agree on a class that a descriptor names (JVMS 5.3.4). Both have a class p.T.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.ref.WeakReference;
import java.util.function.Consumer;

public class LoaderConstraints extends LinkageMessages {
    static final ClassDesc T = cd("p.T");
    static final MethodTypeDesc GET = MethodTypeDesc.of(T);
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;

    static ClassBuilder getter(ClassBuilder b, int flags) { return b.withMethodBody("get", GET, flags, c -> c.aconst_null().areturn()); }

    static Loader child() throws Exception {
        Loader parent = loader().with("p.T", b -> { })
            .with("p.I", b -> b.withFlags(INTERFACE).withMethod("get", GET, ACC_PUBLIC | ACC_ABSTRACT, m -> { }))
            .with("p.Partial", b -> b.withFlags(ACC_PUBLIC | ACC_ABSTRACT).withInterfaceSymbols(cd("p.I")))
            .with("p.B", b -> getter(instantiable(b, CD_Object), ACC_PUBLIC).withField("t", T, ACC_PUBLIC | ACC_STATIC));
        parent.loadClass("p.T");
        return new Loader("two", parent).with("p.T", b -> { })
            .with("p.J", b -> b.withFlags(INTERFACE).withMethod("get", GET, ACC_PUBLIC | ACC_ABSTRACT, m -> { }))
            .with("p.Default", b -> getter(b.withFlags(INTERFACE).withInterfaceSymbols(cd("p.I")), ACC_PUBLIC));
    }

    // The constraint is broken as it is made if the child has its T already, and otherwise as the child loads that.
    static void bothWays(Consumer<ClassBuilder> a, Consumer<CodeBuilder> use) throws Exception {
        Loader early = child().with("A", a);
        early.loadClass("p.T");
        run(early, use);
        run(child().with("A", a), use.andThen(c -> c.ldc(T)));
    }
    static void linking(Consumer<ClassBuilder> a) throws Exception {
        bothWays(a.andThen(b -> b.withField("unused", CD_int, ACC_PUBLIC | ACC_STATIC)), c -> c.getstatic(cd("A"), "unused", CD_int));
    }
    static void resolving(Consumer<CodeBuilder> use) throws Exception { bothWays(b -> { }, use); }

    /** Returns a loader that has taken its T from the library, and has called the plugin's method that returns one. */
    static WeakReference<Loader> visit(ClassLoader library, Loader plugin) throws Exception {
        Loader visitor = new Loader("three", plugin) {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return name.equals("p.T") ? library.loadClass(name) : super.loadClass(name, resolve);
            }
        };
        run(visitor, c -> c.ldc(T).invokestatic(cd("A"), "get", GET));
        return new WeakReference<>(visitor);
    }

    // The visitor's constraint already implies the plugin's own, which must still hold once the visitor is unloaded.
    static void outlivingAnother() throws Exception {
        Loader plugin = child().with("A", b -> getter(b, ACC_PUBLIC | ACC_STATIC));
        var visitor = visit(plugin.getParent(), plugin);
        run(plugin, c -> c.getstatic(cd("p.B"), "t", T));
        while (!visitor.refersTo(null)) {
            System.gc();
        }
        try {
            System.out.println(plugin.loadClass("p.T"));
        } catch (LinkageError e) {
            print(e);
        }
    }

    public static void main(String[] args) throws Exception {
        linking(b -> getter(b.withInterfaceSymbols(cd("p.I")), ACC_PUBLIC));
        linking(b -> getter(b.withFlags(ACC_PUBLIC | ACC_ABSTRACT).withInterfaceSymbols(cd("p.I")), ACC_PUBLIC));
        linking(b -> b.withSuperclass(cd("p.B")).withInterfaceSymbols(cd("p.J")));
        linking(b -> b.withInterfaceSymbols(cd("p.Default")));
        linking(b -> getter(b.withSuperclass(cd("p.B")), ACC_PUBLIC | ACC_FINAL));
        linking(b -> getter(b.withSuperclass(cd("p.Partial")), ACC_PROTECTED));
        // None of these is selected for the other loader's method.
        linking(b -> getter(b.withInterfaceSymbols(cd("p.I")), ACC_PRIVATE));
        linking(b -> getter(b.withInterfaceSymbols(cd("p.I")), ACC_PROTECTED));
        linking(b -> b.withInterfaceSymbols(cd("p.I"), cd("p.J")));
        linking(b -> b.withSuperclass(cd("p.B")).withInterfaceSymbols(cd("p.I")));

        resolving(c -> make(c, "p.B").invokevirtual(cd("p.B"), "get", GET));
        resolving(c -> c.ldc(MethodHandleDesc.ofMethod(Kind.INTERFACE_VIRTUAL, cd("p.I"), "get", GET)));
        resolving(c -> c.ldc(MethodHandleDesc.ofField(Kind.STATIC_GETTER, cd("p.B"), "t", T)));

        outlivingAnother();
    }
}
