// Covers resolution, access and selection (JVMS 5.4.3 to 5.4.6) on seeded hierarchies whose types each declare a method m
// in any way, or not at all. Every kind of call is tried on each. The arguments are the first seed and the count; with a
// third, every outcome is printed in place of a digest.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.reflect.InvocationTargetException;
import java.util.*;

public class RandomHierarchies {
    static final MethodTypeDesc TO_STRING = MethodTypeDesc.of(CD_String), CALL = MethodTypeDesc.of(CD_String, CD_Object);
    static final int CALLS = 12;

    record Type(ClassDesc name, boolean isInterface, Type parent, List<Type> interfaces, int flags) {
        static final int NO_METHOD = -1;
        boolean isSubclassOf(Type other) { return this == other || parent != null && parent.isSubclassOf(other); }
        boolean isSubtypeOf(Type other) {
            return this == other || parent != null && parent.isSubtypeOf(other) || interfaces.stream().anyMatch(i -> i.isSubtypeOf(other));
        }
        boolean hasPrivateMethod() { return flags != NO_METHOD && (flags & ACC_PRIVATE) != 0 || parent != null && parent.hasPrivateMethod(); }
        String binaryName() { return name.packageName() + "." + name.displayName(); }
        @Override public String toString() {
            return binaryName() + (parent == null ? "" : " extends " + parent.binaryName())
                + " " + interfaces.stream().map(Type::binaryName).toList() + " m:" + (flags == NO_METHOD ? "-" : Integer.toHexString(flags));
        }
    }
    record Call(Type caller, Kind kind, Type holder, Type receiver, boolean byHandle) {
        @Override public String toString() {
            return caller.binaryName() + (byHandle ? " handle " : " ") + kind + " " + holder.binaryName() + " on " + receiver.binaryName();
        }
    }

    static class Loader extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();
        Loader() { super(null); }
        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] file = files.get(name);
            if (file == null) throw new ClassNotFoundException(name);
            return defineClass(name, file, 0, file.length);
        }
    }

    static <T> T pick(Random random, List<T> choices) { return choices.get(random.nextInt(choices.size())); }

    static List<Type> makeTypes(Random random) {
        List<Type> types = new ArrayList<>();
        int interfaces = random.nextInt(5), classes = 2 + random.nextInt(4);
        for (int i = 0; i < interfaces + classes; i++) {
            boolean isInterface = i < interfaces;
            List<Type> supers = new ArrayList<>(types.subList(0, Math.min(i, interfaces)));
            supers.removeIf(t -> random.nextInt(3) != 0);
            Collections.shuffle(supers, random);
            Type parent = i <= interfaces ? null : types.get(random.nextInt(4) == 0 ? interfaces + random.nextInt(i - interfaces) : i - 1);
            int flags = isInterface
                ? pick(random, List.of(ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC, ACC_PUBLIC | ACC_ABSTRACT, ACC_PUBLIC | ACC_ABSTRACT, ACC_PRIVATE, ACC_PUBLIC | ACC_STATIC))
                : pick(random, List.of(ACC_PUBLIC, ACC_PROTECTED, 0, 0, ACC_PRIVATE)) | pick(random, List.of(0, 0, 0, 0, 0, 0, 0, ACC_ABSTRACT, ACC_ABSTRACT, ACC_STATIC, ACC_FINAL, ACC_STATIC | ACC_FINAL));
            if (random.nextInt(isInterface ? 4 : 2) == 0 || flags == (ACC_PRIVATE | ACC_ABSTRACT)) flags = Type.NO_METHOD;
            types.add(new Type(ClassDesc.of(pick(random, List.of("p", "q")), (isInterface ? "I" : "C") + i), isInterface, parent, supers, flags));
        }
        return types;
    }

    // makeCall returns null for a call that the verifier might refuse, which would hide the class's other calls.
    static Call makeCall(Random random, List<Type> types) {
        Type caller = pick(random, types), holder = pick(random, types), receiver = pick(random, types);
        Kind kind = pick(random, holder.isInterface
            ? List.of(Kind.INTERFACE_VIRTUAL, Kind.INTERFACE_VIRTUAL, Kind.INTERFACE_SPECIAL, Kind.INTERFACE_SPECIAL, Kind.INTERFACE_STATIC)
            : List.of(Kind.VIRTUAL, Kind.VIRTUAL, Kind.VIRTUAL, Kind.SPECIAL, Kind.SPECIAL, Kind.STATIC));
        boolean valid = !receiver.isInterface && switch (kind) {
            case VIRTUAL -> receiver.isSubclassOf(holder) && (receiver.isSubclassOf(caller) || !caller.isSubclassOf(holder));
            case SPECIAL -> caller.isSubclassOf(holder) && receiver.isSubclassOf(caller);
            case INTERFACE_SPECIAL -> (caller == holder || caller.interfaces.contains(holder)) && (caller.isInterface || receiver.isSubclassOf(caller));
            case INTERFACE_VIRTUAL -> receiver.isSubtypeOf(holder) || random.nextInt(4) == 0;
            default -> true;
        };
        // HotSpot departs from the specification twice: it tests the receiver of an invokespecial before it finds the
        // method abstract, and it lets a class's private method hide a default one.
        if (kind == Kind.INTERFACE_SPECIAL && !receiver.isSubtypeOf(caller) && holder.flags != ACC_PUBLIC) return null;
        if (receiver.hasPrivateMethod() && types.stream().anyMatch(t -> t.isInterface && t.flags == ACC_PUBLIC && receiver.isSubtypeOf(t))) return null;
        return valid ? new Call(caller, kind, holder, receiver, random.nextInt(4) == 0) : null;
    }

    static void emit(CodeBuilder code, Call call) {
        ClassDesc holder = call.holder.name;
        boolean isStatic = call.kind == Kind.STATIC || call.kind == Kind.INTERFACE_STATIC;
        if (call.byHandle) {
            code.ldc(MethodHandleDesc.ofMethod(call.kind, holder, "m", TO_STRING));
            if (!isStatic) code.aload(0);
            code.invokevirtual(CD_MethodHandle, "invoke", isStatic ? TO_STRING : CALL);
            return;
        }
        if (!isStatic) code.aload(0).checkcast(call.receiver.name);
        Opcode opcode = switch (call.kind) {
            case VIRTUAL -> Opcode.INVOKEVIRTUAL;
            case INTERFACE_VIRTUAL -> Opcode.INVOKEINTERFACE;
            case SPECIAL, INTERFACE_SPECIAL -> Opcode.INVOKESPECIAL;
            default -> Opcode.INVOKESTATIC;
        };
        code.invoke(opcode, holder, "m", TO_STRING, call.holder.isInterface);
    }

    static byte[] build(Type type, List<Call> calls) {
        return ClassFile.of(StackMapsOption.DROP_STACK_MAPS).build(type.name, b -> {
            ClassDesc parent = type.parent == null ? CD_Object : type.parent.name;
            b.withFlags(type.isInterface ? ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT : ACC_PUBLIC).withSuperclass(parent);
            b.withInterfaceSymbols(type.interfaces.stream().map(Type::name).toList());
            if (!type.isInterface) b.withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC, c -> c.aload(0).invokespecial(parent, INIT_NAME, MTD_void).return_());
            if (type.flags != Type.NO_METHOD) {
                b.withMethod("m", TO_STRING, type.flags, m -> { if ((type.flags & ACC_ABSTRACT) == 0) m.withCode(c -> c.ldc(type.binaryName()).areturn()); });
            }
            for (int i = 0; i < calls.size(); i++) {
                Call call = calls.get(i);
                if (call.caller == type) b.withMethodBody("call" + i, CALL, ACC_PUBLIC | ACC_STATIC, c -> { emit(c, call); c.areturn(); });
            }
        });
    }

    static String outcome(Loader loader, Call call, int number) throws Exception {
        try {
            Object receiver = loader.loadClass(call.receiver.binaryName()).getConstructor().newInstance();
            return (String) loader.loadClass(call.caller.binaryName()).getMethod("call" + number, Object.class).invoke(null, receiver);
        } catch (InvocationTargetException e) {
            return e.getCause().getClass().getSimpleName();
        } catch (LinkageError e) {
            return "unloadable: " + e.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws Exception {
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0, count = args.length > 1 ? Integer.parseInt(args[1]) : 100;
        boolean verbose = args.length > 2;
        for (int seed = first; seed < first + count; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            List<Type> types = makeTypes(random);
            List<Call> calls = new ArrayList<>();
            // The calls of one class could share a constant, and on HotSpot what one has resolved spares the other a check.
            Set<String> constants = new HashSet<>();
            for (int tries = 0; tries < 200 && calls.size() < CALLS; tries++) {
                Call call = makeCall(random, types);
                if (call != null && constants.add(call.caller.name + " " + call.holder.name + call.kind + call.byHandle)) calls.add(call);
            }
            Loader loader = new Loader();
            for (Type type : types) loader.files.put(type.binaryName(), build(type, calls));
            StringBuilder digest = new StringBuilder(seed + ":");
            for (int i = 0; i < calls.size(); i++) {
                String outcome = outcome(loader, calls.get(i), i);
                digest.append(' ').append(outcome.replaceAll("[a-z. :]", ""));
                if (verbose) System.out.println(seed + " " + calls.get(i) + " -> " + outcome + " | " + types);
            }
            if (!verbose) System.out.println(digest);
        }
    }
}
