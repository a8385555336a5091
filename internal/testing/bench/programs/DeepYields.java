// kind: threads
// Virtual threads yield 2,000 frames deep.
public class DeepYields extends Yields {
    DeepYields() { super(2000); }

    public static void main(String[] args) throws Exception { new DeepYields().run(args); }
}
