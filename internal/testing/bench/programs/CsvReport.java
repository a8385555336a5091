// kind: library
// Writes records as text and reads them back: builders, concatenation, splitting, number parsing and switches on strings.
import java.util.*;

public class CsvReport extends Harness {
    static final String[] CITIES = {"Oslo", "Lima", "Kyoto", "Accra", "Perth", "Quito"};

    static String write(Rng rng) {
        StringBuilder text = new StringBuilder();
        for (int id = 0; id < 30_000; id++) {
            text.append(id).append(',').append(CITIES[rng.nextInt(CITIES.length)]).append(", user_").append(Integer.toHexString(rng.nextInt()));
            text.append(" ,").append(rng.nextInt() * 7919L).append(',').append(rng.nextInt(1000)).append('.').append(rng.nextInt(100)).append('\n');
        }
        return text.toString();
    }

    static int zone(String city) {
        return switch (city) {
            case "Oslo", "Accra" -> 1;
            case "Lima", "Quito" -> -5;
            case "Kyoto" -> 9;
            default -> 8;
        };
    }

    @Override long iteration() {
        String text = write(new Rng(4));
        long hash = 0;
        for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
            String[] fields = text.substring(start, end).split(",");
            String user = fields[2].trim().toUpperCase(Locale.ROOT).replace('_', '-');
            int letters = 0;
            for (char c : user.toCharArray()) letters += Character.isLetter(c) ? 1 : 0;
            String line = Integer.parseInt(fields[0]) + ":" + user + "@" + zone(fields[1]) + "/" + letters;
            hash = mix(hash, line.hashCode() + Long.parseLong(fields[3]));
            if (user.startsWith("USER-A") || line.endsWith("/7")) hash = mixDouble(hash, Double.parseDouble(fields[4]));
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new CsvReport().run(args); }
}
