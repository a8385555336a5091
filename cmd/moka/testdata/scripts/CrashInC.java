import java.lang.foreign.*;
import java.lang.invoke.MethodHandles;

/** Ends in C, in the way that its argument names. */
public class CrashInC {
    static native void store(long address);
    static native int recurse(int depth);
    static native void storeOnThreadOfC();
    static native void exit(int status);

    static void fail() { throw new IllegalStateException("in an upcall"); }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("CrashInC");
        Linker linker = Linker.nativeLinker();
        FunctionDescriptor plain = FunctionDescriptor.ofVoid(), takesLong = FunctionDescriptor.ofVoid(ValueLayout.JAVA_LONG);
        MemorySegment storeAt = SymbolLookup.loaderLookup().findOrThrow("store_at");
        var fail = MethodHandles.lookup().findStatic(CrashInC.class, "fail", plain.toMethodType());
        switch (args[0]) {
            case "store" -> store(0x1230);
            case "recurse" -> recurse(0);
            case "attached" -> storeOnThreadOfC();
            case "exit" -> exit(7);
            case "downcall" -> linker.downcallHandle(storeAt, takesLong).invoke(0x1230L);
            case "critical" -> linker.downcallHandle(storeAt, takesLong, Linker.Option.critical(false)).invoke(0x1230L);
            case "nowhere" -> linker.downcallHandle(MemorySegment.ofAddress(0x1230), plain).invoke();
            case "upcall" -> linker.downcallHandle(linker.upcallStub(fail, plain, Arena.global()), plain).invoke();
            default -> {
                Arena arena = Arena.ofConfined();
                long stub = linker.upcallStub(fail, plain, arena).address();
                arena.close();
                linker.downcallHandle(MemorySegment.ofAddress(stub), plain).invoke();
            }
        }
    }
}
