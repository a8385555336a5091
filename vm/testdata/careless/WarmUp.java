import java.util.SplittableRandom;
import java.util.TimeZone;

/** A warm-up that leaves behind one of each thing that a later run could notice. */
public class WarmUp {
    public static void main(String[] args) {
        System.getProperty("colour");
        System.getProperties().size();
        System.getenv("HOME");
        TimeZone.getDefault();
        new SplittableRandom();
        new Thread().getName();
        java.util.concurrent.Executors.defaultThreadFactory();
    }
}
