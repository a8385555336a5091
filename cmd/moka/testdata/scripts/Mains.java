/** Main classes of every shape that the launcher accepts or refuses. */
public class Mains {
    static class None {}

    static class Instance {
        private final String word = "instance";
        void main() { System.out.println(word); }
    }

    static class Inherited extends Instance {}

    static class NoArguments {
        static void main() { System.out.println("static"); }
    }

    static class PrivateConstructor {
        private PrivateConstructor() {}
        void main() {}
    }

    static class BadInitializer {
        static final int VALUE = Integer.parseInt("x");
        public static void main(String[] args) {}
    }

    static class Asserts {
        public static void main(String[] args) { assert args.length > 0 : "no arguments"; }
    }
}
