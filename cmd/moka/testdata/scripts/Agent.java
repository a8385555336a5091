import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;

/** An agent that rewrites a string constant of its Target as that class loads. */
public class Agent implements ClassFileTransformer {
    static class Target {
        public static void main(String[] args) { System.out.println("before"); }
    }

    public static void premain(String options, Instrumentation instrumentation) {
        if ("fail".equals(options)) throw new IllegalStateException("agent failed");
        System.out.println("premain " + options + " " + (instrumentation.getObjectSize(new long[100]) >= 800)
                + " " + Arrays.asList(instrumentation.getAllLoadedClasses()).contains(Agent.class));
        instrumentation.addTransformer(new Agent());
    }

    public static void agentmain(String options, Instrumentation instrumentation) { instrumentation.addTransformer(new Agent()); }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (!name.equals("Agent$Target")) return null;
        System.out.println(loader.getName() + " " + (domain.getCodeSource() != null));
        return new String(bytes, StandardCharsets.ISO_8859_1).replace("before", "after!").getBytes(StandardCharsets.ISO_8859_1);
    }
}
