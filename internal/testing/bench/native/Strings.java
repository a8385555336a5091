// kind: jni
/** A native method that reads a string and returns another. */
public class Strings extends Calls {
    @Override int call(int i) { return fileName("/usr/share/dict/words").length(); }

    public static void main(String[] args) throws Exception { new Strings().run(args); }
}
