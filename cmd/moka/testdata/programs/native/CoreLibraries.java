// modes: default scavenge
// flags: -Djava.awt.headless=true
import java.awt.image.BufferedImage;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;

/** What other libraries import from libjvm.so and libjava.so. Only HotSpot may map those files. */
public class CoreLibraries {
    static native void open(String path, String symbol);
    static native void invocation();
    static native void formats();
    static native void exceptions();
    static native void byName(CoreLibraries object);

    static double ratio = 0.25;
    float weight;
    String label;

    CoreLibraries(String label, float weight) {
        this.label = label;
        this.weight = weight;
    }

    static double sum(int a, double b, long c, float d) { return a + b + c + d; }
    String join(int a, String b, long c, char d) { return label + a + b + c + d; }
    void fail() { throw new IllegalStateException("failed"); }
    @Override public String toString() { return label + " " + weight; }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("CoreLibraries");
        invocation();
        formats();
        exceptions();
        byName(new CoreLibraries("first", 1));

        Path lib = Path.of(System.getProperty("java.home"), "lib");
        Path jvm = lib.resolve("server/libjvm.so"), core = lib.resolve("libjava.so");
        open(jvm.toString(), "JNI_GetCreatedJavaVMs");
        open(jvm.toRealPath().toString(), "JNI_GetCreatedJavaVMs");
        open(core.toString(), "JNU_GetEnv");
        Path link = Files.createSymbolicLink(Path.of("link.so").toAbsolutePath(), jvm);
        System.load(link.toString());
        System.out.println(SymbolLookup.loaderLookup().find("JNI_GetCreatedJavaVMs").isPresent());
        try (Arena arena = Arena.ofConfined()) {
            System.out.println(SymbolLookup.libraryLookup(lib.resolve("../lib/libjava.so"), arena).find("JNU_GetEnv").isPresent());
        }
        new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB); // loads libawt.so, which names two of them

        String maps = Files.readString(Path.of("/proc/self/maps"));
        boolean isMoka = System.getProperty("java.vm.name").startsWith("moka");
        for (String name : new String[] {"libjvm.so", "libjava.so", "libnet.so", "libnio.so"}) {
            System.out.println(name + " is mapped only by HotSpot: " + (maps.contains("/" + name) != isMoka));
        }
    }
}
