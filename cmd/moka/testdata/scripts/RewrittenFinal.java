import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.file.Path;
import java.util.function.IntSupplier;

/** Writes a Java 8 class that counts in a static final field to the folder given, and reads that field in hot code. */
public class RewrittenFinal {
    public static void main(String[] args) throws Exception {
        ClassDesc name = ClassDesc.of("Counter");
        ClassFile.of().buildTo(Path.of(args[0], "Counter.class"), name, c -> c.withVersion(JAVA_8_VERSION, 0)
                .withInterfaceSymbols(ClassDesc.of("java.util.function.IntSupplier"), ClassDesc.of("java.lang.Runnable"))
                .withField("count", CD_int, ACC_STATIC | ACC_FINAL)
                .withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC,
                        b -> b.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("getAsInt", MethodTypeDesc.of(CD_int), ACC_PUBLIC,
                        b -> b.getstatic(name, "count", CD_int).ireturn())
                .withMethodBody("run", MTD_void, ACC_PUBLIC,
                        b -> b.getstatic(name, "count", CD_int).iconst_1().iadd().putstatic(name, "count", CD_int).return_()));
        Object counter = Class.forName("Counter").getConstructor().newInstance();
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += ((IntSupplier) counter).getAsInt();
            if (i % 20_000 == 0) {
                ((Runnable) counter).run();
            }
        }
        System.out.println(counter.getClass().getClassLoader() + " " + sum);
    }
}
