// Covers what java.lang.Class reports about every kind of class, and reflective calls made without method handles.
// flags: -Djdk.reflect.useNativeAccessorOnly=true
import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

public class ClassMetadata {
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE, ElementType.TYPE_USE, ElementType.PARAMETER, ElementType.RECORD_COMPONENT, ElementType.METHOD})
    @interface Tag { String value() default "é\0😀"; long big() default 1L << 40; double real() default 0.5; float half() default 1.5f; int[] many() default {1, 2}; }
    sealed interface Shape permits Circle, Kind { default String name() { return "shape"; } }
    record Circle(@Tag("r") double radius, List<@Tag String> labels) implements Shape { }
    enum Kind implements Shape { PLAIN, FANCY { public String name2() { return "fancy"; } } }
    @Tag protected static abstract class Base<T extends Number> implements Serializable {
        static int counter = 1;
        public volatile @Tag("f") T field;
        abstract long widen(long a, double b, @Tag("p") Object... rest) throws IOException;
        private static char letter() { return 'x'; }
    }
    static class Derived extends Base<Integer> {
        Derived(int n) { if (n < 0) throw new IllegalStateException("negative"); }
        long widen(long a, double b, Object... rest) { return a + (long) b + rest.length; }
    }
    static class Template { }
    static Object inInitializer = new Object() { };

    static String sorted(Object[] items) { return items == null ? "null" : Arrays.stream(items).map(String::valueOf).sorted().toList().toString(); }
    static void describe(Class<?> c) {
        System.out.println((c.getName() + " " + Modifier.toString(c.getModifiers()) + " " + c.accessFlags() + " simple=" + c.getSimpleName() + " super=" + c.getSuperclass()
            + " " + sorted(c.getInterfaces()) + " in=" + c.getDeclaringClass() + "," + c.getEnclosingClass() + "," + c.getEnclosingMethod()
            + " host=" + c.getNestHost() + " permits=" + sorted(c.getPermittedSubclasses()) + " components=" + sorted(c.getRecordComponents())
            + " hidden=" + c.isHidden() + " " + c.getModule().getName()).replaceAll("/0x\\p{XDigit}+", "/0x"));
    }
    static void attempt(String name, Callable<?> action) {
        try { System.out.println(name + ": " + action.call()); } catch (Throwable e) { System.out.println(name + ": " + e + " <- " + e.getCause()); }
    }

    public static void main(String[] args) throws Exception {
        class Local { }
        byte[] template = ClassMetadata.class.getResourceAsStream("ClassMetadata$Template.class").readAllBytes();
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(template, true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        for (Class<?> c : List.of(int.class, void.class, int[][].class, Object.class, Base[].class, Shape.class, Circle.class, Kind.class,
                Kind.FANCY.getClass(), Base.class, Tag.class, Local.class, inInitializer.getClass(), java.sql.Date.class)) describe(c);
        System.out.println(hidden.isHidden() + " " + hidden.getNestHost() + " " + hidden.getName().matches(".*Template/0x\\p{XDigit}+") + " " + hidden.arrayType().getName().matches("\\[L.*Template/0x\\p{XDigit}+;"));
        attempt("declaring class of a hidden class", () -> { try { return hidden.getDeclaringClass(); } catch (LinkageError e) { return e.getClass(); } });
        System.out.println(sorted(ClassMetadata.class.getDeclaredClasses()) + " " + Local.class.getNestMembers().length);

        Tag tag = Base.class.getAnnotation(Tag.class);
        System.out.println(tag.value().chars().boxed().toList() + " " + tag.big() + " " + tag.real() + " " + tag.half() + " " + Arrays.toString(tag.many()));
        Method widen = Base.class.getDeclaredMethod("widen", long.class, double.class, Object[].class);
        System.out.println(widen.toGenericString() + " " + ((Tag) widen.getParameterAnnotations()[2][0]).value() + " " + Base.class.getTypeParameters()[0].getBounds()[0]);
        System.out.println(Base.class.getField("field").getAnnotatedType().getAnnotation(Tag.class).value() + " " + Base.class.getField("field").getGenericType());
        System.out.println(Arrays.toString(Circle.class.getDeclaredConstructors()[0].getParameters()) + " " + Circle.class.getRecordComponents()[0].getAnnotation(Tag.class).value());
        System.out.println(ObjectStreamClass.lookup(Base.class).getSerialVersionUID() + " " + ObjectStreamClass.lookup(Derived.class).getSerialVersionUID());

        Derived derived = Derived.class.getDeclaredConstructor(int.class).newInstance((byte) 1);
        attempt("widening", () -> widen.invoke(derived, 'a', 2L, new Object[3]));
        attempt("narrowing", () -> widen.invoke(derived, 1.0, 2L, null));
        attempt("null for a primitive", () -> widen.invoke(derived, null, 2L, null));
        attempt("wrong reference", () -> widen.invoke(derived, 1, 2, "text"));
        attempt("too few", () -> widen.invoke(derived, 1));
        attempt("wrong receiver", () -> widen.invoke("text", 1, 2, null));
        attempt("private static", () -> Base.class.getDeclaredMethod("letter").invoke(null));
        attempt("interface", () -> Comparable.class.getMethod("compareTo", Object.class).invoke("a", "c"));
        attempt("constructor throws", () -> Derived.class.getDeclaredConstructor(int.class).newInstance(-1));
        attempt("abstract", () -> Base.class.getDeclaredConstructor().newInstance());
        for (String name : List.of("[[I", "[Ljava.lang.String;", "java/lang/String", "[V", "[Lmissing;", "Ljava.lang.String;", "int", "", "[", "a;b"))
            attempt("forName " + name, () -> Class.forName(name));
    }
}
