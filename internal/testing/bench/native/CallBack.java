// kind: jni
/** A native method that calls a Java method. */
public class CallBack extends Calls {
    @Override int call(int i) { return callBack(i); }

    public static void main(String[] args) throws Exception { new CallBack().run(args); }
}
