// flags: --add-opens=java.base/java.lang=ALL-UNNAMED
import java.lang.reflect.Field;

/**
 * The stack may overflow in the code that ends a scoped value's binding. Where is a matter of chance, so this leaves
 * such a binding behind by reflection, and sees that an overflow makes the thread find the right one again.
 */
public class ScopedValueOverflow {
    static final ScopedValue<String> NAME = ScopedValue.newInstance();
    static Field bindings;

    static int overflow() {
        return overflow() + 1;
    }

    static String afterStaleBinding() throws ReflectiveOperationException {
        Thread self = Thread.currentThread();
        bindings.set(self, ScopedValue.where(NAME, "stale").call(() -> bindings.get(self)));
        String before = NAME.get();
        try {
            overflow();
        } catch (StackOverflowError expected) {
        }
        return before + " then " + NAME.orElse("unbound");
    }

    static String bound(boolean overflows) throws ReflectiveOperationException {
        return ScopedValue.where(NAME, "outer").call(() -> overflows ? afterStaleBinding() : NAME.get());
    }

    public static void main(String[] args) throws Exception {
        bindings = Thread.class.getDeclaredField("scopedValueBindings");
        bindings.setAccessible(true);
        System.out.println(afterStaleBinding());
        for (int i = 0; i <= 40_000; i++) { // through the tiers
            boolean overflows = i % 10_000 == 0 || i == 1000;
            String seen = bound(overflows);
            if (overflows) System.out.println(seen);
        }
    }
}
