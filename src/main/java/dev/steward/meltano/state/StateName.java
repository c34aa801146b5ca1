package dev.steward.meltano.state;

import java.util.regex.Pattern;

/**
 * The parts of a state ID. Plugin names may contain the separators, so this is a guess, used only for display. An ID of
 * an unknown form is treated as the extractor's name.
 *
 * @param suffix for a throw-away ID, its timestamp
 */
public record StateName(String environment, String extractor, String loader, String suffix) {
    private static final Pattern THROW_AWAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d{6}--.+--.+");
    private static final int TIMESTAMP_LENGTH = "2026-09-03T021500".length();

    public static StateName of(String id) {
        if (isThrowAway(id)) {
            return split("", id.substring(TIMESTAMP_LENGTH + 2), "--", id.substring(0, TIMESTAMP_LENGTH));
        }
        String[] parts = id.split(":", 3);
        return parts.length > 1 && parts[1].contains("-to-")
                ? split(parts[0], parts[1], "-to-", parts.length > 2 ? parts[2] : "")
                : new StateName("", id, "", "");
    }

    public static boolean isThrowAway(String id) {
        return id.startsWith("--", TIMESTAMP_LENGTH) && THROW_AWAY.matcher(id).matches();
    }

    private static StateName split(String environment, String plugins, String separator, String suffix) {
        int usual = plugins.indexOf(separator + "target-");
        int at = usual >= 0 ? usual : plugins.indexOf(separator);
        return new StateName(environment, plugins.substring(0, at), plugins.substring(at + separator.length()), suffix);
    }
}
