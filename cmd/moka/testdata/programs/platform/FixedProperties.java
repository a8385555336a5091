// flags: -Djava.vm.name=mine -Djava.vm.vendor=mine -Djava.vm.version=mine -Djava.vm.info=mine -Djdk.debug=mine
// flags: -Djava.vm.specification.name=mine -Djava.vm.specification.vendor=mine -Djava.vm.specification.version=mine
// flags: -Dsun.management.compiler=mine -Djava.version=mine -Djava.library.path=mine -Dsun.boot.library.path=mine
// flags: -Dsun.nio.MaxDirectMemorySize=1 -Djdk.module.addmods.0=no.such.module -Djdk.boot.class.path.append=mine
import java.nio.ByteBuffer;
import java.util.List;

/** The command line cannot replace what the VM says of itself or of its other options. */
public class FixedProperties {
    public static void main(String[] args) {
        for (String key : List.of("java.vm.name", "java.vm.vendor", "java.vm.version", "java.vm.info", "jdk.debug",
                "java.vm.specification.name", "java.vm.specification.vendor", "java.vm.specification.version",
                "sun.management.compiler", "java.version", "java.library.path", "jdk.boot.class.path.append")) {
            System.out.println(key + " replaced: " + "mine".equals(System.getProperty(key)));
        }
        System.out.println(System.getProperty("sun.boot.library.path").replace(System.getProperty("java.home"), "HOME"));
        System.out.println(ByteBuffer.allocateDirect(100).capacity());
    }
}
