package dev.steward.ui.model;

import dev.steward.text.Amounts;
import java.util.ResourceBundle;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words of the window. What the features say is shared with the command line, and stays with them. */
public final class Messages {
    public static final ResourceBundle BUNDLE = ResourceBundle.getBundle(Messages.class.getPackageName() + ".messages");

    /** Not MessageFormat, which would swallow apostrophes and format numbers by the locale. */
    private static final Pattern PLACE = Pattern.compile("\\{(\\d+)}");

    private Messages() {}

    public static String of(String key, @Nullable Object... values) {
        String text = BUNDLE.getString(key);
        return values.length == 0
                ? text
                : PLACE.matcher(text)
                        .replaceAll(place ->
                                Matcher.quoteReplacement(String.valueOf(values[Integer.parseInt(place.group(1))])));
    }

    /** "1 table", "1,200 tables". */
    public static String count(String nounKey, long count) {
        return Amounts.count(count, of(nounKey));
    }
}
