import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;

public class WithoutC {
    public static void load(String path) { System.load(path); }

    public static void lookUpIn(String library) { SymbolLookup.libraryLookup(library, Arena.global()); }

    public static boolean findsByDefault(String name) { return Linker.nativeLinker().defaultLookup().find(name).isPresent(); }
}
