import java.lang.management.ManagementFactory;

/** Switches the logs of classes and collections on, and off again, while it runs. */
public class Verbose {
    static class Logged {}
    static class Silent {}

    static void set(boolean on) {
        var classes = ManagementFactory.getClassLoadingMXBean();
        var memory = ManagementFactory.getMemoryMXBean();
        System.out.println("was " + classes.isVerbose() + " " + memory.isVerbose());
        classes.setVerbose(on);
        memory.setVerbose(on);
    }

    public static void main(String[] args) {
        set(true);
        new Logged();
        System.gc();
        set(false);
        new Silent();
        System.gc();
    }
}
