// kind: objects
// Differentiates, simplifies and evaluates expressions: sealed interfaces, records, and switches on nested patterns.
public class Derivatives extends Harness {
    sealed interface Expr {}
    record Num(long value) implements Expr {}
    record Var(int index) implements Expr {}
    record Neg(Expr operand) implements Expr {}
    record Sum(Expr left, Expr right) implements Expr {}
    record Product(Expr left, Expr right) implements Expr {}
    record Square(Expr base) implements Expr {}

    static Expr random(Rng rng, int depth) {
        if (depth == 0) return rng.nextInt(2) == 0 ? new Num(rng.nextInt(4)) : new Var(rng.nextInt(3));
        return switch (rng.nextInt(7)) {
            case 0 -> new Neg(random(rng, depth - 1));
            case 1 -> new Square(random(rng, depth - 1));
            case 2, 3 -> new Product(random(rng, depth - 1), random(rng, depth - 1));
            default -> new Sum(random(rng, depth - 1), random(rng, depth - 1));
        };
    }

    static Expr derive(Expr e, int by) {
        return switch (e) {
            case Num n -> new Num(0);
            case Var(int index) -> new Num(index == by ? 1 : 0);
            case Neg(Expr x) -> new Neg(derive(x, by));
            case Sum(Expr x, Expr y) -> new Sum(derive(x, by), derive(y, by));
            case Product(Expr x, Expr y) -> new Sum(new Product(derive(x, by), y), new Product(x, derive(y, by)));
            case Square(Expr x) -> new Product(new Num(2), new Product(x, derive(x, by)));
        };
    }

    static Expr rewrite(Expr e) {
        return switch (e) {
            case Neg(Num(long n)) -> new Num(-n);
            case Neg(Neg(Expr x)) -> x;
            case Sum(Num(long a), Num(long b)) -> new Num(a + b);
            case Sum(Num(long a), Expr y) when a == 0 -> y;
            case Sum(Expr x, Expr y) when x.equals(y) -> new Product(new Num(2), x);
            case Product(Num(long a), Expr y) when a == 0 || a == 1 -> a == 0 ? new Num(0) : y;
            case Product(Expr x, Num n) when !(x instanceof Num) -> rewrite(new Product(n, x));
            default -> e;
        };
    }

    static Expr simplify(Expr e) {
        return rewrite(switch (e) {
            case Neg(Expr x) -> new Neg(simplify(x));
            case Sum(Expr x, Expr y) -> new Sum(simplify(x), simplify(y));
            case Product(Expr x, Expr y) -> new Product(simplify(x), simplify(y));
            case Square(Expr x) -> new Square(simplify(x));
            default -> e;
        });
    }

    static long evaluate(Expr e, long[] at) {
        return switch (e) {
            case Num n -> n.value();
            case Var v -> at[v.index()];
            case Neg n -> -evaluate(n.operand(), at);
            case Sum s -> evaluate(s.left(), at) + evaluate(s.right(), at);
            case Product p -> evaluate(p.left(), at) * evaluate(p.right(), at);
            case Square s -> {
                long base = evaluate(s.base(), at);
                yield base * base;
            }
        };
    }

    @Override long iteration() {
        Rng rng = new Rng(8);
        long hash = 0;
        for (int i = 0; i < 400; i++) {
            Expr e = random(rng, 8);
            for (int by = 0; by < 3; by++) hash = mix(hash, evaluate(simplify(derive(e, by)), new long[] {i, 3, -7}));
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new Derivatives().run(args); }
}
