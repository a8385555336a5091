// Covers java.lang.reflect.Array: every widening between element types, and each refusal.
import java.lang.reflect.Array;
import java.util.*;
import java.util.concurrent.Callable;

public class ReflectiveArrays {
    static String attempt(Callable<?> action) {
        try { return String.valueOf(action.call()); } catch (Throwable e) { return e.toString().replace("java.lang.", ""); }
    }
    static String brief(Callable<?> action) { return attempt(action).replace("IllegalArgumentException: argument type mismatch", "-"); }

    public static void main(String[] args) {
        for (Class<?> type : List.of(boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class, Number.class)) {
            Object a = Array.newInstance(type, 1);
            List<String> row = new ArrayList<>();
            for (Object value : new Object[] {true, (byte) -1, 'A', (short) -2, 16777217, (1L << 53) + 1, 1.5f, 2.5, "text", null})
                row.add(brief(() -> { Array.set(a, 0, value); return Array.get(a, 0); }));
            row.add(brief(() -> { Array.setByte(a, 0, (byte) 66); return Array.get(a, 0); }));
            row.add(brief(() -> { Array.setChar(a, 0, 'C'); return Array.get(a, 0); }));
            row.add(brief(() -> Array.getBoolean(a, 0)));
            row.add(brief(() -> Array.getShort(a, 0)));
            row.add(brief(() -> Array.getLong(a, 0)));
            row.add(brief(() -> Array.getDouble(a, 0)));
            System.out.println(type + " " + row);
        }
        for (Callable<?> action : List.<Callable<?>>of(
                () -> Array.getLength("text"), () -> Array.get("text", 0), () -> Array.get(new int[1], 1), () -> Array.getInt(new int[1], -1),
                () -> Array.newInstance(void.class, 1), () -> Array.newInstance(int.class, -1), () -> Array.newInstance(int.class, 0, -2),
                () -> Array.newInstance(int.class, new int[0]), () -> Array.newInstance(int[].class, new int[255]), () -> Array.newInstance(void.class, 1, 1),
                () -> Array.newInstance(Array.newInstance(int.class, new int[255]).getClass(), 1),
                () -> Arrays.deepToString((Object[]) Array.newInstance(long[].class, 2, 1)), () -> Array.newInstance(String.class, 2, 3).getClass()))
            System.out.println(attempt(action));
        try { Array.getLength(null); } catch (NullPointerException e) { System.out.println("null array"); }
    }
}
