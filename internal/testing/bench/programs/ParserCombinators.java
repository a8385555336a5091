// kind: objects
// Parses nested lists with generic combinators made of lambdas.
import java.util.*;
import java.util.function.*;

public class ParserCombinators extends Harness {
    record Parsed<T>(T value, int next) {}

    interface Parser<T> {
        Parsed<T> parse(String text, int at);

        default <U> Parser<U> map(Function<T, U> f) {
            return (text, at) -> {
                Parsed<T> p = parse(text, at);
                return p == null ? null : new Parsed<>(f.apply(p.value()), p.next());
            };
        }

        default <U, V> Parser<V> then(Parser<U> second, BiFunction<T, U, V> f) {
            return (text, at) -> {
                Parsed<T> p = parse(text, at);
                Parsed<U> q = p == null ? null : second.parse(text, p.next());
                return q == null ? null : new Parsed<>(f.apply(p.value(), q.value()), q.next());
            };
        }

        default Parser<T> or(Parser<T> other) {
            return (text, at) -> {
                Parsed<T> p = parse(text, at);
                return p != null ? p : other.parse(text, at);
            };
        }

        default <A> Parser<A> fold(A zero, BiFunction<A, T, A> f) {
            return (text, at) -> {
                A sum = zero;
                for (Parsed<T> p; (p = parse(text, at)) != null; at = p.next()) sum = f.apply(sum, p.value());
                return new Parsed<>(sum, at);
            };
        }
    }

    static Parser<Character> when(IntPredicate test) {
        return (text, at) -> at < text.length() && test.test(text.charAt(at)) ? new Parsed<>(text.charAt(at), at + 1) : null;
    }

    final String input;
    Parser<Long> item;

    ParserCombinators() {
        StringBuilder text = new StringBuilder();
        generate(text, new Rng(3), 8);
        input = text.toString();
        Parser<Long> digit = when(Character::isDigit).map(c -> (long) c - '0');
        Parser<Long> number = digit.then(digit.fold(0L, (n, d) -> n * 10 + d), (a, b) -> a + b * 7);
        Parser<Long> word = when(Character::isLetter).then(when(Character::isLetter).fold(0, (n, c) -> n + c), (c, n) -> (long) c * n);
        Parser<Long> inner = (t, at) -> item.parse(t, at);
        Parser<Long> list = when(c -> c == '(').then(inner.fold(1L, Harness::mix), (c, v) -> v).then(when(c -> c == ')'), (v, c) -> v);
        item = number.or(word).or(list).then(when(c -> c == ' ').fold(0, (n, c) -> n + 1), (v, n) -> v + n);
    }

    static void generate(StringBuilder out, Rng rng, int depth) {
        if (depth == 0) {
            out.append(rng.nextInt(2) == 0 ? Integer.toString(rng.nextInt(100_000)) : "lambda".substring(rng.nextInt(5))).append(' ');
            return;
        }
        out.append('(');
        for (int n = 3 + rng.nextInt(3); n > 0; n--) generate(out, rng, depth - 1);
        out.append(") ");
    }

    @Override long iteration() { return Objects.requireNonNull(item.parse(input, 0)).value(); }

    public static void main(String[] args) throws Exception { new ParserCombinators().run(args); }
}
