// kind: library
// Amortises loans in BigDecimal, with due dates and totals by year.
import java.math.*;
import java.time.*;
import java.util.*;

public class Mortgages extends Harness {
    @Override long iteration() {
        Rng rng = new Rng(2);
        Map<Year, BigDecimal> interestByYear = new TreeMap<>();
        long hash = 0;
        for (int loan = 0; loan < 260; loan++) {
            BigDecimal balance = BigDecimal.valueOf(5_000_000 + rng.nextInt(50_000_000), 2);
            BigDecimal rate = BigDecimal.valueOf(150 + rng.nextInt(600), 4).divide(BigDecimal.valueOf(12), MathContext.DECIMAL64);
            int months = 120 + rng.nextInt(240);
            BigDecimal growth = BigDecimal.ONE.add(rate).pow(months, MathContext.DECIMAL128);
            BigDecimal payment = balance.multiply(rate).multiply(growth).divide(growth.subtract(BigDecimal.ONE), 2, RoundingMode.HALF_UP);
            LocalDate due = LocalDate.ofYearDay(2020, 1 + rng.nextInt(365));
            while (balance.signum() > 0) {
                BigDecimal interest = balance.multiply(rate).setScale(2, RoundingMode.HALF_EVEN);
                balance = balance.add(interest).subtract(payment.min(balance.add(interest)));
                due = due.plusMonths(1);
                interestByYear.merge(Year.of(due.getYear()), interest, BigDecimal::add);
            }
            hash = mix(hash, payment.toPlainString().hashCode() + due.toEpochDay());
        }
        for (BigDecimal total : interestByYear.values()) hash = mix(hash, total.unscaledValue().longValue());
        return hash;
    }

    public static void main(String[] args) throws Exception { new Mortgages().run(args); }
}
