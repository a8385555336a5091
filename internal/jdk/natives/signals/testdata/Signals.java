import sun.misc.Signal;

public class Signals {
    public static void handleAndRestore(String name) {
        Signal signal = new Signal(name);
        Signal.handle(signal, Signal.handle(signal, s -> { }));
    }
}
