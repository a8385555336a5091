package shop;

public interface Named {
    String name();
    long cents();
    default String label() { return "<" + name() + ">"; }
}
