import java.time.LocalDate;
import java.time.chrono.JapaneseDate;

public class Calendar {
    /** Describes a date such as 2019-05-01. */
    public static String describe(String text) {
        LocalDate date = LocalDate.parse(text);
        return date.getDayOfWeek() + ", " + JapaneseDate.from(date);
    }
}
