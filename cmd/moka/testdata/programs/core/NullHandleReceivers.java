// Covers method handles that are called with a null receiver, whether or not their method would touch it.
import java.lang.invoke.*;
import java.util.*;

public class NullHandleReceivers {
    int field = 4;

    final int finalConstant() { return 1; }
    int virtualConstant() { return 2; }
    final int finalGetter() { return field; }
    private int privateConstant() { return 3; }
    final synchronized int locked() { return 5; }

    interface Face {
        default int inherited() { return 6; }
        private int hidden() { return 7; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }

    public static void main(String[] args) throws Throwable {
        var lookup = MethodHandles.lookup();
        var type = MethodType.methodType(int.class);
        var self = NullHandleReceivers.class;
        var handles = new LinkedHashMap<String, MethodHandle>();
        for (String name : List.of("finalConstant", "virtualConstant", "finalGetter", "privateConstant", "locked")) {
            handles.put(name, lookup.findVirtual(self, name, type));
            handles.put("special " + name, lookup.findSpecial(self, name, type, self));
        }
        for (String name : List.of("inherited", "hidden")) {
            handles.put(name, Face.lookup().findVirtual(Face.class, name, type));
            handles.put("special " + name, Face.lookup().findSpecial(Face.class, name, type, Face.class));
        }
        handles.put("native", lookup.findVirtual(Object.class, "getClass", MethodType.methodType(Class.class)));
        for (var entry : handles.entrySet()) {
            var outcomes = new TreeSet<String>();
            for (int i = 0; i < 1000; i++) {
                try {
                    outcomes.add("returned " + entry.getValue().invoke((Object) null));
                } catch (NullPointerException e) {
                    outcomes.add("NullPointerException");
                }
            }
            System.out.println(entry.getKey() + " " + outcomes);
        }
    }
}
