// Covers method handles whose lambda forms the JDK interprets, which calls invokeBasic and the linkers through handles.
// flags: -esa -Djava.lang.invoke.MethodHandle.COMPILE_THRESHOLD=30
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;
import java.lang.invoke.*;
import java.util.*;

public class InterpretedForms {
    interface Named { default String name() { return "default"; } private String secret() { return "private"; } static Lookup own() { return lookup(); } }
    static class Base implements Named { long wide = 1L << 40; String who() { return "base"; } }
    static class Derived extends Base { String who() { return "derived"; } static Lookup own() { return lookup(); } }
    static double mix(int a, long b, float c, double d, String e) { return a + b + c + d + e.length(); }

    public static void main(String[] args) throws Throwable {
        MethodType text = methodType(String.class);
        MethodHandle mix = lookup().findStatic(InterpretedForms.class, "mix", methodType(double.class, int.class, long.class, float.class, double.class, String.class));
        MethodHandle bound = insertArguments(mix, 0, 1, 2L, 3f, 4.0), who = lookup().findVirtual(Base.class, "who", text);
        List<MethodHandle> handles = List.of(who, filterReturnValue(who, bound),
            Derived.own().findSpecial(Base.class, "who", text, Derived.class), lookup().findVirtual(Named.class, "name", text),
            lookup().findVirtual(Derived.class, "name", text), Named.own().findVirtual(Named.class, "secret", text),
            lookup().findVirtual(Named.class, "getClass", methodType(Class.class)), lookup().findGetter(Derived.class, "wide", long.class),
            exactInvoker(who.type()).bindTo(who));
        for (MethodHandle h : handles) {
            Set<Object> results = new HashSet<>();
            for (int i = 0; i < 60; i++) results.add(h.invoke(new Derived()));
            System.out.println(h + " " + results);
        }
        System.out.println(lookup().revealDirect(handles.get(4)) + " | " + lookup().revealDirect(handles.get(7)));
        try { lookup().findStatic(Base.class, "who", text); } catch (IllegalAccessException e) { System.out.println(e.getMessage()); }
        try { lookup().findVirtual(Base.class, "absent", text); } catch (NoSuchMethodException e) { System.out.println(e.getMessage() + " <- " + e.getCause()); }
        try { lookup().findGetter(Base.class, "wide", int.class); } catch (NoSuchFieldException e) { System.out.println(e.getMessage() + " <- " + e.getCause()); }
    }
}
