// Covers what the VM enforces about named modules: readability, exports, sealing, and the messages that name them.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import java.lang.classfile.ClassFile;
import java.lang.constant.*;
import java.lang.module.*;
import java.lang.reflect.InvocationTargetException;
import java.util.*;

public class ModuleLayers {
    // Each class has one method, which loads a class constant: lib.open.User asks for the class named after "User$".
    static class Loader extends ClassLoader {
        Loader() { super("layer", ModuleLayers.class.getClassLoader()); }
        @Override protected Class<?> findClass(String name) {
            int split = name.indexOf('$');
            ClassDesc wanted = ClassDesc.of(split < 0 ? name : name.substring(split + 1).replace('_', '.'));
            byte[] b = ClassFile.of().build(ClassDesc.of(name), c -> c.withFlags(name.endsWith("Secret") && split < 0 ? 0 : ACC_PUBLIC)
                .withMethodBody("get", MethodTypeDesc.of(CD_Class), ACC_PUBLIC | ACC_STATIC, code -> code.ldc(wanted).areturn()));
            return defineClass(name, b, 0, b.length);
        }
    }
    static ModuleReference reference(ModuleDescriptor.Builder b) {
        return new ModuleReference(b.build(), null) { public ModuleReader open() { throw new UnsupportedOperationException(); } };
    }
    static final Loader loader = new Loader();
    static void use(String user, String wanted) throws Exception {
        try {
            System.out.println(user + " gets " + loader.loadClass(user + "$" + wanted.replace('.', '_')).getMethod("get").invoke(null));
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause().toString().replaceAll("@(0x)?\\p{XDigit}{3,}", "@id"));
        }
    }

    public static void main(String[] args) throws Exception {
        Map<String, ModuleReference> modules = Map.of(
            "lib", reference(ModuleDescriptor.newModule("lib").version("1.2").exports("lib.open").exports("lib.friendly", Set.of("app")).packages(Set.of("lib.closed"))),
            "app", reference(ModuleDescriptor.newModule("app").requires("lib").exports("app")),
            "lone", reference(ModuleDescriptor.newModule("lone").exports("lone")));
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(modules.get(name)); }
            public Set<ModuleReference> findAll() { return Set.copyOf(modules.values()); }
        };
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), modules.keySet());
        ModuleLayer.Controller controller = ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
        Module lib = controller.layer().findModule("lib").get(), app = controller.layer().findModule("app").get(), lone = controller.layer().findModule("lone").get();
        System.out.println(loader.loadClass("lib.closed.C").getModule() + " " + loader.loadClass("plain.C").getModule().isNamed());

        for (String user : List.of("app.A", "lone.A", "plain.A"))
            for (String wanted : List.of("lib.open.C", "lib.friendly.C", "lib.closed.C", "lib.open.Secret", "plain.C", "jdk.internal.misc.VM")) use(user, wanted);
        controller.addExports(lib, "lib.closed", app).addReads(lone, lib).addReads(app, loader.getUnnamedModule());
        use("app.A", "lib.closed.C"); // the first failure is remembered
        use("app.B", "lib.closed.C");
        use("app.B", "plain.C");
        use("lone.B", "lib.open.C");
        try { ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader); } catch (LayerInstantiationException e) { System.out.println("defined twice"); }
        java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] { Runnable.class }, (proxy, method, arguments) -> null);
        System.out.println(Object.class.getPackage() + " " + Arrays.stream(Package.getPackages()).anyMatch(p -> p.getName().equals("java.util")));
    }
}
