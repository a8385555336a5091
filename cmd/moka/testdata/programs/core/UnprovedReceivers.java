import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** Calls whose dispatch does not prove the receiver's interface must test for it, however the compiler binds them. */
public class UnprovedReceivers {
    static final int WIDE = 1100; // more methods than an interface has look-up keys for
    static final String LAST = "m" + (WIDE - 1);
    static final MethodTypeDesc GET = MethodTypeDesc.of(CD_int), APPLY = MethodTypeDesc.of(CD_int, CD_Object);

    enum Call { INHERITED, PRIVATE, SPECIAL }
    /** What the caller knows of its receiver. */
    enum Source { ARGUMENT, OPEN_STRANGER, NEW_STRANGER, OPEN_MEMBER }

    static int families;

    static Class<?> define(ClassDesc name, Consumer<ClassBuilder> body) throws Exception {
        return MethodHandles.lookup().defineClass(ClassFile.of().build(name, body));
    }

    static Object instance(ClassDesc name, ClassDesc face, Consumer<ClassBuilder> body) throws Exception {
        return define(name, c -> body.accept(c.withInterfaceSymbols(face).withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC,
                b -> b.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_()))).getConstructor().newInstance();
    }

    static Object receiver(ClassDesc name, ClassDesc face, int value) throws Exception {
        return instance(name, face, c -> c.withMethodBody(LAST, GET, ACC_PUBLIC, b -> b.loadConstant(value).ireturn()));
    }

    /** Pushes the argument, as a class that the source names if it is one. */
    static void pushReceiver(CodeBuilder b, Source source, ClassDesc stranger, ClassDesc member, Consumer<CodeBuilder> call) {
        ClassDesc known = source == Source.OPEN_MEMBER ? member : stranger;
        if (source != Source.ARGUMENT) {
            b.aload(0).instanceOf(known).ifThen(then -> {
                if (source == Source.NEW_STRANGER) {
                    then.new_(known).dup().invokespecial(known, INIT_NAME, MTD_void);
                } else {
                    then.aload(0).checkcast(known);
                }
                call.accept(then);
            });
        }
        call.accept(b.aload(0));
    }

    @SuppressWarnings("unchecked")
    static void run(Call call, Source source, int kinds) throws Exception {
        String family = "F" + families++;
        ClassDesc wide = ClassDesc.of("Wide"), named = ClassDesc.of(family + "Named");
        ClassDesc strangerName = ClassDesc.of(family + "Stranger"), member = ClassDesc.of(family + "Member0");
        Consumer<CodeBuilder> invoke = b -> (switch (call) {
            case INHERITED -> b.invokeinterface(named, LAST, GET);
            case PRIVATE -> b.invokeinterface(named, "own", GET);
            case SPECIAL -> b.invokespecial(named, "own", GET, true);
        }).ireturn();
        define(named, c -> c.withFlags(ACC_INTERFACE | ACC_ABSTRACT).withInterfaceSymbols(wide)
                .withMethodBody("own", GET, ACC_PRIVATE, b -> b.loadConstant(7).ireturn())
                .withMethodBody("call", APPLY, ACC_PUBLIC | ACC_STATIC, b -> pushReceiver(b, source, strangerName, member, invoke)));
        Object stranger = receiver(strangerName, wide, 1000);
        Object[] members = new Object[kinds];
        for (int i = 0; i < kinds; i++) {
            members[i] = receiver(ClassDesc.of(family + "Member" + i), named, i + 1);
        }
        var caller = (ToIntFunction<Object>) instance(ClassDesc.of(family + "Caller"), ClassDesc.of(ToIntFunction.class.getName()),
                c -> c.withMethodBody("applyAsInt", APPLY, ACC_PUBLIC, b -> b.aload(1).invokestatic(named, "call", APPLY, true).ireturn()));
        var errors = new TreeSet<String>();
        int sum = 0, thrown = 0;
        for (int i = 0; i < 24_000; i++) {
            try {
                sum += caller.applyAsInt(i % 8000 == 7999 || i == kinds ? stranger : members[i % kinds]);
            } catch (IncompatibleClassChangeError e) {
                errors.add(e.getClass().getSimpleName());
                thrown++;
            }
        }
        System.out.println(call + " " + source + " " + kinds + ": " + sum + " " + thrown + " " + errors);
    }

    public static void main(String[] args) throws Exception {
        define(ClassDesc.of("Wide"), c -> {
            c.withFlags(ACC_INTERFACE | ACC_ABSTRACT);
            for (int i = 0; i < WIDE; i++) {
                c.withMethod("m" + i, GET, ACC_PUBLIC | ACC_ABSTRACT, m -> { });
            }
        });
        for (Call call : Call.values()) {
            for (Source source : Source.values()) {
                for (int kinds = 1; kinds <= 3; kinds++) {
                    run(call, source, kinds);
                }
            }
        }
    }
}
