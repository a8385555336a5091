// kind: jni
/** A native method that does nothing. */
public class EmptyCall extends Calls {
    @Override int call(int i) { return identity(i); }

    public static void main(String[] args) throws Exception { new EmptyCall().run(args); }
}
