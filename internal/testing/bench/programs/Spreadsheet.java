// kind: objects
// Cells with formulas and listeners: a change marks its dependents, which are computed again on demand.
import java.util.*;
import java.util.function.*;

public class Spreadsheet extends Harness {
    enum Function {
        SUM(Long::sum), MAX(Math::max), MIN(Math::min), MIX((a, b) -> (a * 31 + b) % 10_007);

        final LongBinaryOperator operator;

        Function(LongBinaryOperator operator) { this.operator = operator; }
    }

    abstract static class Cell {
        final Set<Formula> dependents = new LinkedHashSet<>();

        abstract OptionalLong value();

        void changed() { dependents.forEach(Formula::invalidate); }
    }

    static final class Input extends Cell {
        Long number;

        @Override OptionalLong value() { return number == null ? OptionalLong.empty() : OptionalLong.of(number); }
    }

    static final class Formula extends Cell {
        final Function function;
        final List<Cell> operands;
        OptionalLong cached;

        Formula(Function function, List<Cell> operands) {
            this.function = function;
            this.operands = List.copyOf(operands);
            for (Cell operand : operands) operand.dependents.add(this);
        }

        void invalidate() {
            if (cached == null) return;
            cached = null;
            changed();
        }

        @Override OptionalLong value() {
            if (cached == null) {
                cached = operands.stream().map(Cell::value).filter(OptionalLong::isPresent).mapToLong(OptionalLong::getAsLong).reduce(function.operator);
            }
            return cached;
        }
    }

    @Override long iteration() {
        Rng rng = new Rng(10);
        Cell[][] sheet = new Cell[14][200];
        Arrays.setAll(sheet[0], c -> new Input());
        for (int r = 1; r < sheet.length; r++) {
            for (int c = 0; c < 200; c++) {
                sheet[r][c] = new Formula(Function.values()[rng.nextInt(4)], Arrays.asList(sheet[r - 1]).subList(Math.max(0, c - rng.nextInt(3)), Math.min(200, c + 2)));
            }
        }
        long hash = 0;
        for (int edit = 0; edit < 450; edit++) {
            Input input = (Input) sheet[0][rng.nextInt(200)];
            input.number = rng.nextInt(10) == 0 ? null : Long.valueOf(rng.nextInt(1000));
            input.changed();
            for (Cell cell : sheet[sheet.length - 1]) hash = hash * 31 + cell.value().orElse(-1);
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new Spreadsheet().run(args); }
}
