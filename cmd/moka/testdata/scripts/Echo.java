import java.util.Arrays;

/** Prints its arguments, and the value of each system property that is named among them as "?name". */
public class Echo {
    public static void main(String[] args) {
        System.out.println(Arrays.toString(args));
        for (String arg : args) {
            if (arg.startsWith("?")) System.out.println(System.getProperty(arg.substring(1)));
        }
    }
}
