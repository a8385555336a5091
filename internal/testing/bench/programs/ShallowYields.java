// kind: threads
// Virtual threads yield 10 frames deep.
public class ShallowYields extends Yields {
    ShallowYields() { super(10); }

    public static void main(String[] args) throws Exception { new ShallowYields().run(args); }
}
